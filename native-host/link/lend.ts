// Keeps one link up: starts its command, serves the borrower, and starts the command again when the link drops.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, type ErrorInfo, Failure } from '../../shared/errors/index.ts';
import type { Board, LinkStatus } from '../../shared/popup-messages.ts';
import { LINK_PREFIX } from '../browser/links.ts';
import { takeTicket } from '../jobs/tickets.ts';
import { digest } from '../system/digest.ts';
import { timeoutSignal } from '../system/timer.ts';
import { type Connection, connectLink, type LinkCommand } from './connect.ts';
import { type FarBoard, openFarBoard } from './far-board.ts';
import { Lender, type LenderClient } from './lender.ts';
import { reportToHost } from './report.ts';
import { fromBorrower, ownSecret } from './wire.ts';

const RETRY_MS = { first: 250, longest: 60_000 };
/** A link that lasts this long has worked, so the next retry comes at once. */
const STEADY_MS = 1000;

export type Lending = LinkCommand & {
  /** A link that is not saved gives up if it never came up. No link is tried again after a refused login. */
  saved?: { name: string; savedAt: number };
  onStatus?: (status: LinkStatus) => void;
};

/** Returns once `signal` has aborted. */
export async function lend(lending: Lending, signal: AbortSignal): Promise<void> {
  const { saved, onStatus } = lending;
  const ended = new AbortController();
  const lenders = new Map<string, Lender>();
  let status: LinkStatus = { name: '', ...saved, up: false };
  let board: FarBoard | undefined;
  const toHost = reportToHost((call) => board?.call(call), ended.signal);

  function setStatus(change: Pick<LinkStatus, 'up' | 'error'>): void {
    status = { ...status, error: undefined, ...change };
    toHost({ type: 'link', status });
    onStatus?.(status);
  }

  async function lenderFor({ borrower }: Connection): Promise<Lender> {
    const known = lenders.get(borrower);
    if (known) return known;
    // It is held until this process ends.
    const ticket = await takeTicket(['lender', borrower]);
    await ticket.turn({ signal: AbortSignal.any([signal, timeoutSignal(STEADY_MS)]) }).catch(() => {
      ticket.release();
      throw new Failure('link_exists');
    });
    const lender = new Lender(borrower);
    lenders.set(borrower, lender);
    return lender;
  }

  async function serve(connection: Connection): Promise<void> {
    const { channel, borrower, hostname } = connection;
    const lender = await lenderFor(connection);
    const clients = new Map<number, LenderClient>();
    const key = borrower.slice(0, 12);
    status.name = saved?.name ?? hostname.replaceAll(/[^\w.-]/g, '').slice(0, 40);
    board = openFarBoard(key, status.name, {
      toBorrower: (message) => channel.send({ type: 'popup', message }),
      onResult: toHost,
      onBoard(content: Board) {
        // The first board shows that the borrower's jobs can find the link.
        if (!status.up) setStatus({ up: true });
        toHost({ type: 'link', status, key, board: content });
      },
    });
    channel.send({ type: 'welcome', id: LINK_PREFIX + digest(ownSecret(), borrower).slice(0, 8) });

    function clientFor(id: number): LenderClient {
      const client = clients.get(id) ?? lender.connect((event) => channel.send({ type: 'event', client: id, event }));
      clients.set(id, client);
      return client;
    }

    for await (const frame of channel.messages) {
      const message = fromBorrower.safeParse(frame).data;
      if (message?.type === 'popup') board.receive(message.message);
      if (message?.type === 'request') clientFor(message.client).receive(message.request);
      if (message?.type === 'left') {
        clients.get(message.client)?.leave();
        clients.delete(message.client);
      }
    }
    for (const client of clients.values()) client.leave();
  }

  /** Gives the reason why the link is down. */
  async function connectOnce(): Promise<ErrorInfo> {
    const connection = await connectLink(lending, signal);
    const refusal = await serve(connection).catch((error: unknown) => error);
    const drop = await connection.end();
    return describeError(refusal ?? drop);
  }

  try {
    for (let wait = RETRY_MS.first; ; wait = Math.min(2 * wait, RETRY_MS.longest)) {
      const started = performance.now();
      const error = await connectOnce().catch(describeError);
      if (signal.aborted) return;
      const isRefused = error.code === 'link_login_refused';
      if (!saved && (isRefused || lenders.size === 0)) throw Failure.from(error);
      if (status.up && performance.now() - started > STEADY_MS) wait = RETRY_MS.first;
      setStatus({ up: false, error });
      // The host would start a saved link again if it ended, so it stays, with its error.
      await (isRefused ? once(signal, 'abort') : sleep(wait, undefined, { signal }).catch(() => {}));
      if (signal.aborted) return;
    }
  } finally {
    ended.abort();
    await Promise.all([...lenders.values()].map((lender) => lender.stop()));
    // A chat that was left with its message out would hold this process open.
    if (lenders.size > 0) setTimeout(() => process.exit(), 100);
  }
}
