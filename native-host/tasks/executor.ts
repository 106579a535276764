// Codex as the one who does the work.
import { Failure } from '../../shared/errors/index.ts';
import { english, phrase, type Phrase, type Wording } from '../../shared/phrases.ts';
import { firstFew, paragraphs } from '../../shared/text.ts';
import { redact } from '../guard/redact.ts';
import { safeName } from '../guard/text.ts';
import type { Outcome, RunningJob } from '../jobs/runner.ts';
import { type Exchange, recallTopic, rememberTopic } from '../jobs/topics.ts';
import { trackChanges } from './changed-files.ts';
import { DENIED_INSTRUCTIONS, deniedPaths } from '../models/codex/denied-paths.ts';
import { CodexExchange } from '../models/codex/exchange.ts';
import { markingConfig } from '../models/codex/job-mark.ts';
import { type Checkpoint, checkpointName, Ledger, newMessage } from '../models/codex/ledger.ts';
import type { Sandbox } from '../models/codex/permissions.ts';
import { type Config, isRefusedCall, type OpenedThread } from '../models/codex/protocol.ts';
import { watchReads } from '../models/codex/reads.ts';
import type { Briefing, CodexTopic } from './briefing.ts';
import { readReply, REPLY_INSTRUCTIONS, REPLY_SCHEMA, type TaskOutcome } from './task-reply.ts';
import type { ThreadSetup } from '../models/codex/thread.ts';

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
  const ledger = new Ledger(withPreface(begun ?? { messages: [newMessage(prompt)] }, briefing.text), (checkpoint) => {
    job.save(name, checkpoint);
    job.update({ messages: checkpoint.messages.filter(({ taken }) => taken).length });
  });
  const isSandboxed = choices.sandbox !== 'full-access';
  // Until this task has been seen to its end, nothing vouches for what Codex has read in the thread.
  const wasGuarded = isSandboxed && !begun && (topic.guarded ?? topic.thread === undefined);
  const denied = isSandboxed ? await deniedPaths(job.record.workspace) : { paths: [], names: [] };
  const reads = watchReads(job.record.workspace, denied.paths);
  const refused = new Set(job.load<{ tools: string[] }>('refused')?.tools);
  const changes = await trackChanges(job);
  const remark = (settled: boolean): void => {
    const access = job.load<{ notes: Wording[] }>('access')?.notes ?? [];
    const listed = [...noteOn('denied_to_codex', denied.names), ...noteOn('tool_refused', [...refused])];
    const notes = [...steeringNotes(ledger), ...access, ...listed, ...(settled ? [] : [phrase('files_unsettled')])];
    job.update({ notes });
  };

  const exchange = new CodexExchange(job, ledger, {
    ...choices,
    folder: job.record.workspace,
    configFolder: job.record.workspace,
    title: english(job.record.title),
    denied: denied.paths,
    outputSchema: REPLY_SCHEMA,
    thread: topic.thread,
    overtaken: job.resumed && topic.lastJob !== id,
    setUp: (config) => taskSetup(config, isSandboxed),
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
      if (item.type === 'mcpToolCall' && isRefusedCall(item))
        job.save('refused', { tools: [...refused.add(`${item.server}.${item.tool}`)] });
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

/** The briefing changes if the thread turns out to be gone, so the first message gets today's. */
function withPreface(checkpoint: Checkpoint, preface: string | undefined): Checkpoint {
  const messages = checkpoint.messages.map((message, index) => (index === 0 ? { ...message, preface } : message));
  return { ...checkpoint, messages };
}

function exchangeOf(job: string, { saved }: Ledger, { state, answer }: TaskOutcome): Exchange {
  const prompt = saved.messages.map(({ text }) => text).join('\n\n');
  return { job, at: new Date().toISOString(), mode: state, prompt: redact(prompt), answer: redact(answer ?? '') };
}

/** It names no `cwd`: with one, starting a writable thread marks the project as trusted in the user's config. */
function taskSetup(config: Config, isSandboxed: boolean): ThreadSetup {
  const denial = isSandboxed ? DENIED_INSTRUCTIONS : undefined;
  return {
    config: { web_search: 'live', ...markingConfig(config) },
    developerInstructions: paragraphs(config.developer_instructions ?? undefined, denial, REPLY_INSTRUCTIONS),
  };
}

function accessNotes({ sandbox }: OpenedThread): Phrase[] {
  if (sandbox.type === 'dangerFullAccess') return [];
  if (sandbox.type === 'readOnly') return [phrase('read_only')];
  return [phrase(sandbox.networkAccess ? 'no_commit' : 'no_network')];
}

function noteOn(code: 'denied_to_codex' | 'tool_refused', names: string[]): Phrase[] {
  return names.length === 0 ? [] : [phrase(code, firstFew(names.map(safeName), 5))];
}

function steeringNotes({ saved }: Ledger): Phrase[] {
  const later = saved.messages.slice(1);
  if (later.length === 0) return [];
  const taken = later.filter((message) => message.taken).length;
  return [phrase('steered', later.length, taken)];
}
