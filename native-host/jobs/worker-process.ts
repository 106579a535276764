// Starts workers. It imports little, so that a command can start one before it loads anything else.
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFile, closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { type Channel, openChannel } from '../system/channel.ts';
import { workingNode } from '../system/node.ts';
import { privateFolder, programPath, statePath } from '../system/paths.ts';
import type { Admission, Order } from './orders.ts';

export type WorkerChannel = Channel<Admission, Order>;
export type WorkerPlace = { cwd?: string; env?: NodeJS.ProcessEnv };

/** Starts a worker, which outlives this process and its process group, and waits for its order. */
export function spawnWorker(place: WorkerPlace = {}, node = workingNode()): WorkerChannel {
  const logPath = join(privateFolder(statePath('logs')), `${randomBytes(8).toString('hex')}.log`);
  const log = openSync(logPath, 'a', 0o600);
  const worker = spawn(node, [programPath(), 'worker'], {
    cwd: place.cwd,
    env: { ...(place.env ?? process.env), DUALBRAIN_WORKER_LOG: logPath },
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', log],
  }) as ChildProcessByStdio<Writable, Readable, null>;
  closeSync(log);
  worker.on('error', (error) => {
    appendFile(logPath, `${error.message}\n`, () => worker.stdout.destroy());
  });
  worker.unref();
  return openChannel(worker.stdout, worker.stdin);
}

let early: WorkerChannel | undefined;

/** Lets a worker start up while `command` gets as far as its order. A worker that gets none ends by itself. */
export async function withEarlyWorker(command: () => Promise<void>): Promise<void> {
  try {
    // This Node has only just started, so it needs no check.
    early = spawnWorker({}, process.execPath);
  } catch {
    // The command meets the same fault when it needs a worker, and reports it.
  }
  await command().finally(() => early?.close());
}

export function takeWorker(): WorkerChannel {
  const worker = early ?? spawnWorker();
  early = undefined;
  return worker;
}
