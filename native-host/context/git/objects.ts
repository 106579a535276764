import { createHash } from 'node:crypto';
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import { MAX_FILE_BYTES } from '../../guard/read-file.ts';
import { fields, type Git, indexBeingCommitted, type Repository } from './git.ts';
import { checkTotalBytes } from './limits.ts';

export const SYMLINK = '120000';
export const SUBMODULE = '160000';

const RAW = ['--raw', '-z', '--no-renames', '--ignore-submodules=dirty'];

export const INDEX = Symbol('index');

export type Entry = { mode: string; oid: string };
export type Tree = Map<string, Entry>;

/** One path that differs. A side is missing where the path does not exist. */
export type Change = { path: string; before?: Entry; after?: Entry; conflict?: string };

export function entryOf(mode = '', oid = ''): Entry | undefined {
  return /^0*$/.test(mode) ? undefined : { mode, oid };
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.mode === b?.mode && a?.oid === b?.oid;
}

export const blobHeader = (bytes: Uint8Array): Buffer => Buffer.from(`blob ${bytes.length}\0`);

/** The id that git would give these bytes, in the hash that `commit`'s repository uses. */
export function blobId(bytes: Uint8Array, commit: string | null): string {
  const hash = createHash(commit?.length === 64 ? 'sha256' : 'sha1');
  return hash.update(blobHeader(bytes)).update(bytes).digest('hex');
}

/** `parent` is the first as recorded: a shallow clone hides it from other commands. `time` is in milliseconds. */
export type Commit = { id: string; parent?: string; time: number };

export async function findCommit(git: Git, revision: string): Promise<Commit | undefined> {
  if (/[\0\r\n]/.test(revision)) return undefined;
  // git dies on some names that it cannot resolve, such as `@{upstream}`.
  const output = (await git(['cat-file', '--batch'], { input: `${revision}^{commit}\n`, allow: [128] })).toString();
  const [, id, parent] = /^(\w+) commit \d+\ntree \w+\n(?:parent (\w+))?/.exec(output) ?? [];
  const seconds = Number(/^committer .*> (\d+) /m.exec(output)?.[1] ?? 0);
  return id === undefined ? undefined : { id, parent, time: seconds * 1000 };
}

/** Every file of a commit. `null` stands for the empty tree before the first one. */
export async function listTree(git: Git, commit: string | null): Promise<Tree> {
  const tree: Tree = new Map();
  if (commit === null) return tree;
  for (const row of fields(await git(['ls-tree', '-r', '-z', commit]))) {
    const tab = row.indexOf('\t');
    tree.set(row.slice(tab + 1), { mode: row.slice(0, 6), oid: row.slice(tab - commit.length, tab) });
  }
  return tree;
}

