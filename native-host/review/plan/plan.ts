// What a round sends, and to whom: nothing, what each reviewer has not read, or the whole change.
import { Failure } from '../../../shared/errors/index.ts';
import type { ReviewerName } from '../../../shared/job.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { type Handover, planOn, reportOn } from '../../dialogue/handover.ts';
import { sealOf } from '../../dialogue/preview.ts';
import { latestRuns, type RecordedRun } from '../../runs/runs.ts';
import { digest } from '../../system/digest.ts';
import { type Asks, type Due, dueFor, startOf } from './due.ts';
import { isOfReviewer } from '../ledger/dismissals.ts';
import { readLedger } from '../ledger/store.ts';
import { type Ledger, type Standing, standingOf } from '../ledger/verdict.ts';
import { assign, type Share } from '../messages/assign.ts';
import type { RoundMaterial } from '../messages/part-contents.ts';
import { shareOf } from '../messages/share.ts';
import { askerOf, type Assignment, type Review, type RoundPlan, topicOf } from '../review.ts';
import { changeIn } from '../subject/change-of.ts';
import type { ReviewTopic } from '../topic/topic.ts';
import { recallReviews } from '../topic/store.ts';

/** An earlier plan of this job's round. Its `kept` assignments stay, and only the `dropped` are planned again. */
export type Replanning = { job: string; kept: Assignment[]; dropped: Assignment[] };

export type Planned = { plan: RoundPlan; standing: Standing };

export const basisOf = ({ facts, dismissals }: Ledger, { lastSent, chats }: ReviewTopic): string =>
  digest(
    facts.length,
    dismissals.map(({ id }) => id),
    lastSent,
    chats.length,
  );

export async function planRound(review: Review, snapshot: Snapshot, again?: Replanning): Promise<Planned> {
  const whole = await readLedger(review.workspace.root);
  const ledger = { ...whole, facts: whole.facts.filter((fact) => !('job' in fact) || fact.job !== again?.job) };
  const topic = recallReviews(topicOf(review));
  const change = await changeIn(snapshot, ledger.facts);
  const standing = standingOf(ledger, change, { ...askerOf(review), lastSent: topic.lastSent });
  if (standing.stuck.length > 0 && !again && !(review.full && review.mayReopen)) throw blocked(topic);

  const material = await materialFor(review, snapshot, topic, ledger);
  const asks = asksIn(material);
  const plan: RoundPlan = {
    assignments: [...(again?.kept ?? [])],
    starts: {},
    round: topic.rounds.filter(({ job }) => job !== again?.job).length + 1,
    incremental: false,
    after: Object.values(topic.lastSent),
    basis: basisOf(ledger, topic),
  };
  const { assignments } = plan;
  // The previewed messages were too long, and the same change now goes in smaller ones.
  const seal = again ? undefined : review.seal;
  let number = Math.max(-1, ...[...assignments, ...(again?.dropped ?? [])].map((each) => each.number)) + 1;
  for (const reviewer of review.reviewers) {
    const due = dueFor(reviewer, { facts: ledger.facts, standing, change, asks });
    const isAsked = review.full || due.hasQuestion;
    const isWanted = again ? again.dropped.some(isFor(reviewer.name)) : isAsked || due.unread.length > 0;
    const hasNothingToJudge = snapshot.files.length === 0 && due.findings.length === 0;
    if (!isWanted || hasNothingToJudge) continue;

    const share = await shareOf(reviewer.name, due, change, material);
    const markers = seal?.markers.slice(assignments.length);
    const parts = await assign(again ? remainderOf(share, again) : share, { ...material, markers });
    if (!again && !isAsked && addsNothing(parts, due)) continue;
    assignments.push(...parts.map((part) => ({ ...part, number: number++ })));
    const isWhole = share.extent === 'whole';
    plan.starts[reviewer.name] = startOf(reviewer, due, change, { asks, panel: review.reviewers, isWhole });
    plan.incremental ||= !isWhole;
  }
  const isSealBroken = seal && seal.hash !== sealOf(assignments.map(({ opening }) => opening)).hash;
  if (isSealBroken && assignments.length > 0) throw new Failure('preview_changed');
  return { plan, standing };
}

