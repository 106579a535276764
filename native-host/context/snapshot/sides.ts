import { dirname, join, resolve } from 'node:path';
import { phrase, type Phrase } from '../../../shared/phrases.ts';
import { type Decoded, isPlainUtf8 } from '../../system/decode.ts';
import { hasDataName } from '../../guard/data-files.ts';
import { decodeAt, workingTreeEncoding } from '../../guard/encodings.ts';
import { NOT_TEXT, TOO_LARGE } from '../../guard/read-file.ts';
import { gitFolder, type Repository } from '../git/git.ts';
import { blobId, type Change, type Entry, readBlobs, SUBMODULE } from '../git/objects.ts';
import { checkTextBytes, checkTotalBytes } from '../git/limits.ts';
import { hasBinaryName } from './file-kinds.ts';
import type { Pair } from './renames.ts';
import { NESTED_REPOSITORY, readOnDisk } from '../git/worktree.ts';

const NESTED = phrase('nested_repository');
export const OTHER_WORKTREE = phrase('other_worktree');

/** A file on one side of a change, not yet redacted. It has either `text`, or in `problem` the reason why not. */
export type Side = Entry & Partial<Decoded> & { path: string; bytes?: Buffer; problem?: Phrase };

export type LoadedChange = Pair<Side> & { path: string; conflict?: string };

/** Reads both sides of each change: the old from git, the new from git or from disk. */
export async function loadSides(repository: Repository, changes: Change[], onDisk: boolean): Promise<LoadedChange[]> {
  const { git, top } = repository;
  const inGit = changes.flatMap(({ before, after }) => (onDisk ? [before] : [before, after]));
  const blobs = await readBlobs(
    git,
    inGit.flatMap((entry) => (entry && entry.mode !== SUBMODULE ? [entry.oid] : [])),
  );
  const counted = new Set<string>();
  let total = 0;

  function load(path: string, entry: Entry, fromDisk: boolean): Side {
    const side = { ...entry, path };
    if (entry.mode === SUBMODULE) return { ...side, text: `Subproject commit ${entry.oid}\n` };
    if (entry.mode === NESTED_REPOSITORY)
      return { ...side, problem: isWorktreeOf(top, path) ? OTHER_WORKTREE : NESTED };
    if (path.includes('\ufffd')) return { ...side, problem: phrase('bad_name') };
    const bytes = fromDisk ? readOnDisk(join(top, path)) : (blobs.get(entry.oid) ?? { refused: TOO_LARGE });
    if ('refused' in bytes) return { ...side, problem: bytes.refused };
    if (!counted.has(entry.oid)) checkTotalBytes((total += bytes.length));
    counted.add(entry.oid);
    return { ...side, bytes };
  }

  const loaded = changes.map(({ path, before, after, conflict }) => ({
    path,
    conflict,
    before: before && load(path, before, false),
    after: after && load(path, after, onDisk),
  }));
  checkTextBytes(textBytesOf(loaded, onDisk));
  for (const change of loaded) decodeSides(join(top, change.path), change, onDisk);
  return loaded;
}

/** A moved file counts once. A new data file on disk does not count, as it is most likely not to be sent. */
function textBytesOf(changes: LoadedChange[], onDisk: boolean): number {
  const sizes = new Map<string, number>();
  for (const { path, before, after } of changes) {
    if (hasBinaryName(path) || (onDisk && !before && hasDataName(path))) continue;
    for (const side of [before, after])
      if (side?.bytes && !side.bytes.includes(0)) sizes.set(side.oid, side.bytes.length);
  }
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

function decodeSides(file: string, { path, before, after }: LoadedChange, onDisk: boolean): void {
  for (const side of [before, after]) {
    if (!side?.bytes) continue;
    const decoded = hasBinaryName(path) && !isPlainUtf8(side.bytes) ? undefined : decodeAt(file, side.bytes);
    Object.assign(side, decoded ?? { problem: NOT_TEXT });
  }
  // git holds a file with a `working-tree-encoding` in UTF-8, so the change did not convert it.
  if (onDisk && before?.text !== undefined && after?.encoding && workingTreeEncoding(file))
    before.encoding ??= after.encoding;
}

/** What decoding drops, though it can break a script. */
export type TextForm = { hasBom: boolean; lineEnds?: 'LF' | 'CRLF' | 'CR' | 'LF and CRLF' };

export function formOf({ bytes, text, oid }: Side): TextForm | undefined {
  if (!bytes || text === undefined || bytes.includes(0)) return undefined;
  const hasBom = bytes.toString('utf8', 0, 3) === '\ufeff';
  if (!text.includes('\n')) return { hasBom };
  if (!bytes.includes('\n')) return { hasBom, lineEnds: 'CR' };
  // Under `autocrlf`, git stores LF whatever is on disk.
  if (!bytes.includes('\r\n') || blobId(bytes, oid) !== oid) return { hasBom, lineEnds: 'LF' };
  return { hasBom, lineEnds: /(?<!\r)\n/.test(bytes.toString('latin1')) ? 'LF and CRLF' : 'CRLF' };
}

/** Agents keep their worktrees in folders such as `.claude/worktrees/`. */
function isWorktreeOf(top: string, path: string): boolean {
  return dirname(gitFolder(join(top, path))) === resolve(gitFolder(top), 'worktrees');
}
