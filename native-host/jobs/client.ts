// A caller's side of a job: start its worker, wait for it, send it commands.
import { Failure } from '../../shared/errors/index.ts';
import { isLive } from '../../shared/job.ts';
import type { Channel } from '../system/channel.ts';
import { statePath } from '../system/paths.ts';
import { connect } from '../system/sockets.ts';
import type { JobCommand, FromWorker, Order, Progress, ToWorker } from './orders.ts';
import { type JobRecord, readJob } from './store.ts';
import { takeWorker } from './worker-process.ts';

/** Hands the order to a new worker. Gives the job's id. */
export async function startWorker(order: Order, signal?: AbortSignal, channel = takeWorker()): Promise<string> {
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
