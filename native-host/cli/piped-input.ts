// Standard input is read only where an argument says `-`. Anything piped in without one would be dropped in silence.
import { fstatSync } from 'node:fs';
import { Failure } from '../../shared/errors/index.ts';
import type { Operation } from '../operations/operation.ts';

export function checkPipedInput({ cli }: Operation, input: Record<string, unknown>): void {
  const readers = cli?.stdin ?? [];
  const [first, second] = readers.filter((name) => [input[name]].flat().includes('-'));
  if (second)
    throw new Failure('usage', `Both ${first} and ${second} are "-".`, 'Only one can come from standard input.');
  if (!first && readers.includes('file'))
    onInput(() => process.stderr.write('dualbrain: standard input is not sent. To attach it, add `--file -`.\n'));
}

/** A pipe is not read, as a shell's loop may be reading it too. Programs give each child a socket, mostly an empty one. */
function onInput(callback: () => void): void {
  const stats = fstatSync(0);
  if (stats.isFIFO() || (stats.isFile() && stats.size > 0)) callback();
  if (!stats.isSocket()) return;
  process.stdin.on('error', () => {}).once('data', () => (process.stdin.destroy(), callback()));
  // What is there already arrives at once. The command does not wait for more.
  setTimeout(() => setImmediate(() => process.stdin.unref()));
}
