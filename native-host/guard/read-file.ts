import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { systemCode } from '../../shared/errors/index.ts';
import { phrase, type Phrase, type Wording } from '../../shared/phrases.ts';
import { isWithin } from '../system/paths.ts';
import { relativePath } from './paths.ts';
import type { Policy } from './withheld.ts';

export const MAX_FILE_BYTES = 8 * 1024 * 1024;
export const TOO_LARGE = phrase('file_too_large', MAX_FILE_BYTES / 1024 / 1024);
export const NOT_TEXT = phrase('not_text');
const OUTSIDE = phrase('outside');

export type Refused = { refused: Wording };

/** Why a file cannot be read, in words that a result may list. */
export type Unread = { refused: Phrase };

/** Paths start at `top`, and only those within `root` may be read. They differ where a part of a repository was granted. */
export type Bounds = { top: string; root: string };

/** A path by name alone: where it lies from `top`, if the workspace and the policy allow it. */
export function allowedPath({ top, root }: Bounds, policy: Policy, named: string): { path: string } | Unread {
  const path = relativePath(top, named);
  if (path === undefined || !isWithin(root, join(top, path))) return { refused: OUTSIDE };
  const withheld = path === '' ? undefined : policy(path);
  return withheld ? { refused: withheld.reason } : { path };
}

/** Follows links to the real path. Both that and the name as given must be allowed. */
export function allowedRealPath(bounds: Bounds, policy: Policy, named: string): { path: string } | Unread {
  const byName = allowedPath(bounds, policy, named);
  // An absolute name may reach the workspace through a link, as `/tmp` does on macOS. Opening a share would contact it.
  const mayLeadIn = 'refused' in byName && byName.refused === OUTSIDE && process.platform !== 'win32';
  if ('refused' in byName && !mayLeadIn) return byName;
  try {
    return allowedPath(bounds, policy, realpathSync.native(resolve(bounds.top, named)));
  } catch (error) {
    if (systemCode(error) === 'bad_rules') throw error;
    return mayLeadIn ? byName : refusalFor(error);
  }
}

/** Reads a regular file, and never what a link, a device or a FIFO in its place would give. */
export function readRegularFile(path: string, maxBytes = MAX_FILE_BYTES): Buffer | Unread {
  return withRegularFile(path, (handle, size) => (size > maxBytes ? { refused: TOO_LARGE } : readFileSync(handle)));
}

/** The same, but of a file that is too large it gives the whole lines that fit. */
export function readFirstLines(path: string): Buffer | Unread {
  return withRegularFile(path, (handle, size) => {
    if (size <= MAX_FILE_BYTES) return readFileSync(handle);
    const bytes = Buffer.alloc(MAX_FILE_BYTES);
    const start = bytes.subarray(0, readSync(handle, bytes));
    return start.subarray(0, start.lastIndexOf('\n') + 1 || start.length);
  });
}

function withRegularFile(path: string, read: (handle: number, size: number) => Buffer | Unread): Buffer | Unread {
  let handle: number | undefined;
  try {
    const stats = lstatSync(path);
    if (!stats.isFile()) return { refused: phrase(stats.isDirectory() ? 'folder' : 'irregular') };
    // The flags and the second look cover a swap since the first.
    handle = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const opened = fstatSync(handle);
    if (!opened.isFile()) return { refused: phrase('irregular') };
    return read(handle, opened.size);
  } catch (error) {
    return refusalFor(error);
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

/** Nothing, for a folder that is gone or closed to this user. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Only for what is never sent. A worktree's `.env` is often a link to the main checkout's. */
export function readThroughLinks(path: string, maxBytes?: number): Buffer | Unread {
  // A link to a share would contact it.
  if (process.platform === 'win32') return readRegularFile(path, maxBytes);
  try {
    // The files in `/proc` have no size, and some have no end.
    return statSync(path).size === 0 ? Buffer.alloc(0) : readRegularFile(realpathSync.native(path), maxBytes);
  } catch (error) {
    return refusalFor(error);
  }
}

function refusalFor(error: unknown): Unread {
  const code = systemCode(error);
  return {
    refused: code === 'ENOENT' || code === 'ENOTDIR' ? phrase('not_found') : phrase('unreadable', String(code)),
  };
}
