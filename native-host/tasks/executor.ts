// Codex as the one who does the work.
import { redact } from '../guard/redact.ts';
import type { Outcome, RunningJob } from '../jobs/runner.ts';
import { type Exchange, recallTopic, rememberTopic } from '../jobs/topics.ts';
import type { AppServer } from '../models/codex/app-server.ts';
import { trackChanges } from './changed-files.ts';
import { CodexExchange } from '../models/codex/exchange.ts';
import { markingConfig } from '../models/codex/job-mark.ts';
import { Ledger } from '../models/codex/ledger.ts';
import type { OpenedThread } from '../models/codex/protocol.ts';
import { readReply, REPLY_INSTRUCTIONS, REPLY_SCHEMA, type TaskOutcome } from './task-reply.ts';
import type { Sandbox, ThreadRef, ThreadSetup } from '../models/codex/thread.ts';

export type CodexTask = { prompt: string; sandbox: Sandbox; model?: string; effort?: string };

/** `lastJob` is the one that last opened the thread. */
type CodexTopic = { thread?: ThreadRef; lastJob?: string; exchanges: Exchange[] };

const UNSETTLED = 'Files that were changed since the last finished command may be missing from the list.';

export async function executeTask({ prompt, ...choices }: CodexTask, job: RunningJob): Promise<Outcome> {
  const { id } = job.record;
  const topic = recallTopic<CodexTopic>(job.record) ?? { exchanges: [] };
  const remember = (change: Partial<CodexTopic>): void => rememberTopic(job.record, Object.assign(topic, change));
  const ledger = new Ledger(job, prompt);
  const changes = await trackChanges(job);
  const remark = (settled: boolean): void => {
    const access = job.load<{ notes: string[] }>('access')?.notes ?? [];
    const notes = [...steeringNotes(ledger), ...access, ...(settled ? [] : [UNSETTLED])];
    job.update({ notes });
  };

  const conversation = new CodexExchange(job, ledger, {
    ...choices,
    folder: job.record.workspace,
    title: job.record.title,
    outputSchema: REPLY_SCHEMA,
    thread: topic.thread,
    overtaken: job.resumed && topic.lastJob !== id,
    setUp: (server) => taskSetup(server, job),
    onOpened(opened) {
      job.save('access', { notes: accessNotes(opened) });
      remark(false);
    },
    onThread: (thread) => remember({ thread, lastJob: id }),
    onItem: (item) => changes.see(item),
  });
  job.on('steer', ({ text }) => {
    const accepted = conversation.steer(text);
    if (accepted) job.update({ stage: 'codex_steered' });
    return accepted;
  });

  const reply = await conversation.run().finally(async () => remark(await changes.settle()));
  const outcome = readReply(reply);
  remember({ exchanges: [...topic.exchanges.filter((earlier) => earlier.job !== id), exchange(id, ledger, outcome)] });
  return { ...outcome, notes: [...outcome.notes, ...job.record.notes] };
}

function exchange(job: string, { saved }: Ledger, { state, answer }: TaskOutcome): Exchange {
  const prompt = saved.messages.map(({ text }) => text).join('\n\n');
  return { job, at: new Date().toISOString(), mode: state, prompt: redact(prompt), answer: redact(answer ?? '') };
}

/** It names no `cwd`: with one, starting a writable thread marks the project as trusted in the user's config. */
async function taskSetup(server: AppServer, { record }: RunningJob): Promise<ThreadSetup> {
  const { config } = await server.request('config/read', { cwd: record.workspace });
  return {
    config: { web_search: 'live', ...markingConfig(config) },
    developerInstructions: [config.developer_instructions, REPLY_INSTRUCTIONS].filter(Boolean).join('\n\n'),
  };
}

function accessNotes({ sandbox }: OpenedThread): string[] {
  if (sandbox.type === 'dangerFullAccess') return [];
  const unlisted = 'Codex does not report a command that its sandbox refused.';
  if (sandbox.type === 'readOnly') return [`Under read-only, commands could not write files. ${unlisted}`];
  const limits = sandbox.networkAccess ? 'could not commit' : 'had no network and could not commit';
  return [
    `Under workspace-write, commands ${limits}. The user can change that by running ` +
      `\`dualbrain project add --full-access\` in a terminal. ${unlisted}`,
  ];
}

function steeringNotes({ saved }: Ledger): string[] {
  const later = saved.messages.slice(1);
  if (later.length === 0) return [];
  const taken = later.filter((message) => message.taken).length;
  return [`Further messages to this job: ${later.length}, of which Codex has taken ${taken}.`];
}
