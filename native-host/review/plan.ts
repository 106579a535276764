// What a round sends, and to whom: nothing, what each reviewer has not seen, or the whole change.
import { Failure } from '../../shared/errors/index.ts';
import type { ReviewerName } from '../../shared/job.ts';
import { type ChangedFile, namesOf } from '../context/snapshot/changed-files.ts';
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
import { reopened, reviewersOf, type ReviewTopic, type Round, type Vote } from './topic.ts';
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
  const reviewers = reviewersOf(reviewer);
  const open = topic.open.filter((known) => !dismissalOf(known, topic, dismissals));
  // Asking again about the same code would spend a message, and might only wear the reviewer down.
  const isSame = !again && !hasNews && earlier?.fingerprint === snapshot.fingerprint;
  const votes =
    isSame && open.every(({ finding }) => last.findings.some(({ id }) => id === finding.id)) ? last.votes : [];
  const votesOf = (each: ReviewerName): Vote[] => votes.filter((vote) => vote.reviewer === each);
  const stands = reviewers.every((each) => areValid(votesOf(each))) && areValid(votes);
  const gaps = (last?.notShown ?? []).filter(
    ({ path, excused }) => !excused && snapshot.files.some((file) => file.path === path),
  );
  if (stands && gaps.length === 0) return { topic, request, assignments: [] };

  // Only a chat that saw an earlier round can do with less than all.
  const buildsOn = (each: ReviewerName): boolean =>
    earlier !== undefined && topic.judged[each] !== undefined && topic.chats.some((chat) => chat.reviewer === each);
  const since = earlier && reviewers.some(buildsOn) ? await snapshot.since(earlier) : [];
  const assignments = [...(again?.kept ?? [])];
  const carried: Vote[] = [];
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
    if (share.files.length === 0 && areValid(votesOf(each))) {
      carried.push(...votesOf(each));
      continue;
    }
    const own = again?.dropped.filter((assignment) => assignment.reviewer === each);
    if (own?.length === 0) continue;
    if (own && again?.kept.some((assignment) => assignment.reviewer === each)) narrow(share, again.kept, own);
    const markers = seal?.markers.slice(assignments.length);
    const parts = await assign(share, { review, snapshot, topic, runs, plan, attached, report, dismissals, markers });
    assignments.push(...parts.map((part) => ({ ...part, number: number++ })));
  }
  const omitted = new Set(assignments.flatMap((assignment) => assignment.omitted.map(({ path }) => path)));
  // What was cut would only be cut again.
  if (stands && gaps.every(({ path }) => omitted.has(path))) return { topic, request, assignments: [] };
  if (seal && seal.hash !== sealOf(assignments.map(({ opening }) => opening)).hash)
    throw new Failure('preview_changed');
  return { topic, request: { ...request, incremental: reviewers.some(buildsOn) }, assignments, carried };
}

const areValid = (votes: Vote[]): boolean => votes.length > 0 && votes.every(({ verdict }) => verdict !== null);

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

/**
 * What has changed `since` the earlier round in the files that the reviewer has `judged`, and the others whole. A lock
 * file or a deleted one that was left out then stays out, for as long as it stays as it was.
 */
export function filesToSend(
  now: ChangedFile[],
  earlier: ChangedFile[],
  since: ChangedFile[],
  judged: Set<string>,
): ChangedFile[] {
  const unseen = new Set(earlier.filter(({ path }) => !judged.has(path)).flatMap(namesOf));
  for (const { path, oldPath } of since) if (oldPath !== undefined && unseen.has(oldPath)) unseen.add(path);
  const isUnseen = (file: ChangedFile): boolean => namesOf(file).some((name) => unseen.has(name));
  const news = since.filter((file) => !isUnseen(file));
  const [changed, sent] = [since, news].map((files) => new Set(files.map(({ path }) => path))) as [
    Set<string>,
    Set<string>,
  ];
  const isDue = ({ path, kind, status }: ChangedFile): boolean =>
    changed.has(path) ? !sent.has(path) : kind === 'source' && status !== 'deleted';
  return [...now.filter((file) => isUnseen(file) && isDue(file)), ...news];
}
