import { dirname, join, resolve } from 'node:path';
import { systemCode } from '../../../shared/errors/index.ts';
import type { HiddenFile } from '../../../shared/job.ts';
import { allowedPath, type Refused, TOO_LARGE } from '../../guard/read-file.ts';
import type { Displayed } from '../display/display.ts';
import type { Collected } from '../snapshot/collect.ts';
import type { Repository } from '../git/git.ts';
import { filesOfCommits, logOf } from '../git/history.ts';
import {
  type Entry,
  filesWith,
  ignoredSince,
  listTree,
  missingBlobs,
  readAvailableBlobs,
  readBlobs,
  sizesOf,
  SUBMODULE,
  SYMLINK,
} from '../git/objects.ts';
import { loadRules } from '../snapshot/rules.ts';
import { learnSecretsInGit, withheldVersions } from '../snapshot/withheld-texts.ts';
import { type CopyTest, copyTest } from './unchanged-copies.ts';
import { allowedAmong, type Content, contentOf, type StoredFile, type View } from './view.ts';

const MAX_LINKS = 8;
const ABSENT = 'not in the reviewed revision: it does not exist, or git ignores it';

/** A change, with a way to the redacted new text of the files that it shows. */
type ChangeOnBase = Pick<Collected, 'base' | 'head' | 'changes' | 'hidden' | 'rulesAfter'> & {
  newTexts(paths: string[]): Promise<(Displayed | undefined)[]>;
  /** It was collected in an earlier step of the job, and the secrets that were learnt then are not stored. */
  isReopened?: boolean;
};

export type RevisionView = View & {
  entry(path: string): Entry | undefined;
  /** Every path, withheld ones too. It is quick, and must never show in a result. */
  allPaths(): Iterable<string>;
  /** The files that each of the latest commits before the change touched. */
  recentCommits(count: number): Promise<string[][]>;
};

/** The base commit with a change laid over it. No file is read from disk, so neither later edits nor ignored files can get in. */
export async function revisionView(repository: Repository, revision: ChangeOnBase): Promise<RevisionView> {
  const { git } = repository;
  const [base, ignored] = await Promise.all([listTree(git, revision.base), ignoredSince(repository, revision.head)]);
  const rules = await loadRules(repository, base, new Map(revision.rulesAfter));
  if (revision.isReopened) {
    const added = revision.changes.flatMap(({ path, after }): [string, Entry][] => (after ? [[path, after]] : []));
    await learnSecretsInGit(repository, rules.policy, [...added, ...base]);
  }
  const tree = new Map(base);
  for (const { path, after } of revision.changes) {
    if (after) tree.set(path, after);
    else tree.delete(path);
  }
  const changed = new Set(revision.changes.map(({ path }) => path));
  const hidden = new Map<string, HiddenFile>(revision.hidden.map((item) => [item.path, item]));
  const allowed = (paths: string[]): string[] =>
    allowedAmong(repository, rules.policy, paths).filter((path) => tree.has(path) && !ignored.has(path));

  let copies: Promise<CopyTest> | undefined;
  const loadCopyTest = (): Promise<CopyTest> =>
    (copies ??= withheldVersions({ repository, base, policy: rules.policy }).then(copyTest));

  let missing = new Set<string>();
  async function downloaded(ids: string[]): Promise<Map<string, Buffer>> {
    const attempt = (): Promise<Map<string, Buffer>> =>
      readBlobs(
        git,
        ids.filter((id) => !missing.has(id)),
      );
    return attempt().catch(async (error: unknown) => {
      if (systemCode(error) !== 'history_missing' || revision.base === null) throw error;
      missing = await missingBlobs(git, revision.base);
      return attempt();
    });
  }

  async function read(paths: string[]): Promise<Content[]> {
    const inGit = paths.filter((path) => !changed.has(path) && tree.has(path) && tree.get(path)?.mode !== SUBMODULE);
    const ids = inGit.map((path) => tree.get(path)?.oid as string);
    const [withheld, blobs, newTexts, { isCopy }] = await Promise.all([
      rules.withheld(inGit),
      downloaded(ids),
      revision.newTexts(paths),
      loadCopyTest(),
    ]);
    return paths.map((path, index): Content => {
      const entry = tree.get(path);
      const displayed = newTexts[index];
      const reason = (hidden.get(path) ?? withheld.get(path))?.reason;
      if (displayed) return displayed;
      if (reason !== undefined || !entry || ignored.has(path)) return { refused: reason ?? ABSENT };
      if (entry.mode === SUBMODULE) return { refused: 'a submodule, whose files are not served' };
      if (changed.has(path)) return { refused: 'not text that can be shown' };
      if (missing.has(entry.oid)) return { refused: 'not downloaded into this partial clone' };
      const bytes = blobs.get(entry.oid) ?? { refused: TOO_LARGE };
      return contentOf(path, join(repository.top, path), bytes, (text) => isCopy({ path, text, oid: entry.oid }));
    });
  }

  async function stored(paths: string[]): Promise<Map<string, StoredFile>> {
    const isLink = (path: string): boolean => [SYMLINK, SUBMODULE].includes(tree.get(path)?.mode ?? '');
    const inGit = paths.filter((path) => !changed.has(path) && !hidden.has(path) && !isLink(path));
    const ids = inGit.map((path) => tree.get(path)?.oid as string);
    const [withheld, sizes] = await Promise.all([rules.withheld(inGit), sizesOf(git, ids)]);
    const found = new Map<string, StoredFile>(paths.filter(isLink).map((path) => [path, { isLink: true }]));
    for (const [index, { id, size }] of sizes.entries()) {
      const path = inGit[index] as string;
      if (!withheld.has(path) && !Number.isNaN(size)) found.set(path, { oid: id, size });
    }
    return found;
  }

  /** Follows links as the revision has them. Each name on the way must be allowed. */
  async function locate(named: string, links = 0): Promise<{ path: string } | Refused> {
    const found = allowedPath(repository, rules.policy, named);
    if ('refused' in found) return found;
    const names = found.path.split('/');
    const depth = names.findIndex((_, index) => tree.get(names.slice(0, index + 1).join('/'))?.mode === SYMLINK) + 1;
    if (depth === 0) return found;
    if (links === MAX_LINKS) return { refused: 'a loop of symbolic links' };
    const link = names.slice(0, depth).join('/');
    const [target] = (await read([link])) as [Content];
    if ('refused' in target) return target;
    return locate(resolve(dirname(join(repository.top, link)), target.text, ...names.slice(depth)), links + 1);
  }

  return {
    locate: (named) => locate(named),
    allows: (path) => 'path' in allowedPath(repository, rules.policy, path),
    entry: (path) => tree.get(path),
    allPaths: () => tree.keys(),
    async peek(paths, bytes) {
      const files = paths.flatMap((path) => {
        const entry = changed.has(path) ? undefined : tree.get(path);
        return entry?.mode.startsWith('100') ? { path, oid: entry.oid } : [];
      });
      const blobs = await readAvailableBlobs(
        git,
        files.map(({ oid }) => oid),
        bytes,
      );
      return new Map(
        files.flatMap(({ path, oid }) => (blobs.has(oid) ? [[path, blobs.get(oid)?.toString('latin1') ?? '']] : [])),
      );
    },
    recentCommits: (count) => filesOfCommits(git, revision.base, count),
    log: (path) => logOf(git, revision.head, path),
    paths: () => allowed([...tree.keys()]),
    read,
    stored,
    withheldDigest: async () => (await loadCopyTest()).digest(),
    mayContain: async (text) =>
      allowed([...new Set([...changed, ...(await filesWith(repository, revision.base, text))])]),
  };
}
