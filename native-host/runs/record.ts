import type { Writable } from 'node:stream';
import { describeError } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';
import { redact, redactTogether } from '../guard/redact.ts';
import { joinSafe, safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import { createLogExcerpt } from './log-excerpt.ts';
import { passThrough } from './pass-through.ts';
import { withoutWithheld } from './printed-files.ts';
import { readTreeAndWithheld, type Run, storeRun } from './runs.ts';
import { changedBetween, readTreeState, type TreeState } from '../context/git/tree-state.ts';

/** Runs a command and records it. A fault in recording it is only reported: the command and its status are what count. */
export async function observeRun(workspace: Workspace, words: string[], stdout: Writable): Promise<Run> {
  const before = readTreeState(workspace.root);
  await Promise.allSettled([before]);
  const [out, err] = [createLogExcerpt(), createLogExcerpt()];
  const start = performance.now();
  const exitCode = await passThrough(words, workspace.folder, [
    { to: stdout, watch: out.write },
    { to: process.stderr, watch: err.write },
  ]);
  const durationMs = Math.round(performance.now() - start);

  // A command may print a secret of its own arguments or environment with no name beside it.
  const related = [
    words.map(quoted).join(' '),
    ...Object.entries(process.env).map(([name, value]) => `${name}=${value}`),
  ];
  const [command] = redactTogether(related) as [SafeText];
  // The streams are kept apart, since a write to one could land in the middle of a secret on the other.
  const errors = err.read(related);
  const streams = [out.read(related), errors && safe`[standard error]\n${errors}`].filter(Boolean);
  const run: Run = {
    source: 'observed',
    command,
    exitCode,
    durationMs,
    output: joinSafe(streams, safe`\n`),
    changedMeanwhile: [],
  };
  try {
    await record(workspace, run, await before);
  } catch (error) {
    process.stderr.write(`dualbrain: the run was not recorded: ${describeError(error).message}\n`);
  }
  return run;
}

export type Claim = { command: string; exitCode: number; output?: string; durationMs?: number };

/** Records what an agent says it ran, against the tree as it is now. */
export async function claimRun(workspace: Workspace, { output = '', ...claim }: Claim): Promise<Run> {
  const log = createLogExcerpt();
  log.write(Buffer.from(output));
  const command = redact(claim.command);
  const run: Run = { ...claim, source: 'claimed', command, output: log.read([claim.command]), changedMeanwhile: [] };
  await record(workspace, run);
  return run;
}

/** Completes the run with what the workspace's files say, and stores it. */
async function record(workspace: Workspace, run: Run, before?: TreeState): Promise<void> {
  const { root } = workspace;
  const [after, withheld] = await readTreeAndWithheld(root);
  run.output = withoutWithheld(run.output, withheld);
  if (before) run.changedMeanwhile = await changedBetween(root, before, after);
  storeRun(workspace, run, after);
}

/** As a person would type it. */
function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word);
}
