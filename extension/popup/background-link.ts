// The popup's port to the service worker, and through it to the host.
import { signal } from '@preact/signals';
import browser, { type Runtime } from 'webextension-polyfill';
import type { ErrorInfo } from '../../shared/errors/index.ts';
import {
  type BackgroundToPopup,
  type Call,
  type Overview,
  POPUP_PORT,
  type PopupOperations,
  type PopupToHost,
} from '../../shared/popup-messages.ts';
import { t } from './i18n.ts';

const RECONNECT_MS = 250;

export type OperationName = keyof PopupOperations;
export type InputOf<Name extends OperationName> = PopupOperations[Name][0];
export type ResultOf<Name extends OperationName> = { value?: PopupOperations[Name][1]; error?: ErrorInfo };

const waiting = new Map<string, (result: { value?: unknown; error?: ErrorInfo }) => void>();
let port: Runtime.Port | undefined;

/** Missing until the service worker has answered. */
export const overview = signal<Overview>();

export function connect(): void {
  port = browser.runtime.connect({ name: POPUP_PORT });
  port.onMessage.addListener((message) => receive(message as BackgroundToPopup));
  port.onDisconnect.addListener(() => {
    port = undefined;
    show(undefined);
    setTimeout(connect, RECONNECT_MS);
  });
}

export function call<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
  confirmed = false,
): Promise<ResultOf<Name>> {
  if (!overview.peek()?.host.connected) return Promise.resolve(hostLost());
  const id = crypto.randomUUID();
  port?.postMessage({ type: 'call', id, operation, input, confirmed } satisfies Call);
  return new Promise((resolve) => waiting.set(id, (result) => resolve(result as ResultOf<Name>)));
}

/** The host hears by itself of jobs that move on, but not of rulings or of pruning. */
export const rereadBoard = (): void => port?.postMessage({ type: 'watch' } satisfies PopupToHost);

function receive(message: BackgroundToPopup): void {
  if (message.type === 'overview') return show(message);
  waiting.get(message.id)?.(message);
  waiting.delete(message.id);
}

function show(next: Overview | undefined): void {
  overview.value = next;
  if (next?.host.connected) return;
  for (const resolve of waiting.values()) resolve(hostLost());
  waiting.clear();
}

function hostLost(): { error: ErrorInfo } {
  return { error: { code: 'host_broken', message: t('hostLost') } };
}
