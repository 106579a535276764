import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { takeTicket, type Ticket } from '../../native-host/jobs/tickets.ts';
import { statePath } from '../../native-host/system/paths.ts';

const log = join(process.env.HOME!, 'log');
const holder = (queue: string, rounds: number) =>
  spawn(
    process.execPath,
    ['--import', 'tsx', join(import.meta.dirname, 'ticket-holder.ts'), queue, log, String(rounds)],
    { timeout: 100_000 },
  );

/** Starts waiting, and tells whether the turn came at once. */
async function queueUp(ticket: Ticket, options: object = {}) {
  let onWait = () => {};
  const waits = new Promise<boolean>((resolve) => (onWait = () => resolve(true)));
  const turn = ticket.turn({ ...options, onWait });
  return { waits: await Promise.race([waits, turn.then(() => false)]), turn };
}

test('processes that fight over a queue never hold it together, and leave little behind', async () => {
  const exits = await Promise.all([1, 2, 3, 4].map(() => once(holder('fight', 50), 'exit')));
  expect(exits.map(([status]) => status)).toEqual([0, 0, 0, 0]);
  expect(readFileSync(log, 'utf8')).toBe('()'.repeat(200));
  expect(readdirSync(statePath('queues'), { recursive: true }).length).toBeLessThan(8);
});

test('a holder that is killed frees the queue', async () => {
  const child = holder('killed', 0);
  await once(child.stdout, 'data');
  const ticket = await takeTicket(['killed']);
  const { waits, turn } = await queueUp(ticket);
  expect(waits).toBe(true);
  child.kill('SIGKILL');
  await turn;
  ticket.release();
});

test('a ticket runs exactly when fewer than `capacity` earlier ones are held', async () => {
  let queue = 0;
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(fc.boolean(), { maxLength: 6 }),
    async (capacity, kept) => {
      queue++;
      const tickets = [];
      for (let count = 0; count <= kept.length; count++) tickets.push(await takeTicket([queue]));
      const mine = tickets.pop()!;
      const later = await takeTicket([queue]);
      const held = tickets.filter((ticket, index) => kept[index] || ticket.release());

      const { waits, turn } = await queueUp(mine, { capacity });
      expect(waits).toBe(held.length >= capacity);
      while (held.length >= capacity) held.pop()!.release();
      await turn;
      for (const ticket of [...held, mine, later]) ticket.release();
    },
  );
  await fc.assert(property, { numRuns: 40 });
});

test('a waiter that gives up lets nobody past the holder', async () => {
  const [first, second, third] = [await takeTicket(['quit']), await takeTicket(['quit']), await takeTicket(['quit'])];
  const quit = new AbortController();
  const { turn } = await queueUp(second, { signal: quit.signal });
  quit.abort(new Error('quit'));
  await expect(turn).rejects.toThrow('quit');
  second.release();
  const last = await queueUp(third);
  expect(last.waits).toBe(true);
  first.release();
  await last.turn;
  third.release();
});
