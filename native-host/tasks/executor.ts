// Codex as the one who does the work.
import { Failure } from '../../shared/errors/index.ts';
import { english, phrase, type Phrase, type Wording } from '../../shared/phrases.ts';
import { redact } from '../guard/redact.ts';
import type { Outcome, RunningJob } from '../jobs/runner.ts';
import { type Exchange, recallTopic, rememberTopic } from '../jobs/topics.ts';
import type { AppServer } from '../models/codex/app-server.ts';
import { trackChanges } from './changed-files.ts';
import { CodexExchange } from '../models/codex/exchange.ts';
import { markingConfig } from '../models/codex/job-mark.ts';
import { type Checkpoint, checkpointName, Ledger, newMessage } from '../models/codex/ledger.ts';
import type { OpenedThread } from '../models/codex/protocol.ts';
import { watchReads } from '../models/codex/reads.ts';
import type { Briefing, CodexTopic } from './briefing.ts';
import { readReply, REPLY_INSTRUCTIONS, REPLY_SCHEMA, type TaskOutcome } from './task-reply.ts';
import type { Sandbox, ThreadSetup } from '../models/codex/thread.ts';

export type CodexTask = { prompt: string; sandbox: Sandbox; model?: string; effort?: string };

export async function executeTask(
  { prompt, ...choices }: CodexTask,
  briefing: Briefing,
  job: RunningJob,
): Promise<Outcome> {
  const { id } = job.record;
  const topic = recallTopic<CodexTopic>(job.record) ?? { exchanges: [] };
  const remember = (change: Partial<CodexTopic>): void => rememberTopic(job.record, Object.assign(topic, change));
  const name = checkpointName(prompt);
  const begun = job.load<Checkpoint>(name);
  if (!begun && job.record.messages > 0) throw new Failure('damaged_journal');
  const ledger = new Ledger(begun ?? { messages: [newMessage(prompt, briefing.text)] }, (checkpoint) => {
    job.save(name, checkpoint);
    job.update({ messages: checkpoint.messages.filter(({ taken }) => taken).length });
  });
  // Until this task has been seen to its end, nothing vouches for what Codex has read in the thread.
  const wasGuarded = !begun && (topic.guarded ?? topic.thread === undefined);
  const reads = watchReads(job.record.workspace);
  const changes = await trackChanges(job);
  const remark = (settled: boolean): void => {
    const access = job.load<{ notes: Wording[] }>('access')?.notes ?? [];
    const notes = [...steeringNotes(ledger), ...access, ...(settled ? [] : [phrase('files_unsettled')])];
    job.update({ notes });
  };

  const exchange = new CodexExchange(job, ledger, {
    ...choices,
    folder: job.record.workspace,
    title: english(job.record.title),
    outputSchema: REPLY_SCHEMA,
    thread: topic.thread,
    overtaken: job.resumed && topic.lastJob !== id,
    setUp: (server) => taskSetup(server, job),
    onOpened(opened) {
      job.save('access', { notes: accessNotes(opened) });
      remark(false);
    },
    onThread: (thread) => {
      const given = [...new Set([...(topic.given ?? []), ...(ledger.saved.messages[0]?.taken ? briefing.ids : [])])];
      remember({ thread, lastJob: id, guarded: false, given });
    },
    onItem(item) {
      changes.see(item);
      reads.see(item);
    },
  });
  job.on('steer', ({ text }) => {
    const accepted = exchange.steer(text);
    if (accepted) job.update({ stage: 'codex_steered' });
    return accepted;
  });

  const reply = await exchange.run().finally(async () => remark(await changes.settle()));
  const outcome = readReply(reply);
  const guarded = wasGuarded && (await reads.keptToGuard());
  const exchanges = [
    ...topic.exchanges.filter((earlier) => earlier.job !== id),
    { ...exchangeOf(id, ledger, outcome), guarded },
  ];
  remember({ exchanges, guarded, given: [...new Set([...(topic.given ?? []), ...briefing.ids])] });
  return { ...outcome, notes: [...outcome.notes, ...job.record.notes] };
}

function exchangeOf(job: string, { saved }: Ledger, { state, answer }: TaskOutcome): Exchange {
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

function accessNotes({ sandbox }: OpenedThread): Phrase[] {
  if (sandbox.type === 'dangerFullAccess') return [];
  if (sandbox.type === 'readOnly') return [phrase('read_only')];
  return [phrase(sandbox.networkAccess ? 'no_commit' : 'no_network')];
}

function steeringNotes({ saved }: Ledger): Phrase[] {
  const later = saved.messages.slice(1);
  if (later.length === 0) return [];
  const taken = later.filter((message) => message.taken).length;
  return [phrase('steered', later.length, taken)];
}
