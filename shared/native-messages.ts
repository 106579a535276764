// Between the host and the service worker, over Chrome's native messaging. docs/protocol.md describes the exchange.
import type { HostToPopup, PopupToHost } from './popup-messages.ts';
import type { TabStart, TabsToWorker, WorkerToTabs } from './tab-messages.ts';

/** `client` numbers a worker's connection to the host. */
export type ExtensionToHost =
  | { type: 'hello'; version: string; protocol: string; profile: string }
  /** From `doctor`, playing the browser. It gets a `welcome`, and registers nothing. */
  | { type: 'ping' }
  | { type: 'tabs'; client: number; message: TabsToWorker }
  | { type: 'popup'; message: PopupToHost };

export type HostToExtension =
  | { type: 'welcome'; version: string; protocol: string }
  | { type: 'tabs'; client: number; message: WorkerToTabs }
  | { type: 'left'; client: number }
  | { type: 'warm'; start: TabStart }
  | { type: 'popup'; message: HostToPopup };