/** The files of a commit that git has stopped tracking since, and now ignores. */
export async function ignoredSince({ git, pathspec }: Repository, commit: string | null): Promise<Set<string>> {
  if (commit === null) return new Set();
  const ignoredAmong = async (...more: string[]): Promise<string[]> =>
    fields(await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard', ...more, ...pathspec]));
  const ignored = new Set(await ignoredAmong(`--with-tree=${commit}`));
  if (ignored.size > 0) for (const tracked of await ignoredAmong()) ignored.delete(tracked);
  return ignored;
}

/** Git's name for the state before the first commit. */
export async function emptyTree(git: Git): Promise<string> {
  return (await git(['hash-object', '-t', 'tree', '--stdin'])).toString().trim();
}

/** What differs from one commit to another, or to the index. */
export async function listChanges(
  repository: Repository,
  from: string | null,
  to: string | null | typeof INDEX,
): Promise<Change[]> {
  const { git, top, pathspec } = repository;
  const tree = async (commit: string | null): Promise<string> => commit ?? emptyTree(git);
  const command =
    to === INDEX
      ? ['diff-index', '--cached', '--ita-invisible-in-index', await tree(from)]
      : ['diff-tree', '-r', await tree(from), await tree(to)];
  return parseRaw(await git([...command, ...RAW, ...pathspec], { index: indexBeingCommitted(top) }));
}

/** The files that any commit of a range deletes, wherever they lay in the repository. */
export function listDeletions(git: Git, base: string, head: string): Promise<Change[]> {
  return listCommitChanges(git, [`${base}..${head}`], '--diff-filter=D');
}

/** What each commit changes, merges aside. `range` is as `git rev-list` takes it. */
export async function listCommitChanges(git: Git, range: string[], ...options: string[]): Promise<Change[]> {
  const input = (await git(['rev-list', ...range, '--'])).toString();
  const args = ['diff-tree', '--stdin', '--root', '--no-commit-id', '-r', ...options, ...RAW];
  return git(args, { input }).then(parseRaw, (error: unknown) => {
    // A clone without trees has only those of the two ends.
    if (systemCode(error) === 'history_missing') return [];
    throw error;
  });
}

function parseRaw(output: Buffer): Change[] {
  const rows = fields(output);
  return Array.from({ length: rows.length / 2 }, (_, index) => {
    const [oldMode, newMode, oldId, newId, status] = (rows[2 * index] as string).slice(1).split(' ');
    const change = {
      path: rows[2 * index + 1] as string,
      before: entryOf(oldMode, oldId),
      after: entryOf(newMode, newId),
    };
    return status === 'U' ? { ...change, conflict: 'unmerged' } : change;
  });
}

/** The files of a commit that hold any line of `text`. */
export async function filesWith({ git, pathspec }: Repository, commit: string | null, text: string): Promise<string[]> {
  if (commit === null) return [];
  const options = ['-z', '--files-with-matches', '--fixed-strings', '--no-textconv', '--no-color', '-f', '-'];
  const rows = fields(await git(['grep', ...options, commit, ...pathspec], { input: text, allow: [1] }));
  return rows.map((row) => row.slice(commit.length + 1));
}

/** The content of blobs, by id. Those over `maxBytes` are left out. */
export async function readBlobs(git: Git, ids: string[], maxBytes = MAX_FILE_BYTES): Promise<Map<string, Buffer>> {
  const wanted = (await sizesOf(git, [...new Set(ids)])).filter(({ size }) => !(size > maxBytes));
  if (wanted.some(({ size }) => Number.isNaN(size))) throw new Failure('history_missing');
  checkTotalBytes(wanted.reduce((sum, { size }) => sum + size, 0));
  return contentsOf(git, wanted);
}

/** The blobs of a commit that a partial clone has not downloaded. */
export async function missingBlobs(git: Git, commit: string): Promise<Set<string>> {
  const output = await git([
    'rev-list',
    '--objects',
    '--missing=print',
    '--no-walk',
    '--no-object-names',
    commit,
    '--',
  ]);
  return new Set(output.toString().match(/(?<=^\?)\w+/gm));
}

/** The first blobs that fit in `total` bytes. A partial clone lacks some, and one huge file is not worth the rest. */
export async function readAvailableBlobs(git: Git, ids: string[], total: number): Promise<Map<string, Buffer>> {
  let left = total;
  const sizes = await sizesOf(git, [...new Set(ids)]);
  return contentsOf(
    git,
    sizes.filter(({ size }) => size <= total / 8 && (left -= size) >= 0),
  );
}

async function contentsOf(git: Git, wanted: { id: string; size: number }[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (wanted.length === 0) return blobs;
  const output = await git(['cat-file', '--batch', '--buffer'], { input: asLines(wanted.map(({ id }) => id)) });
  let end = -1;
  for (const { id, size } of wanted) {
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + size;
    blobs.set(id, output.subarray(start, end));
  }
  return blobs;
}

/** The size of a blob that git lacks is NaN. */
export async function sizesOf(git: Git, ids: string[]): Promise<{ id: string; size: number }[]> {
  if (ids.length === 0) return [];
  const output = await git(['cat-file', '--batch-check=%(objectsize)', '--buffer'], { input: asLines(ids) });
  const sizes = output.toString().split('\n').map(Number);
  return ids.map((id, index) => ({ id, size: sizes[index] as number }));
}

const asLines = (ids: string[]): string => `${ids.join('\n')}\n`;
