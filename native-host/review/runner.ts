// A review as a job: what is checked and planned before it is accepted, and how it is run.
import { Failure } from '../../shared/errors/index.ts';
import type { ReviewerName } from '../../shared/job.ts';
import { english } from '../../shared/phrases.ts';
import type { Preview, Seal } from '../../shared/popup-messages.ts';
import { firstFew } from '../../shared/text.ts';
import { type AttachmentRequest, readAttachments } from '../context/evidence/attachments.ts';
import { openSnapshot, type Snapshot, takeSnapshot } from '../context/snapshot/snapshot.ts';
import { sizedByPage, withDefaults } from '../dialogue/message-size.ts';
import { type Opening, ownWords, titleOf } from '../dialogue/messages.ts';
import { preview } from '../dialogue/preview.ts';
import { safeName } from '../guard/text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Runner } from '../jobs/runner.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { Model, ModelChoice } from '../models/model.ts';
import { digest } from '../system/digest.ts';
import { scopeNotes } from './outcome.ts';
import { planRound } from './plan.ts';
import { scopePhrase } from './prompts.ts';
import type { Review, RoundPlan } from './review.ts';
import { runRound } from './round.ts';
import { chooseScope, type ScopeRequest } from './scope-choice.ts';
import { type ReviewerChoice, reviewersOf } from './topic.ts';
import { recallReviews, topicFromFormat1, type TopicInFormat1 } from './topic-store.ts';

const MOST_NAMED = 20;

export type ReviewRequest = ModelChoice &
  Partial<AttachmentRequest> & {
    scope: ScopeRequest;
    reviewer?: ReviewerChoice;
    focus?: string;
    reply?: string;
    full?: boolean;
    partial?: boolean;
    /** Only the CLI may reopen a blocked topic. */
    mayReopen?: boolean;
    uploadsApproved?: boolean;
    /** A preview's. The review is refused unless its messages are those very bytes. */
    seal?: Seal;
  };

export type ReviewOrder = { workspace: Workspace; topic?: string | null; request: ReviewRequest };

type ReviewTask = { review: Review; plan: RoundPlan; fingerprint?: string };

export const runner: Runner<ReviewRequest, ReviewTask> = {
  async prepare(order, folder) {
    const { review, snapshot } = await gather(order, folder);
    const plan = await planForPage(review, snapshot);
    const toChatGpt = plan.assignments.filter(({ reviewer }) => reviewer === 'chatgpt');
    if (toChatGpt[0]) await (chatgpt as Model).check(review.choice, toChatGpt[0].chat?.ref);
    if (toChatGpt.length < plan.assignments.length) (await import('../models/codex/launcher.ts')).findCodex();
    const title = titleOf(review.focus ?? scopePhrase(snapshot.scope));
    const { named, matched, uploads } = review.attachments;
    return {
      task: { review, plan, fingerprint: snapshot.fingerprint },
      title,
      messages: toChatGpt.length,
      inputs: digest(
        snapshot.fingerprint,
        named,
        matched,
        uploads.map(({ hash }) => hash),
      ),
    };
  },

  // Someone else may have sent the change since the person previewed it.
  join: async ({ review, fingerprint }, _order, live) =>
    review.seal && live.find((job) => isReviewOf(fingerprint, job))?.id,

  async run({ review, plan }, job) {
    const snapshot = openSnapshot(job.folder);
    if (!snapshot) throw new Failure('damaged_record', `The snapshot in ${job.folder} is missing.`);
    const saved = job.load('plan', (old: PlanInFormat1) => planFromFormat1(old, review, snapshot));
    const current =
      saved ?? ('opening' in plan ? planFromFormat1(plan as unknown as PlanInFormat1, review, snapshot) : plan);
    return runRound({ ...review, topic: job.record.topic }, current, snapshot, job);
  },

  migrate: ({ review, plan }: ReviewTask) => ({
    review: { ...review, attachments: { named: [], matched: [], uploads: [], notShown: [] }, partial: true },
    plan,
  }),
};

export const isReviewOf = (fingerprint: string | undefined, { id }: JobRecord): boolean =>
  openSnapshot(jobPath(id))?.fingerprint === fingerprint;

