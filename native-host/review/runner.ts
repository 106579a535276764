import { Failure } from '../../shared/errors/index.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { Model, ModelChoice } from '../models/model.ts';
import { ownWords, titleOf } from '../dialogue/messages.ts';
import { type Preview, preview, type Seal } from '../dialogue/preview.ts';
import { describeScope, planRound, type Review } from './plan.ts';
import { type ReviewTask, runRound } from './round.ts';
import type { ReviewerName } from './topic.ts';
import { openSnapshot, type Scope, type Snapshot, takeSnapshot } from '../context/snapshot/snapshot.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Runner, RunningJob } from '../jobs/runner.ts';
import { recallTopic } from '../jobs/topics.ts';

export type ReviewRequest = ModelChoice & {
  scope: Scope;
  reviewer?: ReviewerName;
  focus?: string;
  reply?: string;
  full?: boolean;
  /** Only the CLI may reopen a blocked topic. */
  mayReopen?: boolean;
  /** A preview's. The review is refused unless its messages are those very bytes. */
  seal?: Seal;
};

export type ReviewOrder = { workspace: Workspace; topic?: string | null; request: ReviewRequest };

export const runner: Runner<ReviewRequest, ReviewTask> = {
  async prepare(order, folder) {
    const { task, snapshot } = await prepareReview(order, folder);
    const { review, plan } = task;
    if (plan.opening.messages.length > 0)
      await (await brainOf(review, snapshot, undefined as never)).check(review.choice, plan.topic.thread?.chat);
    const title = titleOf(review.focus ?? describeScope(order.request.scope));
    return { task, title, inputs: snapshot.fingerprint };
  },

  async run(task, job) {
    const snapshot = openSnapshot(job.folder);
    if (!snapshot) throw new Failure('damaged_record', `The snapshot in ${job.folder} is missing.`);
    return runRound(task, snapshot, job, await brainOf(task.review, snapshot, job));
  },
};

async function brainOf({ reviewer }: Review, snapshot: Snapshot, job: RunningJob): Promise<Model> {
  return reviewer === 'codex' ? (await import('./codex.ts')).codexReviewer(snapshot, job) : chatgpt;
}

/** What the review would send. It needs no browser and records nothing. */
export function previewReview(order: ReviewOrder): Promise<Preview> {
  return preview(async (folder) => (await prepareReview(order, folder)).task.plan);
}

async function prepareReview(
  { workspace, topic = null, request }: ReviewOrder,
  folder: string,
): Promise<{ task: ReviewTask; snapshot: Snapshot }> {
  const { scope, reviewer = 'chatgpt', model, effort, full = false, mayReopen = false, seal } = request;
  const [focus, reply] = [request.focus, request.reply].map((text) => (text?.trim() ? ownWords(text) : undefined));
  const review: Review = { workspace, reviewer, choice: { model, effort }, focus, reply, full, mayReopen, seal };
  const snapshot = await takeSnapshot(workspace, scope, folder);
  const plan = await planRound(review, snapshot, recallTopic({ workspace: workspace.root, kind: 'review', topic }));
  return { task: { review, plan }, snapshot };
}
