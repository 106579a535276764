// What a round sends, and to whom: nothing, what each reviewer has not read, or the whole change.
import { Failure } from '../../../shared/errors/index.ts';
import type { Reviewer, ReviewerName } from '../../../shared/job.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { sealOf } from '../../dialogue/preview.ts';
import { digest } from '../../system/digest.ts';
import type { Read } from '../ledger/facts.ts';
import { readLedger } from '../ledger/store.ts';
import { type Ledger, type Standing, standingOf } from '../ledger/verdict.ts';
import { assign, type Part, type Share } from '../messages/assign.ts';
import type { RoundMaterial } from '../messages/part-contents.ts';
import { shareOf } from '../messages/share.ts';
import { askerOf, type Assignment, type Review, type RoundPlan, topicOf } from '../review.ts';
import { changeIn } from '../subject/change-of.ts';
import type { ReviewTopic } from '../topic/topic.ts';
import { recallReviews } from '../topic/store.ts';
import { type Due, dueFor, type DueTerms, startOf } from './due.ts';
import { asksIn, materialFor } from './material.ts';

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
  const ledger = withoutJob(await readLedger(review.workspace.root), again?.job);
  const topic = recallReviews(topicOf(review));
  const change = await changeIn(snapshot, ledger.facts);
  const standing = standingOf(ledger, change, { ...askerOf(review), lastSent: topic.lastSent });
  if (standing.stuck.length > 0 && !again && !(review.full && review.mayReopen)) throw blocked(topic);

  const material = await materialFor(review, snapshot, topic, ledger);
  const terms = { facts: ledger.facts, standing, change, asks: asksIn(material) };
  const plan: RoundPlan = {
    ...(await workOfRound(terms, material, again)),
    round: topic.rounds.filter(({ job }) => job !== again?.job).length + 1,
    after: Object.values(topic.lastSent),
    basis: basisOf(ledger, topic),
  };
  return { plan, standing };
}

function withoutJob(ledger: Ledger, job: string | undefined): Ledger {
  return { ...ledger, facts: ledger.facts.filter((fact) => fact.type === 'reopened' || fact.job !== job) };
}

type RoundWork = Pick<RoundPlan, 'assignments' | 'starts' | 'incremental'>;

async function workOfRound(terms: DueTerms, material: RoundMaterial, again?: Replanning): Promise<RoundWork> {
  const { kept = [], dropped = [] } = again ?? {};
  // Once the previewed messages have proved too long, the same change goes in smaller ones.
  const seal = again ? undefined : material.review.seal;
  const round: RoundWork = { assignments: [...kept], starts: {}, incremental: false };
  let number = Math.max(-1, ...[...kept, ...dropped].map((each) => each.number)) + 1;
  for (const reviewer of material.review.reviewers) {
    const markers = seal?.markers.slice(round.assignments.length);
    const work = await workFor(reviewer, terms, { ...material, markers }, again);
    if (!work) continue;
    round.assignments.push(...work.parts.map((part) => ({ ...part, number: number++ })));
    round.starts[reviewer.name] = work.start;
    round.incremental ||= !work.isWhole;
  }
  const openings = round.assignments.map(({ opening }) => opening);
  if (seal && openings.length > 0 && seal.hash !== sealOf(openings).hash) throw new Failure('preview_changed');
  return round;
}

type Work = { parts: Part[]; start: Omit<Read, 'job'>; isWhole: boolean };

/** Nothing, if a message to this reviewer would be wasted. */
async function workFor(
  reviewer: Reviewer,
  terms: DueTerms,
  material: RoundMaterial,
  again?: Replanning,
): Promise<Work | undefined> {
  const { change, asks } = terms;
  const { review, snapshot } = material;
  const due = dueFor(reviewer, terms);
  const isAsked = again ? again.dropped.some(isFor(reviewer.name)) : review.full || due.hasQuestion;
  const hasUnread = !again && due.unread.length > 0;
  if (!isAsked && !hasUnread) return undefined;
  if (snapshot.files.length === 0 && due.findings.length === 0) return undefined;

  const share = await shareOf(reviewer.name, due, change, material);
  const parts = await assign(again ? remainderOf(share, again) : share, material);
  if (!isAsked && addsNothing(parts, due)) return undefined;
  const isWhole = share.extent === 'whole';
  return { parts, isWhole, start: startOf(reviewer, due, change, { asks, panel: review.reviewers, isWhole }) };
}

const isFor =
  (name: ReviewerName) =>
  ({ reviewer }: Assignment): boolean =>
    reviewer === name;

/** These files did not fit last time and still do not, so another round would waste a message. */
function addsNothing(parts: Part[], { unread, wasSent }: Due): boolean {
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
