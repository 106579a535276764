// Each browser profile's host leaves a record of its socket. The record outlives the host, which is how a browser that
// is closed differs from an extension that was never loaded.
import { watch } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../system/files.ts';
import { privateFolder, statePath } from '../system/paths.ts';
import { removeDeadSocket, isListening } from '../system/sockets.ts';
import { peekStored, writeStored } from '../system/stored.ts';

export type Browser = {
  /** The profile's id, which the extension makes up once. */
  id: string;
  extensionVersion: string;
  hostVersion: string;
  /** What the host and the extension speak, if they agree. */
  protocol?: string;
  address: string;
  firstSeenAt: number;
};

const folder = (): string => statePath('browsers');

export async function registerBrowser(browser: Omit<Browser, 'firstSeenAt'>): Promise<void> {
  const path = join(folder(), `${browser.id}.json`);
  const earlier = peekStored<Browser>(path);
  writeStored(path, { ...browser, firstSeenAt: earlier?.firstSeenAt ?? Date.now() });
  if (earlier && !(await isListening(earlier.address))) removeDeadSocket(earlier.address);
}

/** Every profile that has ever connected, oldest first, so that a new one never displaces the one in use. */
export function knownBrowsers(): Browser[] {
  return listFolder(folder())
    .flatMap((name) => peekStored<Browser>(join(folder(), name)) ?? [])
    .toSorted((a, b) => a.firstSeenAt - b.firstSeenAt || a.id.localeCompare(b.id));
}

/** Runs `find` now and whenever a host registers, until it finds something or the time is up. */
export async function awaitRegistration<T>(
  find: () => Promise<T | undefined>,
  ms: number,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const found = await find();
  if (found) return found;
  let wake = (): void => {};
  let over = false;
  const end = (): void => {
    over = true;
    wake();
  };
  const watcher = watch(privateFolder(folder()), () => wake()).on('error', end);
  const timer = setTimeout(end, ms);
  signal?.addEventListener('abort', end);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const result = await find();
      if (result || over || signal?.aborted) return result;
      await changed;
    }
  } finally {
    signal?.removeEventListener('abort', end);
    clearTimeout(timer);
    watcher.close();
  }
}
