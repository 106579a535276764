// The service worker's one port to the native host. An open port also keeps the service worker alive.
import browser, { type Runtime } from 'webextension-polyfill';
import { type Chunk, fromFrames } from '../../shared/chunks.ts';
import { HOST_NAME, PROTOCOL } from '../../shared/identity.ts';
import type { ExtensionToHost, HostToExtension } from '../../shared/native-messages.ts';
import type { HostState } from '../../shared/popup-messages.ts';

const MAX_RETRY_MS = 20_000;
const WELCOME_MS = 15_000;

const messageListeners = new Set<(message: HostToExtension) => void>();
const stateListeners = new Set<(state: HostState) => void>();
let state: HostState = { connected: false };
let port: Runtime.Port | undefined;
let retryMs = 0;
let retry: ReturnType<typeof setTimeout> | undefined;

export const hostLink = {
  state: (): HostState => state,
  onState: (listener: (state: HostState) => void): void => void stateListeners.add(listener),
  onMessage: (listener: (message: HostToExtension) => void): void => void messageListeners.add(listener),

  /** Without a host this does nothing; `onState` is how that shows. */
  send(message: ExtensionToHost): void {
    try {
      port?.postMessage(message);
    } catch {
      // The port has closed, and its disconnect event is on the way.
    }
  },

  /** Starts the host now, unless it runs. */
  connect(): void {
    if (port) return;
    clearTimeout(retry);
    const opened = (port = browser.runtime.connectNative(HOST_NAME));
    const receiveFrame = fromFrames(receive);
    opened.onMessage.addListener((frame) => receiveFrame(frame as HostToExtension | Chunk));
    opened.onDisconnect.addListener(() => onDisconnect(chrome.runtime.lastError?.message));
    // A host that hangs, or storage that fails, would otherwise hold this port until the browser restarts.
    setTimeout(() => {
      if (port !== opened || state.connected) return;
      opened.disconnect();
      onDisconnect('Native host did not answer.');
    }, WELCOME_MS);
    void navigator.locks.request('profile', profileId).then((profile) => {
      const { version } = browser.runtime.getManifest();
      if (port === opened) hostLink.send({ type: 'hello', version, protocol: PROTOCOL, profile });
    });
  },
};

function receive(message: HostToExtension): void {
  if (message.type === 'welcome') {
    retryMs = 0;
    setState({ connected: true, hostVersion: message.version, protocol: message.protocol });
  }
  for (const listener of messageListeners) listener(message);
}

function onDisconnect(reason = 'Native host has exited.'): void {
  port = undefined;
  setState({ connected: false, reason });
  retry = setTimeout(() => hostLink.connect(), retryMs);
  retryMs = Math.min(MAX_RETRY_MS, retryMs * 1.5 + 250);
}

function setState(next: HostState): void {
  state = next;
  for (const listener of stateListeners) listener(state);
}

async function profileId(): Promise<string> {
  const { profile } = await browser.storage.local.get('profile');
  if (typeof profile === 'string') return profile;
  const made = crypto.randomUUID().slice(0, 8);
  await browser.storage.local.set({ profile: made });
  return made;
}
