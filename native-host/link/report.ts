// A lender's line to the browser's host, which shows its borrower's jobs in the popup and knows the state of every link.
import type { Board, Call, CallResult, LinkStatus } from '../../shared/popup-messages.ts';
import { chooseBrowser } from '../browser/browsers.ts';
import { awaitRegistration } from '../browser/registry.ts';
import type { Channel } from '../system/channel.ts';
import { connect } from '../system/sockets.ts';

const FOREVER_MS = 2 ** 31 - 1;

/** `key` starts the ids of the borrower's jobs. It and the board are there only while the link is up. */
export type LinkReport = { type: 'link'; status: LinkStatus; key?: string; board?: Board };
export type LenderToHost = LinkReport | CallResult;

async function connectToHost<In, Out>(): Promise<Channel<In, Out> | undefined> {
  const browser = await chooseBrowser().catch(() => undefined);
  return browser && connect(browser.address);
}

/** Gives the function that sends. Each new host gets the latest report. */
export function reportToHost(onCall: (call: Call) => void, signal: AbortSignal): (message: LenderToHost) => void {
  let host: Channel<Call, LenderToHost> | undefined;
  let latest: LinkReport | undefined;
  signal.addEventListener('abort', () => host?.close());

  async function follow(): Promise<void> {
    while (!signal.aborted) {
      host = await awaitRegistration(connectToHost<Call, LenderToHost>, FOREVER_MS, signal);
      if (signal.aborted) return host?.close();
      if (latest) host?.send(latest);
      for await (const call of host?.messages ?? []) onCall(call);
    }
  }

  void follow();
  return (message) => {
    if (message.type === 'link') latest = message;
    host?.send(message);
  };
}

/** Nothing, if no browser runs. */
export async function linkStatuses(): Promise<LinkStatus[] | undefined> {
  const host = await connectToHost<LinkStatus[], { type: 'links' }>();
  host?.send({ type: 'links' });
  const statuses = (await host?.messages.next())?.value;
  host?.close();
  return statuses ?? undefined;
}
