// The notes on a task's result: what Codex could not do, and which later messages it got.
import { phrase, type Phrase, type Wording } from '../../shared/phrases.ts';
import { firstFew } from '../../shared/text.ts';
import { safeName } from '../guard/text.ts';
import type { RunningJob } from '../jobs/runner.ts';
import type { Ledger } from '../models/codex/ledger.ts';
import { isRefusedCall, type Item, type OpenedThread } from '../models/codex/protocol.ts';

type TaskNotes = {
  onOpened(opened: OpenedThread): void;
  see(item: Item): void;
  /** `settled`: the job's list of changed files is final. */
  update(settled: boolean): void;
};

/** What it learns is saved with the job, so a resumed job has the notes of its earlier worker too. */
export function taskNotes(job: RunningJob, ledger: Ledger, deniedNames: string[]): TaskNotes {
  const refusedTools = new Set(job.load<{ tools: string[] }>('refused')?.tools);

  function update(settled: boolean): void {
    const notes = [
      ...steeringNotes(ledger),
      ...(job.load<{ notes: Wording[] }>('access')?.notes ?? []),
      ...noteOn('denied_to_codex', deniedNames),
      ...noteOn('tool_refused', [...refusedTools]),
    ];
    if (!settled) notes.push(phrase('files_unsettled'));
    job.update({ notes });
  }

  return {
    update,
    onOpened(opened) {
      job.save('access', { notes: accessNotes(opened) });
      update(false);
    },
    see(item) {
      if (item.type !== 'mcpToolCall' || !isRefusedCall(item)) return;
      refusedTools.add(`${item.server}.${item.tool}`);
      job.save('refused', { tools: [...refusedTools] });
    },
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
