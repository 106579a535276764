// A review job that an older release began, and that can still be resumed.
import { reviewersNamed } from '../../../shared/findings.ts';
import type { ReviewerName } from '../../../shared/job.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import type { Opening } from '../../dialogue/messages.ts';
import type { ModelChoice } from '../../models/model.ts';
import type { Migration } from '../../system/stored.ts';
import type { Assignment, Review, ReviewTask, RoundPlan } from '../review.ts';
import { topicFromFormat1, type TopicInFormat1, type TopicInFormat2 } from './topics.ts';

type ReviewInFormat2 = Omit<Review, 'reviewers'> & { reviewer: string; choice: ModelChoice };
type PlanInFormat2 = { topic: TopicInFormat2; request: { incremental: boolean }; assignments: Assignment[] };
type PlanInFormat1 = { topic: TopicInFormat1; opening: Opening; incremental: boolean };

function reviewFromFormat1(review: ReviewInFormat2): ReviewInFormat2 {
  return { ...review, attachments: { named: [], matched: [], uploads: [], notShown: [] }, partial: true };
}

function reviewFromFormat2({ reviewer, choice, ...review }: ReviewInFormat2): Review {
  const isChosenFor = (name: ReviewerName): boolean => reviewer !== 'both' || name === 'chatgpt';
  return { ...review, reviewers: reviewersNamed(reviewer).map((name) => ({ name, ...(isChosenFor(name) && choice) })) };
}

type TaskInFormat2 = Omit<ReviewTask, 'review'> & { review: ReviewInFormat2 };

export const TASK_MIGRATION: Migration<ReviewTask> = {
  from1: (task: TaskInFormat2) => ({ ...task, review: reviewFromFormat1(task.review) }),
  from2: (task: TaskInFormat2) => ({ ...task, review: reviewFromFormat2(task.review) }),
};

/** Takes a plan in any format, since that of format 1 can only be read beside its snapshot. */
export function planOfToday(
  plan: RoundPlan | PlanInFormat2 | PlanInFormat1,
  review: Review,
  snapshot: Snapshot,
): RoundPlan {
  if ('basis' in plan) return plan;
  const { topic, request, assignments } = 'opening' in plan ? planFromFormat1(plan, review, snapshot) : plan;
  const after = [topic.rounds.at(-1)?.job, topic.unfinished].filter((job) => job !== undefined);
  return {
    assignments,
    starts: {},
    round: topic.rounds.length + 1,
    incremental: request.incremental,
    after,
    basis: '',
  };
}

/** Format 1 sent the whole round to one chat. */
function planFromFormat1(
  { topic: old, opening, incremental }: PlanInFormat1,
  { reviewers }: Review,
  { files, notShown }: Snapshot,
): PlanInFormat2 {
  const topic = topicFromFormat1(old);
  const hasFindings = !opening.notShown.some(({ path }) => path === 'the open findings');
  const assignment = {
    number: 0,
    reviewer: reviewers[0]?.name ?? 'chatgpt',
    opening,
    chat: topic.chats[0],
    paths: files.flatMap(({ path, oldPath = path }) => [path, oldPath]),
    findings: hasFindings ? topic.open.map(({ finding }) => finding.id) : [],
    handed: [],
    omitted: opening.notShown.filter(({ path }) => !notShown.some((item) => item.path === path)),
  };
  return { topic, request: { incremental }, assignments: opening.messages.length > 0 ? [assignment] : [] };
}
