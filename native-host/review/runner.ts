// A review as a job: what is checked and planned before it is accepted, and how it is run.
import { Failure } from '../../shared/errors/index.ts';
import { isProvider, isSerious } from '../../shared/findings.ts';
import type { Reviewer } from '../../shared/job.ts';
import { english } from '../../shared/phrases.ts';
import type { Preview, Seal } from '../../shared/popup-messages.ts';
import { firstFew } from '../../shared/text.ts';
import {
  type AttachmentRequest,
  type Attachments,
  readAttachments,
  readDocument,
} from '../context/evidence/attachments.ts';
import type { Scope } from '../context/snapshot/scope.ts';
import { openSnapshot, type Snapshot, takeSnapshot } from '../context/snapshot/snapshot.ts';
import { archiveFor } from '../dialogue/archive.ts';
import { sizedByPage } from '../dialogue/message-size.ts';
import { ownWords, titleOf } from '../dialogue/messages.ts';
import { preview } from '../dialogue/preview.ts';
import { redact } from '../guard/redact.ts';
import { safeName } from '../guard/text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Runner, RunningJob } from '../jobs/runner.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { takeTicket, type Ticket } from '../jobs/tickets.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { Model } from '../models/model.ts';
import { digest } from '../system/digest.ts';
import { idOf } from './ledger/change.ts';
import { repositoryOf } from './ledger/dismissals.ts';
import { scopePhrase } from './messages/prompts.ts';
import { planOfToday, TASK_MIGRATION } from './migration/tasks.ts';
import { scopeNotes } from './round/notes.ts';
import { type Planned, planRound } from './plan/plan.ts';
import { choiceFor, type Review, type ReviewTask, type RoundPlan } from './review.ts';
import { runRound } from './round/round.ts';
import { editsIn } from './subject/change-of.ts';
import { type Chosen, chooseReviewers, chooseSubject, requireReviewer, type SubjectRequest } from './subject/choose.ts';
import { refuseMistakes } from './subject/mistakes.ts';
import { warmTab } from './warm-tab.ts';

const MOST_NAMED = 20;

export type ReviewRequest = SubjectRequest &
  Partial<AttachmentRequest> & {
    focus?: string;
    reply?: string;
    /** A pull request's title and description. */
    description?: string;
    full?: boolean;
    partial?: boolean;
    /** Only the CLI may reopen a blocked topic. */
    mayReopen?: boolean;
    uploadsApproved?: boolean;
    /** A preview's. The review is refused unless its messages are those very bytes. */
    seal?: Seal;
  };

export type ReviewOrder = { workspace: Workspace; topic?: string | null; request: ReviewRequest };

