import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { isPlainUtf8 } from '../../system/decode.ts';
import { readRegularFile, type Unread } from '../../guard/read-file.ts';
import { fields, openRepository, type Repository } from './git.ts';
import {
  blobId,
  type Change,
  type Entry,
  entryOf,
  findCommit,
  listTree,
  sameEntry,
  SUBMODULE,
  SYMLINK,
} from './objects.ts';
import { MAX_CHANGED_PATHS } from './limits.ts';

/** The mode of an untracked folder that is a repository of its own, which git does not look into. */
export const NESTED_REPOSITORY = '040000';

const CONFLICTS: Record<string, string> = {
  DD: 'both deleted',
  AU: 'added by us',
  UD: 'deleted by them',
  UA: 'added by them',
  DU: 'deleted by us',
  AA: 'both added',
  UU: 'both modified',
};

/** A path that git suspects of a change. `mode` is how git sees it on disk, or `untracked`. */
type Suspect = Omit<Change, 'after'> & { mode: string };

export type Status = {
  head: string | null;
  suspects: Suspect[];
  /** From HEAD to the index. */
  staged: Change[];
  /** A folder that a rule matches ends in `/`, and stands for all that is in it. */
  ignored: string[];
};

export async function readStatus({ git, pathspec }: Repository): Promise<Status> {
  const options = [
    '--branch',
    '--no-ahead-behind',
    '--untracked-files=all',
    '--ignored=matching',
    '--no-renames',
    '--ignore-submodules=dirty',
  ];
  const rows = fields(await git(['status', '--porcelain=v2', '-z', ...options, ...pathspec], { readsFiles: true }));
  const head = rows.map((row) => /^# branch\.oid (\w+)$/.exec(row)?.[1]).find(Boolean) ?? null;
  // A conflict's row gives the three stages, none of which need be what HEAD has at that path.
  const tree = rows.some((row) => row.startsWith('u ')) ? await listTree(git, head) : undefined;

  const suspects = new Map<string, Suspect>();
  const staged: Change[] = [];
  for (const row of rows) {
    const words = row.split(' ');
    const [type, state = '', , headMode, indexMode, diskMode = '', sixth = '', indexId] = words;
    if (type === '1') {
      const path = words.slice(8).join(' ');
      const before = entryOf(headMode, sixth);
      suspects.set(path, { path, before, mode: diskMode });
      if (!state.startsWith('.')) staged.push({ path, before, after: entryOf(indexMode, indexId) });
    } else if (type === 'u') {
      const path = words.slice(10).join(' ');
      suspects.set(path, { path, before: tree?.get(path), mode: sixth, conflict: CONFLICTS[state] });
    } else if (type === '?') {
      // After `git rm --cached`, a path has a row as deleted and another as untracked.
      const path = row.slice(2).replace(/\/$/, '');
      suspects.set(path, { path, before: suspects.get(path)?.before, mode: 'untracked' });
    }
  }
  const ignored = rows.filter((row) => row.startsWith('! ')).map((row) => row.slice(2));
  return { head, suspects: [...suspects.values()], staged, ignored };
}

/** A repository and its status, for readers that can share one `git status`. */
export type Checkout = { repository: Repository; status: Status };

/** Nothing, for a folder outside git. */
export async function readCheckout(root: string): Promise<Checkout | undefined> {
  const repository = openRepository(root);
  return repository && { repository, status: await readStatus(repository) };
}

/** What really differs between HEAD and the files on disk. */
export async function worktreeChanges(repository: Repository, { head, suspects }: Status): Promise<Change[]> {
  const changes: Change[] = [];
  const converted: Change[] = [];
  for (const { mode, ...suspect } of suspects) {
    const change: Change = suspect;
    changes.push(change);
    if (/^0+$/.test(mode)) continue;
    if (mode === SUBMODULE) {
      change.after = await submoduleEntry(repository, change);
      continue;
    }
    const file = join(repository.top, change.path);
    const stats = statIfReadable(file);
    const bytes = suspects.length > MAX_CHANGED_PATHS ? undefined : readOnDisk(file);
    const oid = Buffer.isBuffer(bytes) ? blobId(bytes, head) : stampOf(stats);
    change.after = { mode: mode === 'untracked' ? modeOf(stats) : mode, oid };
    const mayConvert = stats?.isFile() && Buffer.isBuffer(bytes) && (bytes.includes('\r\n') || !isPlainUtf8(bytes));
    if (mayConvert && oid !== change.before?.oid) converted.push(change);
  }
  await hashAsStored(repository, converted);
  return changes.filter(({ before, after, conflict }) => conflict || !sameEntry(before, after));
}

/** A file's bytes, or a link's target, as git would store them. */
export function readOnDisk(file: string): Buffer | Unread {
  return statIfReadable(file)?.isSymbolicLink() ? readlinkSync(file, 'buffer') : readRegularFile(file);
}

/** Stands in for the id of content that is too large to hash, or cannot be read. */
export function stampOf(stats: Stats | undefined): string {
  return stats?.isDirectory() ? 'a folder' : `size ${stats?.size} at ${stats?.mtimeMs}`;
}

export function statIfReadable(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

function modeOf(stats: Stats | undefined): string {
  if (stats?.isSymbolicLink()) return SYMLINK;
  if (stats?.isDirectory()) return NESTED_REPOSITORY;
  return (stats?.mode ?? 0) & 0o100 ? '100755' : '100644';
}

/** The repository at a submodule's path, if it is checked out. */
export function openSubmodule({ top }: Repository, path: string): Repository | undefined {
  const folder = join(top, path);
  const inner = statIfReadable(folder)?.isDirectory() ? openRepository(folder) : undefined;
  return inner?.top === folder ? inner : undefined;
}

async function submoduleEntry(repository: Repository, { path }: Change): Promise<Entry> {
  const inner = openSubmodule(repository, path);
  const checkedOut = inner && (await findCommit(inner.git, 'HEAD'))?.id;
  const oid = checkedOut ?? (await repository.git(['ls-files', '--stage', '--', path])).toString().split(' ')[1];
  return { mode: SUBMODULE, oid: oid ?? '' };
}

/** Under `autocrlf`, `eol` or `working-tree-encoding` git stores other bytes than those on disk, and only git knows which. */
async function hashAsStored({ git }: Repository, changes: Change[]): Promise<void> {
  if (changes.length === 0) return;
  const quoted = (path: string): string => `"${path.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  const input = changes.map(({ path }) => quoted(path)).join('');
  const ids = (await git(['hash-object', '--stdin-paths'], { input, readsFiles: true })).toString().split('\n');
  for (const [index, { after }] of changes.entries()) if (after) after.oid = ids[index] as string;
}
