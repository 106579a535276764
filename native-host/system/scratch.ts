import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isUntouchedFor } from './age.ts';
import { listFolder, removePath } from './files.ts';

const PREFIX = 'dualbrain-preview-';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** In days. No dry run takes this long, so an older folder is that of a process that was killed. */
const ABANDONED_AFTER = 1 / 24;

const inUse = new Set<string>();

/** Gives `work` a temporary folder, which is removed even if the process is interrupted. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  removeAbandoned();
  if (inUse.size === 0) listen('on');
  const folder = mkdtempSync(join(tmpdir(), PREFIX));
  inUse.add(folder);
  try {
    return await work(folder);
  } finally {
    removePath(folder);
    inUse.delete(folder);
    if (inUse.size === 0) listen('off');
  }
}

function listen(method: 'on' | 'off'): void {
  process[method]('exit', removeAll);
  for (const signal of SIGNALS) process[method](signal, stop);
}

function removeAll(): void {
  for (const folder of inUse) removePath(folder);
}

/** Ends the process as the signal would have. */
function stop(signal: NodeJS.Signals): void {
  removeAll();
  listen('off');
  process.kill(process.pid, signal);
}

function removeAbandoned(): void {
  for (const name of listFolder(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const folder = join(tmpdir(), name);
    try {
      if (isUntouchedFor(folder, ABANDONED_AFTER)) removePath(folder);
    } catch {
      // It is another user's.
    }
  }
}
