// What a round sends, and to whom: nothing, what each reviewer has not seen, or the whole change.
import { Failure } from '../../shared/errors/index.ts';
import type { ReviewerName } from '../../shared/job.ts';
import type { ChangedFile } from '../context/snapshot/changed-files.ts';
import { openSnapshot, type Snapshot } from '../context/snapshot/snapshot.ts';
import { type Handover, planOn, reportOn } from '../dialogue/handover.ts';
import { sealOf } from '../dialogue/preview.ts';
import { jobPath } from '../jobs/store.ts';
import { latestRuns } from '../runs/runs.ts';
import { digest } from '../system/digest.ts';
import { assign, type Share } from './assign.ts';
import { type Dismissal, dismissalOf, readDismissals } from './dismissals.ts';
import type { Assignment, Review, RoundPlan } from './review.ts';
import { standing } from './settle.ts';
import { reopened, reviewersOf, type ReviewTopic, type Round } from './topic.ts';
import { questionOf } from './topic-store.ts';

/** Assignments of an earlier plan of this round. Those that are `kept` stay, and only the `dropped` are planned again. */
export type Replanning = { kept: Assignment[]; dropped: Assignment[] };

export async function planRound(
  review: Review,
  snapshot: Snapshot,
  found: ReviewTopic,
  again?: Replanning,
): Promise<RoundPlan> {
  const { workspace, reviewer, focus, reply, choice, attachments, seal } = review;
  const name = { workspace: workspace.root, topic: review.topic };
  const plannedAt = new Date().toISOString();
  const dismissals = readDismissals(workspace.root);
  const topic = again ? found : admit(review, found, dismissals);
  const last = topic.rounds.at(-1);
  const [runs, report] = await Promise.all([latestRuns(workspace, snapshot.tree), reportOn(name)]);
  const attached = [...attachments.named, ...attachments.matched].map((section, index): Handover => ({
    ...section,
    id: digest(section.title, section.body).slice(0, 16),
    excused: index >= attachments.named.length,
  }));
  const plan = planOn(name);
  const handed = [
    ...[...plan, ...attached, ...report].map(({ id }) => id),
    ...attachments.uploads.map(({ hash }) => hash),
  ];
  const question = questionOf(focus, choice, handed);

  const earlier =
    last && !topic.unfinished && isSameSubject(last, review, snapshot) ? openSnapshot(jobPath(last.job)) : undefined;
  const { scope, base } = snapshot;
  const request = { reviewer, scope, base, question, plannedAt, focus, reply, incremental: false };
  const hasNews =
    !last || reply !== undefined || last.question !== question || runs.some(({ endedAt }) => endedAt > last.plannedAt);
  if (
    !again &&
    !hasNews &&
    earlier?.fingerprint === snapshot.fingerprint &&
    verdictStands(topic, review, snapshot, dismissals)
  )
    return { topic, request, assignments: [] };

  const reviewers = reviewersOf(reviewer);
  // Only a chat that saw an earlier round can do with less than all.
  const buildsOn = (each: ReviewerName): boolean =>
    earlier !== undefined && topic.judged[each] !== undefined && topic.chats.some((chat) => chat.reviewer === each);
  const since = earlier && reviewers.some(buildsOn) ? await snapshot.since(earlier) : [];
  const open = topic.open.filter((known) => !dismissalOf(known, topic, dismissals));
  const assignments = [...(again?.kept ?? [])];
  let number = Math.max(-1, ...[...assignments, ...(again?.dropped ?? [])].map((each) => each.number)) + 1;
  for (const each of reviewers) {
    const judged = earlier && buildsOn(each) ? new Set(topic.judged[each]?.map(([path]) => path)) : undefined;
    const share: Share = {
      reviewer: each,
      files: earlier && judged ? filesToSend(snapshot.files, earlier.files, since, judged) : snapshot.files,
      isIncremental: judged !== undefined,
      // Each reviewer judges its own findings, and those of one that takes no part.
      findings: open.filter(
        ({ finding: { by } }) => by.includes(each) || !by.some((other) => reviewers.includes(other)),
      ),
      commits: snapshot.commits.filter((commit) => !(judged && earlier?.commits.includes(commit))),
    };
    const own = again?.dropped.filter((assignment) => assignment.reviewer === each);
    if (own?.length === 0) continue;
    if (own && again?.kept.some((assignment) => assignment.reviewer === each)) narrow(share, again.kept, own);
    const markers = seal?.markers.slice(assignments.length);
    const parts = await assign(share, { review, snapshot, topic, runs, plan, attached, report, dismissals, markers });
    assignments.push(...parts.map((part) => ({ ...part, number: number++ })));
  }
  if (seal && seal.hash !== sealOf(assignments.map(({ opening }) => opening)).hash)
    throw new Failure('preview_changed');
  return { topic, request: { ...request, incremental: reviewers.some(buildsOn) }, assignments };
}