const isFor =
  (name: ReviewerName) =>
  ({ reviewer }: Assignment): boolean =>
    reviewer === name;

async function materialFor(
  review: Review,
  snapshot: Snapshot,
  topic: ReviewTopic,
  { dismissals }: Ledger,
): Promise<RoundMaterial> {
  const { named, matched } = review.attachments;
  const name = topicOf(review);
  // These tell of the work on the topic, which an audit or a document is not.
  const isChange = snapshot.survey.kind === undefined;
  const [runs, report] = isChange ? await Promise.all([runsFor(review, snapshot), reportOn(name)]) : [[], []];
  const attached = [...named, ...matched].map((section, index): Handover => ({
    ...section,
    id: digest(section.title, section.body).slice(0, 16),
    excused: index >= named.length,
  }));
  return {
    review,
    snapshot,
    topic,
    runs,
    plan: isChange ? planOn(name) : [],
    attached,
    report,
    dismissals: dismissals.filter(isOfReviewer),
  };
}

/** What ran in this folder says nothing of another branch or commit, unless it ran on those very files. */
async function runsFor({ workspace }: Review, { scope, tree }: Snapshot): Promise<RecordedRun[]> {
  const runs = await latestRuns(workspace, tree);
  const isNamed = scope.type === 'base' ? scope.head !== undefined : scope.type === 'commit' && !scope.isCheckedOut;
  return isNamed ? runs.filter(({ elsewhere }) => !elsewhere) : runs;
}

function asksIn({ review: { focus, reply, attachments }, plan, attached, runs }: RoundMaterial): Asks {
  const idOf = (...values: unknown[]): string => digest(...values).slice(0, 16);
  const runsThat = (pass: boolean): string[] =>
    runs
      .filter(({ exitCode, elsewhere }) => !elsewhere && (exitCode === 0) === pass)
      .map(({ command, exitCode, source }) => idOf(command, exitCode, source));
  const questions = [
    ...(focus ? [idOf('focus', focus)] : []),
    ...[...plan, ...attached].map(({ id }) => id),
    ...attachments.uploads.map(({ hash }) => hash),
    ...runsThat(false),
  ];
  return { questions, reply: reply && idOf('reply', reply), support: runsThat(true) };
}

/** These files did not fit last time and still do not, so another round would waste a message. */
function addsNothing(parts: Omit<Assignment, 'number'>[], { unread, wasSent }: Due): boolean {
  const cut = new Set(
    parts.flatMap(({ omitted }) => omitted.filter(({ excused }) => !excused).map(({ path }) => path)),
  );
  return wasSent && unread.every((path) => cut.has(path));
}

/** Leaves out of a share what a kept assignment has had whole. */
function remainderOf(share: Share, { kept, dropped }: Replanning): Share {
  const own = kept.filter(isFor(share.reviewer));
  if (own.length === 0) return share;
  const done = new Set(own.flatMap(({ paths }) => paths));
  for (const path of dropped.filter(isFor(share.reviewer)).flatMap(({ paths }) => paths)) done.delete(path);
  return {
    ...share,
    files: share.files.filter(({ path }) => !done.has(path)),
    findings: share.findings.filter(({ finding }) => !own.some(({ findings }) => findings.includes(finding.id))),
    isRemainder: true,
  };
}

function blocked({ rounds }: ReviewTopic): Failure {
  const job = rounds.at(-1)?.job;
  const fix = `A person must decide, in a terminal: \`dualbrain dismiss ${job} FINDING --reason TEXT\` rules the finding out, and \`dualbrain resume ${job}\` allows two more attempts.`;
  return new Failure('topic_blocked', undefined, fix);
}