/** What the review would send. It needs no browser and records nothing. `onSnapshot` must not keep the snapshot. */
export function previewReview(order: ReviewOrder, onSnapshot?: (snapshot: Snapshot) => void): Promise<Preview> {
  return preview(async (folder) => {
    const { review, snapshot } = await gather(order, folder);
    onSnapshot?.(snapshot);
    const { assignments } = await planRound(
      review,
      snapshot,
      recallReviews({ ...review, workspace: review.workspace.root }),
    );
    return { openings: assignments.map(({ opening }) => opening), notes: scopeNotes(snapshot) };
  });
}

async function gather(
  { workspace, topic = null, request }: ReviewOrder,
  folder: string,
): Promise<{ review: Review; snapshot: Snapshot }> {
  const {
    reviewer = 'chatgpt',
    model,
    effort,
    full = false,
    partial = false,
    mayReopen = false,
    uploadsApproved,
    seal,
  } = request;
  const [focus, reply] = [request.focus, request.reply].map((text) => (text?.trim() ? ownWords(text) : undefined));
  const choice = reviewer === 'codex' ? { model, effort } : withDefaults({ model, effort });
  const last = recallReviews({ workspace: workspace.root, topic }).rounds.at(-1);
  const snapshot = await takeSnapshot(
    workspace,
    await chooseScope(workspace, request.scope, request.focus, last),
    folder,
  );
  if (snapshot.files.length === 0) throw nothingToShow(snapshot);
  const attachments = await readAttachments(workspace, { ...request, files: request.files ?? [] }, folder);
  return {
    review: {
      workspace,
      topic,
      reviewer,
      choice,
      focus,
      reply,
      attachments,
      full,
      partial,
      mayReopen,
      uploadsApproved,
      seal,
    },
    snapshot,
  };
}

function nothingToShow({ notShown }: Snapshot): Failure {
  const files = notShown
    .filter(({ path }) => path !== '..')
    .map(({ path, reason }) => `${safeName(english(path))} (${english(reason)})`);
  const cause = `Nothing of this change can be shown, so nothing was sent or reviewed: ${firstFew(files, MOST_NAMED)}.`;
  // The manual's pre-push hook tells the two apart by these words.
  const fix = notShown.every(({ excused }) => excused)
    ? 'Check these files yourself.'
    : 'Code may be among them, which prevents an approval. Review these files yourself.';
  return new Failure('nothing_to_review', cause, fix);
}

/** Where a larger message would save one, the page is asked which effort it is set to. */
async function planForPage(review: Review, snapshot: Snapshot): Promise<RoundPlan> {
  const plan = (): Promise<RoundPlan> =>
    planRound(review, snapshot, recallReviews({ ...review, workspace: review.workspace.root }));
  const mayGrow = !review.seal && reviewersOf(review.reviewer).includes('chatgpt');
  const isTight = ({ assignments }: RoundPlan): boolean =>
    assignments.filter(({ reviewer }) => reviewer === 'chatgpt').length > 1 ||
    (review.partial && assignments.some(({ omitted }) => omitted.length > 0));
  return mayGrow ? sizedByPage(review.choice, plan, isTight) : plan();
}

type PlanInFormat1 = { topic: TopicInFormat1; opening: Opening; incremental: boolean };

/** Format 1 sent the whole round to one chat. */
function planFromFormat1(
  { topic: old, opening, incremental }: PlanInFormat1,
  review: Review,
  snapshot: Snapshot,
): RoundPlan {
  const topic = topicFromFormat1(old);
  const { focus, reply } = review;
  const reviewer = review.reviewer as ReviewerName;
  const { scope, base, files, notShown } = snapshot;
  const isOmitted = (path: string): boolean => opening.notShown.some((item) => item.path === path);
  const assignment = {
    number: 0,
    reviewer,
    opening,
    chat: topic.chats[0],
    paths: files.map(({ path }) => path),
    findings: isOmitted('the open findings') ? [] : topic.open.map(({ finding }) => finding.id),
    handed: [],
    omitted: opening.notShown.filter(({ path }) => !notShown.some((item) => item.path === path)),
  };
  const request = { reviewer, scope, base, incremental, focus, reply, question: '', plannedAt: '' };
  return { topic, request, assignments: opening.messages.length > 0 ? [assignment] : [] };
}