/** Leaves out of a share what a kept assignment has had whole. */
function narrow(share: Share, kept: Assignment[], dropped: Assignment[]): void {
  const own = kept.filter(({ reviewer }) => reviewer === share.reviewer);
  const [done, due] = [own, dropped].map((group) => new Set(group.flatMap(({ paths }) => paths))) as [
    Set<string>,
    Set<string>,
  ];
  share.files = share.files.filter(({ path }) => due.has(path) || !done.has(path));
  share.findings = share.findings.filter(({ finding }) => !own.some(({ findings }) => findings.includes(finding.id)));
  share.isRemainder = true;
}

function admit({ full, mayReopen }: Review, topic: ReviewTopic, dismissals: Dismissal[]): ReviewTopic {
  if (!topic.blocked || standing(topic, dismissals).stuck.length === 0) return topic;
  if (full && mayReopen) return reopened(topic);
  const job = topic.rounds.at(-1)?.job;
  const fix = `A person must decide, in a terminal: \`dualbrain dismiss ${job} FINDING --reason TEXT\` rules the finding out, and \`dualbrain resume ${job}\` allows two more attempts.`;
  throw new Failure('topic_blocked', undefined, fix);
}

function isSameSubject(last: Round, { full }: Review, { scope, base }: Snapshot): boolean {
  const isSameScope = last.scope.type === scope.type && digest(last.scope.paths) === digest(scope.paths);
  return !full && isSameScope && last.base === base;
}

/** For the same question about the same code. Asking again would spend a message, and might only wear the reviewer down. */
function verdictStands(topic: ReviewTopic, review: Review, snapshot: Snapshot, dismissals: Dismissal[]): boolean {
  const last = topic.rounds.at(-1) as Round;
  const now = standing(topic, dismissals);
  const wasAsked = reviewersOf(review.reviewer).every((each) => last.votes.some(({ reviewer }) => reviewer === each));
  const unsent = last.notShown.filter(
    ({ path, excused }) => !excused && snapshot.files.some((file) => file.path === path),
  );
  const isAsLeft = digest(now.findings.map(({ id }) => id)) === digest(last.findings.map(({ id }) => id));
  return (
    wasAsked &&
    last.votes.every(({ verdict }) => verdict !== null) &&
    unsent.length === 0 &&
    (now.verdict === 'approved' || isAsLeft)
  );
}

/**
 * What has changed `since` the earlier round in the files that the reviewer has `judged`, and the others whole. A lock
 * file or a deleted one that was left out then stays out.
 */
export function filesToSend(
  now: ChangedFile[],
  earlier: ChangedFile[],
  since: ChangedFile[],
  judged: Set<string>,
): ChangedFile[] {
  const missed = earlier.filter(
    ({ path, kind, status }) => !judged.has(path) && kind === 'source' && status !== 'deleted',
  );
  const whole = new Set(missed.flatMap(({ path, oldPath }) => [path, oldPath ?? path]));
  for (const { path, oldPath } of since) if (oldPath !== undefined && whole.has(oldPath)) whole.add(path);
  const isWhole = ({ path, oldPath }: ChangedFile): boolean => whole.has(path) || whole.has(oldPath ?? path);
  const news = since.filter((file) => !isWhole(file));
  return [...now.filter((file) => isWhole(file) && !news.some(({ path }) => path === file.path)), ...news];
}
