// Codex as the one who does the work.
import { Failure } from '../../shared/errors/index.ts';
import { english } from '../../shared/phrases.ts';
import { paragraphs } from '../../shared/text.ts';
import { redact } from '../guard/redact.ts';
import type { Outcome, RunningJob } from '../jobs/runner.ts';
import { type Exchange, recallTopic, rememberTopic } from '../jobs/topics.ts';
import { DENIED_INSTRUCTIONS, deniedPaths } from '../models/codex/denied-paths.ts';
import { CodexExchange } from '../models/codex/exchange.ts';
import { markingConfig } from '../models/codex/job-mark.ts';
import { type Checkpoint, checkpointName, Ledger, newMessage } from '../models/codex/ledger.ts';
import type { Sandbox } from '../models/codex/permissions.ts';
import type { Config } from '../models/codex/protocol.ts';
import { watchReads } from '../models/codex/reads.ts';
import type { ThreadRef, ThreadSetup } from '../models/codex/thread.ts';
import type { Briefing, CodexTopic } from './briefing.ts';
import { trackChanges } from './changed-files.ts';
import { taskNotes } from './task-notes.ts';
import { readReply, REPLY_INSTRUCTIONS, REPLY_SCHEMA, type TaskOutcome } from './task-reply.ts';

export type CodexTask = { prompt: string; sandbox: Sandbox; model?: string; effort?: string };

export async function executeTask(
  { prompt, ...choices }: CodexTask,
  briefing: Briefing,
  job: RunningJob,
): Promise<Outcome> {
  const { id, workspace } = job.record;
  const topic = recallTopic<CodexTopic>(job.record) ?? { exchanges: [] };
  const begun = job.load<Checkpoint>(checkpointName(prompt));
  const ledger = openLedger(job, prompt, briefing, begun);
  const isSandboxed = choices.sandbox !== 'full-access';
  const denied = isSandboxed ? await deniedPaths(workspace) : { paths: [], names: [] };
  const reads = watchReads(workspace, denied.paths);
  const notes = taskNotes(job, ledger, denied.names);
  const changes = await trackChanges(job);
  const givenWithBriefing = [...new Set([...(topic.given ?? []), ...briefing.ids])];
  const wasGuarded = startsGuarded(topic, briefing);
  const remember = (change: Partial<CodexTopic>): void => rememberTopic(job.record, Object.assign(topic, change));

  function rememberThread(thread: ThreadRef): void {
    const given = ledger.saved.messages[0]?.taken ? givenWithBriefing : topic.given;
    // Until this task has been seen to its end, nothing vouches for what Codex has read in the thread.
    remember({ thread, lastJob: id, given, guarded: false });
  }

  const exchange = new CodexExchange(job, ledger, {
    ...choices,
    folder: workspace,
    configFolder: workspace,
    title: english(job.record.title),
    denied: denied.paths,
    outputSchema: REPLY_SCHEMA,
    thread: topic.thread,
    overtaken: job.resumed && topic.lastJob !== id,
    setUp: (config) => taskSetup(config, isSandboxed),
    onOpened: (opened) => notes.onOpened(opened),
    onThread: rememberThread,
    onItem(item) {
      for (const watcher of [changes, reads, notes]) watcher.see(item);
    },
  });
  job.on('steer', ({ text }) => {
    const accepted = exchange.steer(text);
    if (accepted) job.update({ stage: 'codex_steered' });
    return accepted;
  });

  const reply = await exchange.run().finally(async () => notes.update(await changes.settle()));
  const outcome = readReply(reply);
  // What Codex read under an earlier worker was not watched.
  const guarded = isSandboxed && !begun && wasGuarded && (await reads.keptToGuard());
  const others = topic.exchanges.filter((earlier) => earlier.job !== id);
  const exchanges = [...others, { ...exchangeOf(id, ledger, outcome), guarded }];
  remember({ exchanges, guarded, given: givenWithBriefing });
  return { ...outcome, notes: [...outcome.notes, ...job.record.notes] };
}

/** Codex can repeat what its thread has read before, and what its briefing tells it. */
function startsGuarded({ guarded, thread }: CodexTopic, briefing: Briefing): boolean {
  return (guarded ?? thread === undefined) && !briefing.unguarded;
}

function openLedger(job: RunningJob, prompt: string, briefing: Briefing, begun: Checkpoint | undefined): Ledger {
  if (!begun && job.record.messages > 0) throw new Failure('damaged_journal');
  const [first = newMessage(prompt), ...later] = begun?.messages ?? [];
  // The briefing changes if the thread turns out to be gone, so the first message gets today's.
  const messages = [{ ...first, preface: briefing.text }, ...later];
  return new Ledger({ ...begun, messages }, (checkpoint) => {
    job.save(checkpointName(prompt), checkpoint);
    job.update({ messages: checkpoint.messages.filter(({ taken }) => taken).length });
  });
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
