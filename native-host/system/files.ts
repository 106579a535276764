import { randomBytes } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { systemCode } from '../../shared/errors/index.ts';
import { privateFolder } from './paths.ts';

export type WriteOptions = {
  /** Also survive a power cut. For records that stop something from happening twice, and for settings. */
  durable?: boolean;
  mode?: number;
};

/** How long a file that another program has open is waited for. A virus scanner can hold one for seconds. */
const IN_USE_MS = 10_000;

/**
 * Runs a file operation, and on Windows repeats it while the file is in use. There, no file can be replaced while a
 * reader has it open, nor opened while it is being replaced or deleted. The libraries for this retry only some
 * operations, and spin while they wait, which starves the reader on a busy machine.
 */
export function retryWhileInUse<T>(operation: () => T): T {
  if (process.platform !== 'win32') return operation();
  for (let waited = 0; ;) {
    try {
      return operation();
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(systemCode(error) ?? '') || waited > IN_USE_MS) throw error;
      const pause = Math.min(1 + waited / 10, 100);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
      waited += pause;
    }
  }
}

/** Deletes a file or a whole folder, if it exists. */
export function removePath(path: string): void {
  retryWhileInUse(() => rmSync(path, { force: true, recursive: true }));
}

/** Runs a file operation, and gives `undefined` if its path does not exist. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** A file's text without its BOM, or `undefined` if there is no such file. */
export function readText(path: string): string | undefined {
  return ifPresent(() => new TextDecoder().decode(retryWhileInUse(() => readFileSync(path))));
}

/** The names in a folder, less hidden ones, which is how files look while they are being written. */
export function listFolder(path: string): string[] {
  return ifPresent(() => readdirSync(path))?.filter((name) => !name.startsWith('.')) ?? [];
}

/** Replaces a file so that a reader sees the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  publish(path, content, options, renameSync);
}

/** Creates a file with its whole content in one step. False if it exists already. */
export function createExclusively(path: string, content: string, options: WriteOptions = {}): boolean {
  try {
    publish(path, content, options, linkSync);
    return true;
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw error;
  }
}

function publish(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions,
  move: (from: string, to: string) => void,
): void {
  const folder = privateFolder(dirname(path));
  const aside = `${folder}/.${randomBytes(8).toString('hex')}`;
  try {
    writeFileSync(aside, content, { mode: options.mode ?? 0o600, flush: options.durable });
    retryWhileInUse(() => move(aside, path));
  } finally {
    removePath(aside);
  }
  if (options.durable) flushFolder(folder);
}

/** Deletes a file for good. Of several processes that try, exactly one gets true. */
export function claimByDeleting(path: string): boolean {
  const claimed = ifPresent(() => (retryWhileInUse(() => unlinkSync(path)), true)) ?? false;
  if (claimed) flushFolder(dirname(path));
  return claimed;
}

/** A change of names is durable only once their folder is. Windows cannot open a folder. */
function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const handle = openSync(folder, 'r');
  fsyncSync(handle);
  closeSync(handle);
}