export const runner: Runner<ReviewRequest, ReviewTask> = {
  async prepare(order, folder) {
    const { review, snapshot } = await gather(order, folder, (chosen) => warmTab(order, chosen));
    const plan = await planForPage(review, snapshot);
    const toChatGpt = plan.assignments.filter(({ reviewer }) => reviewer === 'chatgpt');
    if (toChatGpt[0]) await (chatgpt as Model).check(choiceFor(review, 'chatgpt'), toChatGpt[0].chat?.ref);
    if (plan.assignments.some(({ reviewer }) => reviewer === 'codex'))
      (await import('../models/codex/launcher.ts')).findCodex();
    const title = titleOf(review.focus ?? scopePhrase(snapshot.scope));
    const { named, matched, uploads } = review.attachments;
    return {
      task: { review, plan, fingerprint: snapshot.fingerprint },
      title,
      topic: review.topic,
      messages: toChatGpt.length,
      effort: choiceFor(review, 'chatgpt').effort,
      inputs: digest(
        snapshot.fingerprint,
        review.topic,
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
    const current = planOfToday(job.load<RoundPlan>('plan') ?? plan, review, snapshot);
    return inTurn(review, snapshot, job, () =>
      runRound({ ...review, topic: job.record.topic }, current, snapshot, job),
    );
  },

  migrate: TASK_MIGRATION,
};

/** A job that sends the same bytes to one of these reviewers goes first, and this one then has nothing to send them. */
async function inTurn<T>(review: Review, snapshot: Snapshot, job: RunningJob, work: () => Promise<T>): Promise<T> {
  const queue = ['change', repositoryOf(review.workspace.root), idOf(editsIn(snapshot.survey))];
  const onWait = (): void => job.update({ state: 'queued', stage: 'queued_behind_job' });
  const tickets: Ticket[] = [];
  try {
    // All jobs take them in one order, so no two wait for each other.
    for (const name of review.reviewers.map((reviewer) => reviewer.name).sort()) {
      const ticket = await takeTicket([...queue, name]);
      tickets.push(ticket);
      await ticket.turn({ signal: job.signal, onWait });
    }
    job.update({ state: 'running' });
    return await work();
  } finally {
    for (const ticket of tickets) ticket.release();
  }
}

export const isReviewOf = (fingerprint: string | undefined, { id }: JobRecord): boolean =>
  openSnapshot(jobPath(id))?.fingerprint === fingerprint;

type Previewed = Planned & { preview: Preview; review: Review; scope: Scope; fingerprint: string };

/** What the review would send. It needs no browser and records nothing. */
export async function previewReview(order: ReviewOrder): Promise<Previewed> {
  let found: Omit<Previewed, 'preview'> | undefined;
  const shown = await preview(async (folder) => {
    const { review, snapshot } = await gather(order, folder);
    found = {
      ...(await planRound(review, snapshot)),
      review,
      scope: snapshot.scope,
      fingerprint: snapshot.fingerprint,
    };
    return { openings: found.plan.assignments.map(({ opening }) => opening), notes: scopeNotes(snapshot) };
  });
  const { standing } = found as Previewed;
  return { ...(found as Previewed), preview: { ...shown, findings: standing.findings.filter(({ own }) => own) } };
}

async function gather(
  { workspace, topic: named, request }: ReviewOrder,
  folder: string,
  onChosen?: (chosen: Chosen) => void,
): Promise<{ review: Review; snapshot: Snapshot }> {
  const { full = false, partial = false, mayReopen = false, uploadsApproved, seal } = request;
  const [focus, reply] = [request.focus, request.reply].map((text) => (text?.trim() ? ownWords(text) : undefined));
  await refuseMistakes(workspace, request.scope, request.focus);
  const chosen = await chooseSubject(workspace, named, request);
  onChosen?.(chosen);
  const { topic, scope, branch, last } = chosen;
  const document = request.scope.document && (await readDocument(workspace, request.scope.document));
  const name = document && { path: document.path, file: document.file, oid: document.oid };
  const snapshot = await takeSnapshot(workspace, { ...scope, document: name }, folder, document);
  // A person can dismiss a finding only in a job, so there is one even if it has nothing to send.
  if (!snapshot.survey.findings.some(isSerious)) refuseIfEmpty(snapshot);
  const attachments = await readAttachments(workspace, { ...request, files: request.files ?? [] }, folder);
  const reviewers = chooseReviewers(request, last?.reviewers);
  checkReviewers(reviewers, attachments);
  const near = snapshot.files.map(({ path }) => path);
  const archive = reviewers.some(({ name }) => name === 'chatgpt')
    ? await archiveFor(snapshot.view, { root: workspace.root, near, folder, attachments })
    : undefined;
  const description = request.description ? redact(request.description.replaceAll('\r\n', '\n')) : undefined;
  const options = { description, archive, full, partial, mayReopen, uploadsApproved, seal };
  return { review: { workspace, topic, branch, reviewers, focus, reply, attachments, ...options }, snapshot };
}

function checkReviewers(reviewers: Reviewer[], { uploads: [upload] }: Attachments): void {
  const providers = reviewers.map(({ name }) => name).filter(isProvider);
  for (const name of providers) requireReviewer(name);
  if (upload && providers.length === reviewers.length)
    throw new Failure(
      'file_refused',
      `Cannot attach ${safeName(upload.name)}: a provider is sent only text.`,
      'Leave it out, or add ChatGPT or Codex as a reviewer.',
    );
}

function refuseIfEmpty(snapshot: Snapshot): void {
  if (snapshot.files.length === 0) throw nothingToShow(snapshot);
  if (editsIn(snapshot.survey).length === 0) throw new Failure('nothing_to_review');
}

function nothingToShow({ notShown }: Snapshot): Failure {
  const files = notShown
    .filter(({ path }) => path !== '..')
    .map(({ path, reason }) => `${safeName(english(path))} (${english(reason)})`);
  const cause = `Nothing of this change can be shown, so nothing was sent or reviewed: ${firstFew(files, MOST_NAMED)}.`;
  const fix = notShown.every(({ excused }) => excused)
    ? 'Check these files yourself.'
    : 'What is listed prevents an approval. Mend it, and review again.';
  return new Failure('nothing_to_review', cause, fix);
}

/** Where a larger message would save one, the page is asked which effort it is set to. */
async function planForPage(review: Review, snapshot: Snapshot): Promise<RoundPlan> {
  const plan = async (): Promise<RoundPlan> => (await planRound(review, snapshot)).plan;
  const mayGrow = !review.seal && review.reviewers.some(({ name }) => name === 'chatgpt');
  const isTight = ({ assignments }: RoundPlan): boolean =>
    assignments.filter(({ reviewer }) => reviewer === 'chatgpt').length > 1 ||
    (review.partial && assignments.some(({ omitted }) => omitted.length > 0));
  return mayGrow ? sizedByPage(choiceFor(review, 'chatgpt'), plan, isTight) : plan();
}
