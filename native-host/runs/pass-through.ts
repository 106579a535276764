import { type ChildProcess, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants as files, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import { Failure, systemCode } from '../../shared/errors/index.ts';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

/** How long output may go on after the command has exited. A server that it left running would never close it. */
const LINGER_MS = 1000;

/** Where one of a command's output streams goes, and who reads along. */
type Tap = { to: Writable; watch: (chunk: Buffer) => void };

/** Runs a command as if nothing stood between it and the caller, and gives its exit status as a shell would. */
export async function passThrough([program = '', ...args]: string[], cwd: string, taps: [Tap, Tap]): Promise<number> {
  const pipes = process.platform === 'linux' ? openPipes() : undefined;
  const child = spawn(program, args, {
    cwd,
    stdio: ['inherit', pipes?.[0]?.writer ?? 'pipe', pipes?.[1]?.writer ?? 'pipe'],
  });
  for (const { writer } of pipes ?? []) closeSync(writer);
  const outputs = pipes?.map(({ reader }) => reader) ?? ([child.stdout, child.stderr] as Readable[]);
  const closed = Promise.all(outputs.map((output, index) => copy(output, taps[index] as Tap, child)));
  const stopForwarding = forwardSignals(child);
  try {
    const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    for (const output of outputs) output.resume();
    // On a busy machine the timer can be due before what was already written has been read.
    await Promise.race([closed, sleep(LINGER_MS, undefined, { ref: false }).then(() => nextTurn())]);
    return status ?? 128 + constants.signals[signal];
  } catch (error) {
    throw new Failure('cannot_run', `${JSON.stringify(program)} could not be started (${systemCode(error)}).`);
  } finally {
    stopForwarding();
    for (const output of outputs) output.destroy();
  }
}

/** Node's own pipes are sockets, on which `> /dev/stderr` fails in Linux. The command would fail because of us. */
function openPipes(): { reader: Readable; writer: number }[] | undefined {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'dualbrain-'));
    const paths = [join(folder, 'out'), join(folder, 'err')];
    execFileSync('mkfifo', paths, { stdio: 'ignore' });
    return paths.map((path) => ({
      reader: new Socket({ fd: openSync(path, files.O_RDONLY | files.O_NONBLOCK), writable: false }),
      writer: openSync(path, files.O_WRONLY),
    }));
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

function copy(output: Readable, { to, watch }: Tap, child: ChildProcess): Promise<void> {
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  output.on('data', (chunk: Buffer) => {
    watch(chunk);
    if (!to.write(chunk) && isRunning()) output.pause();
  });
  // When our reader has gone, as `head` does, the command finds its own pipe broken.
  to.on('drain', () => output.resume()).on('error', () => output.destroy());
  return new Promise((resolve) => output.on('close', resolve));
}

function forwardSignals(child: ChildProcess): () => void {
  // A terminal sends these two to the command itself, and many take a second one as "quit without cleaning up".
  const cameFromTerminal = (signal: string): boolean => isatty(0) && ['SIGINT', 'SIGQUIT'].includes(signal);
  const forward = (signal: NodeJS.Signals): void => {
    if (!cameFromTerminal(signal)) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  return () => SIGNALS.forEach((signal) => process.off(signal, forward));
}
