// The one ordering mechanism. A ticket is a numbered file in a queue's folder that names a socket. Its holder keeps
// that socket open, so the ticket ends when it is released or its process dies, and waiters hear of either at once.
import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../system/digest.ts';
import { createExclusively, ifPresent, listFolder, readText, removePath } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { connect, listen, type SocketListener, removeDeadSocket } from '../system/sockets.ts';

/** Any values that together name a queue, such as `['topic', root, kind, topic]`. */
export type QueueName = readonly unknown[];

export type Ticket = {
  /** Resolves once fewer than `capacity` earlier tickets are held. `onWait` is called if that is not so at once. */
  turn(options?: { capacity?: number; signal?: AbortSignal; onWait?: () => void }): Promise<void>;
  release(): void;
};

export async function takeTicket(queue: QueueName): Promise<Ticket> {
  const folder = statePath('queues', digest(...queue).slice(0, 32));
  const { number, listener } = await claimNumber(folder);

  return {
    async turn({ capacity = 1, signal, onWait } = {}) {
      const earlier = numbersIn(folder).filter((other) => other < number);
      const holders = await Promise.all(earlier.map((other) => reachHolder(join(folder, String(other)))));
      const held = new Set(holders.filter((holder) => holder !== undefined));
      const stop = (): void => held.forEach((holder) => holder.close());
      signal?.addEventListener('abort', stop);
      try {
        if (held.size >= capacity) onWait?.();
        while (held.size >= capacity && !signal?.aborted) {
          held.delete(await Promise.race([...held].map((holder) => holder.ended.then(() => holder))));
        }
        signal?.throwIfAborted();
      } finally {
        signal?.removeEventListener('abort', stop);
        stop();
      }
    },
    release: () => listener.close(),
  };
}

/** Runs `work` while no other process runs work on the same queue. */
export async function exclusively<T>(queue: QueueName, work: () => Promise<T> | T, signal?: AbortSignal): Promise<T> {
  const ticket = await takeTicket(queue);
  try {
    await ticket.turn({ signal });
    return await work();
  } finally {
    ticket.release();
  }
}

/** Deletes a queue whose tickets have all ended. Its numbers then start again, so only one process may do this at a time. */
export async function removeIdleQueue(folder: string): Promise<void> {
  for (const number of numbersIn(folder)) (await reachHolder(join(folder, String(number))))?.close();
  try {
    rmdirSync(folder);
  } catch {
    // It is in use.
  }
}

function numbersIn(folder: string): number[] {
  return listFolder(folder).map(Number).filter(Number.isInteger);
}

async function claimNumber(folder: string): Promise<{ number: number; listener: SocketListener }> {
  const highest = (): number => Math.max(0, ...numbersIn(folder));
  for (;;) {
    const listener = await listen<never, never>((channel) => void channel.messages.next());
    let isHeld = false;
    try {
      const number = highest() + 1;
      // Ended tickets are deleted, though never the highest. A process that stalled since listing could so claim a freed
      // number and jump the queue; it knows by finding a higher one.
      // `prune` may also take the folder away.
      const claimed = ifPresent(() => createExclusively(join(folder, String(number)), listener.address));
      isHeld = claimed === true && highest() === number;
      if (isHeld) return { number, listener };
    } finally {
      // That ticket ends like any other, since a later one may already be waiting for it. After a fault, an open socket
      // would also keep the process from ending.
      if (!isHeld) listener.close();
    }
  }
}

type Holder = { ended: Promise<unknown>; close(): void };

async function reachHolder(path: string): Promise<Holder | undefined> {
  const address = readText(path);
  const channel = address ? await connect<never, never>(address) : undefined;
  if (channel) return { ended: channel.messages.next(), close: () => channel.close() };
  removePath(path);
  if (address) removeDeadSocket(address);
  return undefined;
}
