// Between a worker and the service worker. One socket connection leases one tab.
import type { PageToWorker, WorkerToPage } from './page-messages.ts';

/** Where a new tab goes: behind the person's own, or in an unfocused window, where the page can paint. */
export type TabStart = { url: string; ownWindow: boolean };

export type WorkerToTabs =
  /** Leases the tab known by `key`. If there is none, `start` opens one. */
  | { type: 'lease'; key: string; start?: TabStart }
  /** How long the tab is kept for a `resume` if the worker leaves without closing it. */
  | { type: 'keep'; ms: number }
  /** Moves the tab to an unfocused window of its own. */
  | { type: 'show' }
  | { type: 'reload' }
  | { type: 'close' }
  /** Leaves the tab to the person for good. */
  | { type: 'disown' }
  | { type: 'page'; message: WorkerToPage };

/** `redirected`: chatgpt.com sent the tab to another site before any page ran. */
export type TabLoss = 'closed' | 'navigated' | 'redirected' | 'unreachable';

export type TabsToWorker =
  /** A content script is ready for orders. It knows nothing of earlier ones. */
  | { type: 'attached' }
  | { type: 'detached' }
  | { type: 'lost'; reason: TabLoss }
  | { type: 'page'; message: PageToWorker };

/** All that the host's socket accepts. The host itself acts on `warm`, and on `restart` if its files have been replaced. */
export type WorkerToHost = WorkerToTabs | { type: 'warm'; chatUrl?: string } | { type: 'restart' };
