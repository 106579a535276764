import type { Writable } from 'node:stream';
import { describeError } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';
import { redact, redactTogether } from '../guard/redact.ts';
import { joinSafe, safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import { createCapture } from './capture.ts';
import { ERRORS_FOLLOW, excerptOf } from './excerpt.ts';
import { passThrough } from './pass-through.ts';
import { joinNotes, withoutWithheld } from '../guard/printed-files.ts';
import { readTreeAndWithheld, type Run, storeRun } from './runs.ts';
import { changedBetween, readTreeState, type TreeState } from '../context/git/tree-state.ts';

/** Runs a command and records it. A fault in recording it is only reported: the command and its status are what count. */
export async function observeRun(workspace: Workspace, words: string[], stdout: Writable): Promise<Run> {
  const before = readTreeState(workspace.root);
  await Promise.allSettled([before]);
  const [out, err] = [createCapture(), createCapture()];
  const start = performance.now();
  const exitCode = await passThrough(words, workspace.folder, [
    { to: stdout, watch: out.write },
    { to: process.stderr, watch: err.write },
  ]);
  const durationMs = Math.round(performance.now() - start);

  const ended = { source: 'observed', exitCode, durationMs } as const;
  try {
    // A command may print a secret of its own arguments or environment with no name beside it.
    const related = [
      words.map(quoted).join(' '),
      ...Object.entries(process.env).map(([name, value]) => `${name}=${value}`),
    ];
    const [command] = redactTogether(related) as [SafeText];
    const errors = err.read(related);
    const log = joinSafe([out.read(related), errors && safe`${ERRORS_FOLLOW}\n${errors}`].filter(Boolean), safe`\n`);
    return await record(workspace, { ...ended, command }, log, await before);
  } catch (error) {
    process.stderr.write(`dualbrain: the run was not recorded: ${describeError(error).message}\n`);
    // Redaction itself may be what failed.
    return { ...ended, command: safe``, output: safe``, changedMeanwhile: [] };
  }
}

type ClaimedRun = { command: string; exitCode: number; output?: string; durationMs?: number };

/** Records what an agent says it ran, against the tree as it is now. */
export function claimRun(workspace: Workspace, { output = '', ...claim }: ClaimedRun): Promise<Run> {
  const capture = createCapture();
  capture.write(Buffer.from(output));
  const run = { ...claim, source: 'claimed', command: redact(claim.command) } as const;
  return record(workspace, run, capture.read([claim.command]));
}

/** Completes the run with what the workspace's files say, and stores it. */
async function record(
  workspace: Workspace,
  ended: Omit<Run, 'output' | 'changedMeanwhile'>,
  printed: SafeText,
  before?: TreeState,
): Promise<Run> {
  const { root } = workspace;
  const [after, withheld] = await readTreeAndWithheld(root);
  const log = joinNotes(withoutWithheld(printed, withheld));
  const changedMeanwhile = before ? await changedBetween(root, before, after) : [];
  const run: Run = { ...ended, output: excerptOf(log), changedMeanwhile };
  storeRun(workspace, run, log, after);
  return run;
}

/** As a person would type it. */
function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word);
}
