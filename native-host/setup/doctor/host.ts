import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { Failure } from '../../../shared/errors/index.ts';
import { VERSION } from '../../../shared/identity.ts';
import type { ExtensionToHost, HostToExtension } from '../../../shared/native-messages.ts';
import { openChannel } from '../../system/channel.ts';
import { timeoutSignal } from '../../system/timer.ts';
import { EXTENSION_ORIGIN } from '../browsers.ts';
import { launcherPath } from '../launchers.ts';
import type { Machine } from '../machine.ts';
import type { Observation } from './check.ts';

const ANSWER_MS = 20_000;
const EXIT_MS = 2000;

/** Starts the launcher as a browser does, and exchanges one frame with the host. No browser is registered by it. */
export async function checkHost(machine: Machine): Promise<Observation> {
  const launcher = launcherPath(machine, 'host');
  // This is the PATH that macOS gives a program which was not started from a terminal.
  const env =
    machine.platform === 'win32' ? machine.env : { HOME: machine.home, PATH: '/usr/bin:/bin:/usr/sbin:/sbin' };
  const child = spawn(launcher, [EXTENSION_ORIGIN], { cwd: dirname(launcher), env }) as ChildProcessWithoutNullStreams;
  await once(child, 'spawn').catch((error: Error) => {
    throw new Failure('host_broken', `${launcher} cannot be started: ${error.message}.`);
  });
  const complaint = text(child.stderr).catch(() => '');
  const host = openChannel<HostToExtension, ExtensionToHost>(child.stdout, child.stdin);
  host.send({ type: 'ping' });
  const reply = (await within(ANSWER_MS, host.messages.next()))?.value;
  host.close();
  const said = await within(EXIT_MS, complaint);
  child.kill();
  child.stderr.destroy();

  if (reply?.type !== 'welcome') throw new Failure('host_broken', `${launcher} ${silence(said)}`);
  if (reply.version === VERSION) return 'Answers when started as a browser starts it';
  throw new Failure('version_mismatch', `This dualbrain is ${VERSION}, but the launcher starts ${reply.version}.`);
}

function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return Promise.race([promise, once(timeoutSignal(ms), 'abort').then(() => undefined)]);
}

function silence(complaint = ''): string {
  // Node prints a stack around the line that matters.
  const line = /^\w*Error.*/m.exec(complaint)?.[0] ?? complaint.trim().split('\n')[0];
  return line ? `gave no answer, and said: ${line.slice(0, 300)}` : 'gave no answer, or printed other text before it.';
}
