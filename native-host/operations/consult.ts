import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { warmBrowser } from '../browser/warm.ts';
import type { Preview, Seal } from '../dialogue/preview.ts';
import type { ReviewTopic } from '../review/topic.ts';
import type { Scope } from '../context/snapshot/snapshot.ts';
import { type Exchange, recallTopic } from '../jobs/topics.ts';
import { projectRules } from '../system/projects.ts';
import { conversation, flag, label, optional, words, workspace } from './arguments.ts';
import { type Caller, defineOperation, type Reply } from './operation.ts';
import type { ReviewOrder } from '../review/runner.ts';
import { type Submission, submit } from './submit.ts';

const dry_run = flag('Only show what would be sent');

/** Unlike other optional text, an empty ref reaches `run`. */
const ref = (description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .refine((text) => /^\P{Cc}{0,200}$/u.test(text), 'Expected one line of up to 200 characters')
    .optional()
    .describe(description);

const ask = defineOperation({
  name: 'ask',
  description: 'Ask ChatGPT. In plan and diagnose mode it can read the workspace. Secrets are masked.',
  input: {
    prompt: words('The question'),
    mode: z
      .enum(['ask', 'plan', 'derive', 'diagnose'])
      .default('ask')
      .describe('diagnose adds the diff and failed runs'),
    file: z.array(z.string()).optional().describe('Attach PATH[:FROM-TO]'),
    dry_run,
    ...conversation,
  },
  cli: { positional: ['prompt'], stdin: ['prompt'] },
  tool: { name: 'ask_chatgpt' },
  async run({ prompt, mode, file = [], model, effort, dry_run, topic, key, detach, ...input }, caller) {
    const workspace = await caller.workspace(input.workspace);
    const request = { prompt, mode, files: file.filter(Boolean), model, effort };
    if (dry_run)
      return previewReply(await (await import('../dialogue/ask-runner.ts')).previewQuestion(workspace, request));
    return submitToChat({ kind: 'ask', workspace, request, topic, key, detach }, caller);
  },
});

const review = defineOperation({
  name: 'review',
  description:
    'Get an adversarial review of a git change, by default the uncommitted one. After fixing, repeat on the same topic.',
  input: {
    focus: optional(words('What to look at')),
    staged: flag('Review the index'),
    base: ref('Review the commits since this ref'),
    commit: ref('Review this commit'),
    reviewer: z.enum(['chatgpt', 'codex']).default('chatgpt').describe('Who reviews'),
    reply: optional(words('Your answer to the open findings')),
    full: flag('Resend the whole change'),
    dry_run,
    ...conversation,
  },
  cli: { positional: ['focus'], stdin: ['focus', 'reply'] },
  tool: { name: 'review' },
  async run({ focus, reviewer, reply, full, model, effort, dry_run, topic, key, detach, ...input }, caller) {
    // In a hook this is an unset variable, and approving the uncommitted change instead would let any commit through.
    if (caller.face === 'cli' && [input.base, input.commit].includes(''))
      throw new Failure(
        'usage',
        'The ref is empty.',
        'Name one, or leave the option out to review the uncommitted change.',
      );
    const mayReopen = full && caller.face === 'cli';
    const request = { scope: scopeOf(input), reviewer, focus, reply, full, mayReopen, model, effort };
    const order = { workspace: await caller.workspace(input.workspace), topic, request };
    if (dry_run) return previewReply(await (await import('../review/runner.ts')).previewReview(order));
    return (reviewer === 'chatgpt' ? submitToChat : submit)({ kind: 'review', ...order, key, detach }, caller);
  },
});

const history = defineOperation({
  name: 'history',
  description: "Print a topic's reviews, questions and Codex tasks as Markdown.",
  input: { topic: label('The topic'), workspace },
  cli: { positional: ['topic'] },
  async run({ topic, ...input }, caller) {
    const name = { workspace: (await caller.workspace(input.workspace)).root, topic };
    const review = recallTopic<ReviewTopic>({ ...name, kind: 'review' });
    const exchanges = (kind: 'ask' | 'codex'): Exchange[] =>
      recallTopic<{ exchanges?: Exchange[] }>({ ...name, kind })?.exchanges ?? [];
    const [questions, tasks] = [exchanges('ask'), exchanges('codex')];
    const markdown = (await import('../review/history.ts')).historyMarkdown(topic, { review, questions, tasks });
    if (markdown === '')
      throw new Failure('no_such_topic', `No job in ${name.workspace} has ended on the topic "${topic}".`);
    const { blocked = false, rounds = [] } = review ?? {};
    return { json: { topic, markdown, blocked, rounds, questions, tasks }, text: markdown };
  },
});

export const consultOperations = [ask, review, history];

/** Starts the review that `previewReview` showed, without waiting for it. Sending one preview twice gives one job. */
export function submitPreviewed(
  { workspace, topic, request }: ReviewOrder,
  seal: Seal,
  caller: Caller,
): Promise<Reply> {
  const job = { workspace, topic: topic ?? undefined, request: { ...request, seal } };
  return submitToChat({ kind: 'review', ...job, key: `preview ${seal.hash}`, detach: true }, caller);
}

export function scopeOf({ staged, base, commit }: { staged?: boolean; base?: string; commit?: string }): Scope {
  if ([staged, base, commit].filter(Boolean).length > 1)
    throw new Failure('usage', 'A review has one scope.', 'Give only one of staged, base and commit.');
  if (base) return { type: 'base', ref: base };
  return commit ? { type: 'commit', ref: commit } : { type: staged ? 'staged' : 'uncommitted' };
}

/** A new chat's tab loads while the worker starts, unless the message must wait for a person first. */
function submitToChat(job: Submission<unknown>, caller: Caller): Promise<Reply> {
  const { root } = job.workspace;
  const isNewChat = !recallTopic({ workspace: root, kind: job.kind, topic: job.topic ?? null });
  if (isNewChat && (caller.face === 'popup' || !projectRules(root).approve)) warmBrowser();
  return submit(job, caller);
}

function previewReply(preview: Preview): Reply {
  const text = [preview.message, ...preview.furtherParts].join('\n\n======== next message ========\n\n');
  return { json: preview, text: text || 'Nothing has changed since the last round, so nothing would be sent.' };
}
