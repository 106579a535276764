import type { TabStart, TabsToWorker, WorkerToTabs } from '../../shared/tab-messages.ts';
import type { Channel } from '../system/channel.ts';
import { connect } from '../system/sockets.ts';
import { awaitBrowser } from './browsers.ts';

/** Enough for a host, the extension or the whole browser to start again. */
const RECONNECT_MS = 15_000;

export type LeaseEvent = TabsToWorker | { type: 'lost'; reason: 'browser' };

/** A worker's hold on one tab, which it takes again through each new host. */
export class Lease {
  readonly #ended = new AbortController();
  #channel?: Channel<TabsToWorker, WorkerToTabs>;
  #keepMs?: number;

  constructor(profile: string, key: string, start: TabStart | undefined, listener: (event: LeaseEvent) => void) {
    const lose = (): void => listener({ type: 'lost', reason: 'browser' });
    this.#hold(profile, key, start, listener).then(lose, lose);
  }

  /** Dropped while there is no host. */
  send(message: WorkerToTabs): void {
    if (message.type === 'keep') this.#keepMs = message.ms;
    this.#channel?.send(message);
  }

  end(): void {
    this.#ended.abort();
    this.#channel?.close();
  }

  async #hold(
    profile: string,
    key: string,
    start: TabStart | undefined,
    listener: (event: LeaseEvent) => void,
  ): Promise<void> {
    const { signal } = this.#ended;
    while (!signal.aborted) {
      const browser = await awaitBrowser(profile, RECONNECT_MS, signal);
      if (!browser) return;
      const channel = (this.#channel = await connect(browser.address));
      if (signal.aborted) return channel?.close();
      channel?.send({ type: 'lease', key, start });
      if (this.#keepMs) channel?.send({ type: 'keep', ms: this.#keepMs });
      for await (const event of channel?.messages ?? []) {
        // From now on, a tab that is gone must be reported, not replaced.
        if (event.type === 'attached') start = undefined;
        listener(event);
      }
      listener({ type: 'detached' });
    }
  }
}
