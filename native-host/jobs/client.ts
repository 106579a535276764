// A caller's side of a job: start its worker, wait for it, send it commands.
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { Failure } from '../../shared/errors/index.ts';
import { isLive } from '../../shared/job.ts';
import { type Channel, openChannel } from '../system/channel.ts';
import { privateFolder, programPath, statePath } from '../system/paths.ts';
import { connect } from '../system/sockets.ts';
import type { Admission, JobCommand, FromWorker, Order, Progress, ToWorker } from './orders.ts';
import { type JobRecord, readJob } from './store.ts';

export type WorkerChannel = Channel<Admission, Order>;
export type WorkerPlace = { cwd?: string; env?: NodeJS.ProcessEnv };

/** Starts a worker, which outlives this process and its process group, and waits for its order. */
export function spawnWorker(place: WorkerPlace = {}): WorkerChannel {
  const logPath = join(privateFolder(statePath('logs')), `${randomBytes(8).toString('hex')}.log`);
  const log = openSync(logPath, 'a', 0o600);
  const worker = spawn(process.execPath, [programPath(), 'worker'], {
    cwd: place.cwd,
    env: { ...(place.env ?? process.env), DUALBRAIN_WORKER_LOG: logPath },
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', log],
  }) as ChildProcessByStdio<Writable, Readable, null>;
  closeSync(log);
  worker.on('error', () => worker.stdout.destroy()).unref();
  return openChannel(worker.stdout, worker.stdin);
}

/** Hands the order to a new worker. Gives the job's id. */
export async function startWorker(order: Order, signal?: AbortSignal, channel = spawnWorker()): Promise<string> {
  channel.send(order);
  for await (const admission of until(channel, signal)) {
    if ('error' in admission) throw Failure.from(admission.error);
    return admission.id;
  }
  throw signal?.aborted
    ? new Failure('still_starting')
    : new Failure('internal', `The worker ended before it took the job. Its log is in ${statePath('logs')}.`);
}

export type WaitOptions = { signal?: AbortSignal; onProgress?: (progress: Progress) => void };

/** Waits until the job has ended or the signal aborts, and gives the job as it is then. */
export async function waitForJob(id: string, { signal, onProgress }: WaitOptions = {}): Promise<JobRecord> {
  for (;;) {
    const record = await readJob(id);
    if (!isLive(record.state) || signal?.aborted) return record;
    const channel = await connect<FromWorker, ToWorker>(record.socket);
    if (!channel) continue;
    channel.send({ type: 'watch' });
    for await (const message of until(channel, signal)) if (message.type === 'progress') onProgress?.(message);
  }
}

/** Whether the job's worker accepted the command. One that has ended accepts none. */
export async function sendCommand(record: JobRecord, command: JobCommand): Promise<boolean> {
  const channel = await connect<FromWorker, ToWorker>(record.socket);
  if (!channel) return false;
  channel.send(command);
  for await (const message of until(channel)) if (message.type === 'reply') return message.accepted;
  return false;
}

/** The channel's messages, until it ends or the signal aborts. Leaving the loop closes it. */
async function* until<In, Out>(channel: Channel<In, Out>, signal?: AbortSignal): AsyncGenerator<In> {
  const close = (): void => channel.close();
  signal?.addEventListener('abort', close);
  try {
    if (!signal?.aborted) yield* channel.messages;
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
