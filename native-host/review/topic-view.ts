// What a review's page shows of its topic, and how the topic would go on.
import type { JobView, ReviewOptions } from '../../shared/popup-messages.ts';
import { openSnapshot, type Snapshot } from '../context/snapshot/snapshot.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { peekStored } from '../system/stored.ts';
import { readDismissals } from './dismissals.ts';
import type { Review } from './review.ts';
import { standing } from './settle.ts';
import { recallReviews } from './topic-store.ts';

type TopicView = Pick<JobView, 'rounds' | 'standing' | 'openFindings' | 'fixedSince' | 'nextRound'>;

export const reviewOf = (job: string): Review | undefined =>
  peekStored<{ task: { review: Review } }>(jobPath(job, 'task.json'))?.task.review;

/** The job whose scope and options a next round takes over. */
export const latestOnTopic = (record: JobRecord): string => recallReviews(record).rounds.at(-1)?.job ?? record.id;

export async function topicViewOf(record: JobRecord): Promise<TopicView> {
  const topic = recallReviews(record);
  const { verdict, findings, stuck } = standing(topic, readDismissals(record.workspace));
  const latest = latestOnTopic(record);
  const [review, snapshot] = [reviewOf(latest), openSnapshot(jobPath(latest))];
  const isOpen = (id: string): boolean => topic.open.some(({ finding }) => finding.id === id);
  const hasRounds = topic.rounds.length > 0;
  const isLastRound = hasRounds && latest === record.id && record.verdict !== null;
  return {
    rounds: topic.rounds.map((round) => ({ id: round.job, verdict: round.verdict })),
    standing: isLastRound ? { verdict, isBlocked: topic.blocked && stuck.length > 0 } : undefined,
    openFindings: findings,
    fixedSince: hasRounds ? record.findings.map(({ id }) => id).filter((id) => !isOpen(id)) : [],
    nextRound: review &&
      snapshot && {
        ...(await nextScope(snapshot)),
        path: snapshot.scope.paths?.specs,
        topic: record.topic ?? undefined,
        reviewer: review.reviewer,
        focus: review.focus,
        ...review.choice,
      },
  };
}

/** One that takes in the fixes, whether they are committed or not. With none, the topic goes on from its own base. */
async function nextScope({ scope, base, head, isStale }: Snapshot): Promise<ReviewOptions> {
  if (scope.type === 'staged') return { staged: true };
  if (scope.type === 'base' && scope.head) return { base: scope.ref, head: scope.head };
  if (scope.type === 'uncommitted') return { since: scope.since };
  // Unchanged, the same scope lets a reply go without the code.
  if (await isStale()) return { since: scope.type === 'base' ? scope.ref : base?.slice(0, 12) };
  return scope.type === 'base' ? { base: scope.ref } : { commit: head?.slice(0, 12) };
}
