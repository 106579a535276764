import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { reviewersNamed } from '../../shared/findings.ts';
import type { ReviewOptions, Seal } from '../../shared/popup-messages.ts';
import { lines } from '../../shared/text.ts';
import type { AttachmentRequest } from '../context/evidence/attachments.ts';
import { exchangesOf } from '../jobs/topics.ts';
import type { ReviewOrder, ReviewRequest } from '../review/runner.ts';
import { rangesIn, type ScopeRequest } from '../review/subject/scope-request.ts';
import { settingsFile } from '../system/settings.ts';
import { file, flag, format, JOB_HELP, jobId, jobOptions, label, optional, words, workspace } from './arguments.ts';
import { codeWorkspace } from './code-workspace.ts';
import { findCallersJob } from './find-job.ts';
import { formatted } from './job-reply.ts';
import { type Caller, defineOperation, type Reply } from './operation.ts';
import { aimAtPullRequest, checkPosting, withPosting } from './pull-request.ts';
import { attachmentsOf, confirmUploads, previewReply, submitToChat } from './sending.ts';
import { submit } from './submit.ts';

/** Unlike other optional text, an empty ref reaches `run`. */
const ref = (description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .refine((text) => /^\P{Cc}{0,200}$/u.test(text), 'Expected one line of up to 200 characters')
    .optional()
    .describe(description);

/** Which change is meant, and whose verdict on it. */
export const subjectOptions = {
  branch: flag('All work since the trunk, committed or not'),
  since: ref('All work since this ref'),
  staged: flag('Only the staged changes'),
  base: ref('Only the commits since this ref'),
  head: ref('With base, in place of HEAD'),
  commit: ref('This commit'),
  path: z.array(z.string()).optional().describe('Only these paths (git pathspecs)'),
  reviewer: optional(label('chatgpt, codex, a provider, or A,B')),
};

export const SUBJECT_HELP = {
  branch: 'The commits since the trunk, and your uncommitted work. On the trunk, the commits since its upstream',
  since: 'The commits since this ref, together with your uncommitted work',
  head: 'With --base, take this branch instead of the current one, without checking it out',
  path: "Only this path. It is a git pathspec, so ':!docs' leaves a folder out. Can be repeated",
};

/** What a review is of, by whom, and with what words. The popup takes these too. */
export const reviewOptions = {
  focus: optional(words('What to look at most closely')),
  ...subjectOptions,
  audit: z.array(z.string()).optional().describe('Review existing code in these paths'),
  document: z.string().optional().describe('Review a plan: its file, or its whole text'),
  reply: optional(words('Your answer to the open findings, by id')),
  full: flag('Send the whole change again'),
  partial: flag('If it is too large, send what fits'),
  model: jobOptions.model,
  effort: jobOptions.effort,
};

export function reviewRequest(options: z.infer<z.ZodObject<typeof reviewOptions>>): ReviewRequest {
  const { focus, reviewer, reply, full, partial, model, effort, document } = options;
  const scope = scopeOf({ ...options, document: document ? documentOf(document) : undefined });
  return { scope, focus, reviewer, reply, full, partial, model, effort };
}

const documentOf = (given: string): AttachmentRequest =>
  given.includes('\n') ? { files: ['-'], input: given } : { files: [given] };

type ScopeOptions = Omit<ScopeRequest, 'paths'> & { path?: string[] };

export function scopeOf({ branch, staged, since, base, head, commit, document, ...lists }: ScopeOptions): ScopeRequest {
  const [paths = [], audited = []] = [lists.path?.filter(Boolean), lists.audit?.filter(Boolean)];
  const audit = audited.length > 0 ? audited : undefined;
  const scope = { branch, staged, since, base, head: head || undefined, commit, paths, audit, document };
  if (rangesIn(scope) > 1 || (paths.length > 0 && (audit || document)))
    throw new Failure(
      'usage',
      'These options name different changes.',
      'Give only one of branch, since, staged, base, commit, audit and document. The last two take no path.',
    );
  if (head && !base)
    throw new Failure(
      'usage',
      '`head` needs `base`.',
      'Name the branch that it will be merged into, as in `--base main`.',
    );
  return scope;
}

/** In a hook an empty one is an unset variable, and approving another change instead would let any commit through. */
export function refuseEmptyRefs(input: ReviewOptions, { face }: Caller): void {
  const { since, base, head, commit, document, path = [], audit = [] } = input;
  if (face === 'cli' && [since, base, head, commit, document, ...path, ...audit].includes(''))
    throw new Failure('usage', 'A ref, a path or a document is empty.', 'Name one, or leave the option out.');
}

/** Only a guess, as the topic may have other reviewers. It decides whether a tab is opened early. */
const namesChatGpt = ({ reviewer = settingsFile.read().reviewer }: ReviewRequest): boolean =>
  reviewersNamed(reviewer).includes('chatgpt');

const pullRequest = z
  .number()
  .refine((number) => Number.isInteger(number) && number > 0, 'Expected its number')
  .optional()
  .describe('This GitHub pull request');

const review = defineOperation({
  name: 'review',
  description: 'Get an adversarial review, by default of uncommitted work. After a fix, review again.',
  input: {
    ...reviewOptions,
    pr: pullRequest,
    post: flag('Post the result to the pull request, once you confirm'),
    file,
    format,
    ...jobOptions,
  },
  cli: {
    positional: ['focus'],
    stdin: ['focus', 'reply', 'file', 'document'],
    short: { file: 'f' },
    help: {
      ...JOB_HELP,
      focus: 'What the reviewer should look at most closely, in a sentence',
      ...SUBJECT_HELP,
      topic: `${JOB_HELP.topic} (default: the branch's name)`,
      reviewer:
        "chatgpt, codex, a provider, or a list such as chatgpt,gemini (default: the topic's, or the setting). All must approve. With several, --model and --effort apply to ChatGPT",
      pr: 'This GitHub pull request, fetched through `gh`. Your branches and files stay as they are',
      audit: 'Review the existing code in this path, instead of a change. Can be repeated',
      document: "Review this plan or design against the repository. Once approved, it is the topic's plan",
      reply: 'Your answer to the open findings. Name each by its id',
      partial: 'If the change is too large, send what fits. Later rounds on the topic send the rest',
    },
    examples: [
      ['review --branch', 'A branch with its uncommitted work; repeat after fixing'],
      ['review --reply "F2 is intended: prices are in cents."', 'Answer a finding'],
      ['review --audit src/billing', 'Existing code; its findings block no change'],
      ['review --document - < plan.md', 'A plan, before it is built'],
      ['review --pr 123 --post', "A colleague's pull request, with comments on its lines"],
    ],
  },
  tool: { name: 'review', hides: ['post'] },
  async run({ dry_run, topic, key, detach, pr, post, ...input }, caller) {
    if (post) checkPosting({ pr, detach, dry_run }, caller);
    refuseEmptyRefs(input, caller);
    const workspace = await codeWorkspace(input.workspace, caller);
    const attachments = await attachmentsOf(input.file, caller);
    const request = { ...reviewRequest(input), ...attachments, mayReopen: input.full && caller.face === 'cli' };
    // A person may name a file outside the workspace.
    const { document } = request.scope;
    if (document && document.input === undefined) request.scope.document = await attachmentsOf(document.files, caller);
    const asked = { workspace, topic, request };
    const { order, pull } = pr === undefined ? { order: asked } : await aimAtPullRequest(pr, asked, caller);
    if (dry_run)
      return previewReply((await (await import('../review/runner.ts')).previewReview(order)).preview, caller);
    const usesBrowser = namesChatGpt(request);
    order.request.uploadsApproved = usesBrowser && (await confirmUploads(attachments, workspace, caller));
    const reply = await (usesBrowser ? submitToChat : submit)({ kind: 'review', ...order, key, detach }, caller);
    const shown = await formatted(reply, input.format, caller);
    return post && pull ? withPosting(reply, shown, pull, caller) : shown;
  },
});

/** Starts the review that `previewReview` showed, without waiting for it. Sending one preview twice gives one job. */
export function submitPreviewed(
  { workspace, topic, request }: ReviewOrder,
  seal: Seal,
  caller: Caller,
): Promise<Reply> {
  const job = { workspace, topic: topic ?? undefined, request: { ...request, seal } };
  const start = namesChatGpt(request) ? submitToChat : submit;
  return start({ kind: 'review', ...job, key: `preview ${seal.hash}`, detach: true }, caller);
}

const history = defineOperation({
  name: 'history',
  description: "Print a topic's reviews, questions and Codex tasks as Markdown.",
  input: { topic: label('The topic'), workspace },
  cli: { positional: ['topic'] },
  async run({ topic, ...input }, caller) {
    const name = { workspace: (await caller.workspace(input.workspace)).root, topic };
    const [questions, tasks] = [exchangesOf({ ...name, kind: 'ask' }), exchangesOf({ ...name, kind: 'codex' })];
    const history = (await import('../review/output/history.ts')).historyOf(name, { questions, tasks });
    if (history.markdown === '')
      throw new Failure('no_such_topic', `No job in ${name.workspace} has ended on the topic "${topic}".`);
    return { json: { topic, ...history, questions, tasks }, text: history.markdown };
  },
});

// No agent can dismiss: it has no tool, and a command needs a person's answer on a terminal.
export const dismiss = defineOperation({
  name: 'dismiss',
  description: 'Dismiss a finding that you will not fix. It stops counting until the code at it changes.',
  input: {
    job: jobId,
    finding: label("The finding's id, such as F2"),
    reason: optional(words('Why it will not be fixed (required, except with --undo)')),
    undo: flag('Make the finding count again'),
  },
  cli: {
    positional: ['job', 'finding'],
    help: { job: JOB_HELP.id },
    examples: [['dismiss last F2 --reason "Prices are in cents by design."', 'Asks you to confirm']],
  },
  async run({ job, finding, reason, undo }, caller) {
    const rulings = await import('../review/rulings.ts');
    if (undo) {
      // The job may have been pruned since.
      const record = await findCallersJob(job, caller, 'review').catch(() => undefined);
      const root = record?.workspace ?? (await caller.workspace(undefined)).root;
      const undone = await rulings.undoDismissal(root, record?.id ?? job, finding, record);
      return { json: { ...undone.finding, status: 'open' }, text: `${undone.finding.id} counts again.` };
    }
    if (reason === undefined) throw new Failure('usage', 'A dismissal needs a reason.', 'Give one with `--reason`.');
    const record = await findCallersJob(job, caller, 'review');
    const confirm = (what: string): Promise<boolean> => caller.confirm(`Dismiss ${what}?`);
    const dismissed = await rulings.dismissFinding(record, finding, reason, confirm);
    const text = `${dismissed.id} is dismissed. To undo that: dualbrain dismiss ${record.id} ${dismissed.id} --undo`;
    return { json: dismissed, text };
  },
});

const dismissals = defineOperation({
  name: 'dismissals',
  description: "List the project's dismissed findings.",
  input: { workspace },
  cli: {},
  async run(input, caller) {
    const { root } = await caller.workspace(input.workspace);
    const found = (await import('../review/ledger/dismissals.ts')).readDismissals(root);
    const json = found.map(({ finding, jobs: [job], topic, reason, at }) => ({
      job,
      topic,
      at,
      ...finding,
      status: 'dismissed',
      reason,
    }));
    const rows = json.map(({ job, id, file: path, title, reason }) =>
      `${job} ${id}  ${path}  ${title}: ${reason}`.replaceAll('\n', ' '),
    );
    return { json, text: lines(...rows) || 'No finding has been dismissed here.' };
  },
});

export const reviewOperations = [review, history, dismiss, dismissals];
