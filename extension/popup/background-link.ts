// The popup's port to the service worker, and through it to the host.
import browser, { type Runtime } from 'webextension-polyfill';
import type { ErrorInfo } from '../../shared/errors/index.ts';
import {
  type BackgroundToPopup,
  type Call,
  type Overview,
  POPUP_PORT,
  type PopupOperations,
} from '../../shared/popup-messages.ts';
import { t } from './i18n.ts';
import { redraw } from './screen.ts';

const RECONNECT_MS = 250;

export type OperationName = keyof PopupOperations;
export type Input<Name extends OperationName> = PopupOperations[Name][0];
export type Result<Name extends OperationName> = { value?: PopupOperations[Name][1]; error?: ErrorInfo };

const waiting = new Map<string, (result: { value?: unknown; error?: ErrorInfo }) => void>();
let port: Runtime.Port | undefined;

export let overview: Overview = { type: 'overview', host: { connected: false }, attention: [] };

/** Counts the hosts that have gone, so that what they said is asked again. */
export let hostsLost = 0;

export function connect(): void {
  port = browser.runtime.connect({ name: POPUP_PORT });
  port.onMessage.addListener((message) => receive(message as BackgroundToPopup));
  port.onDisconnect.addListener(() => {
    port = undefined;
    receive({ type: 'overview', host: { connected: false }, attention: [] });
    setTimeout(connect, RECONNECT_MS);
  });
}

export function call<Name extends OperationName>(
  operation: Name,
  input: Input<Name>,
  confirmed = false,
): Promise<Result<Name>> {
  if (!overview.host.connected) return Promise.resolve(hostLost());
  const id = crypto.randomUUID();
  port?.postMessage({ type: 'call', id, operation, input, confirmed } satisfies Call);
  return new Promise((resolve) => waiting.set(id, (result) => resolve(result as Result<Name>)));
}

function receive(message: BackgroundToPopup): void {
  if (message.type === 'result') {
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
    return;
  }
  overview = message;
  redraw();
  if (overview.host.connected) return;
  hostsLost++;
  for (const resolve of waiting.values()) resolve(hostLost());
  waiting.clear();
}

function hostLost(): { error: ErrorInfo } {
  return { error: { code: 'internal', message: t('hostLost') } };
}
