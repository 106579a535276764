// Each browser profile's host leaves a record of its socket. The record outlives the host, which is how a browser that
// is closed differs from an extension that was never loaded. Each link to this machine does the same.
import { watch } from 'node:fs';
import { listFolder } from '../system/files.ts';
import { privateFolder, statePath } from '../system/paths.ts';
import { removeDeadSocket, isListening } from '../system/sockets.ts';
import { peekStored, writeStored } from '../system/stored.ts';
import { startTimer } from '../system/timer.ts';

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

type Registered = { browsers: Browser; links: Pick<Browser, 'id' | 'address' | 'firstSeenAt'> };
type Registry = keyof Registered;

export async function register<R extends Registry>(
  registry: R,
  record: Omit<Registered[R], 'firstSeenAt'>,
): Promise<void> {
  const path = statePath(registry, `${record.id}.json`);
  const earlier = peekStored<Registered[R]>(path);
  writeStored(path, { ...record, firstSeenAt: earlier?.firstSeenAt ?? Date.now() });
  if (earlier && !(await isListening(earlier.address))) removeDeadSocket(earlier.address);
}

/** All that have ever connected, oldest first, so that a new one never displaces the one in use. */
function known<R extends Registry>(registry: R): Registered[R][] {
  return listFolder(statePath(registry))
    .flatMap((name) => peekStored<Registered[R]>(statePath(registry, name)) ?? [])
    .toSorted((a, b) => a.firstSeenAt - b.firstSeenAt || a.id.localeCompare(b.id));
}

export const knownBrowsers = (): Browser[] => known('browsers');
export const knownLinks = (): Registered['links'][] => known('links');

/** Runs `find` now and whenever a host or a link registers, until it finds something or the time is up. */
export async function awaitRegistration<T>(
  find: () => Promise<T | undefined>,
  ms: number,
  signal?: AbortSignal,
  registry: Registry = 'browsers',
): Promise<T | undefined> {
  const found = await find();
  if (found) return found;
  let wake = (): void => {};
  let over = false;
  const end = (): void => {
    over = true;
    wake();
  };
  const watcher = watch(privateFolder(statePath(registry)), () => wake()).on('error', end);
  const timer = startTimer(ms, end);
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
    timer.clear();
    watcher.close();
  }
}
