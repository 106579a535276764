import { dirname, join, resolve } from 'node:path';
import type { NotShown } from '../../../shared/job.ts';
import { allowedPath, type Refusal, TOO_LARGE } from '../../guard/read-file.ts';
import type { SafeText } from '../../guard/safe-text.ts';
import type { Collected } from '../snapshot/collect.ts';
import type { Repository } from '../git/git.ts';
import { type Entry, filesWith, listTree, readBlobs, SUBMODULE, SYMLINK } from '../git/objects.ts';
import { loadRules } from '../snapshot/rules.ts';
import { allowedAmong, type Content, contentOf, type View } from './view.ts';

const MAX_LINKS = 8;
const ABSENT = 'not in the reviewed revision: it does not exist, or git ignores it';

/** A change, with a way to the redacted new text of the files that it shows. */
export type Revision = Pick<Collected, 'base' | 'changes' | 'hidden' | 'rulesAfter'> & {
  newTexts(paths: string[]): Promise<(SafeText | undefined)[]>;
};

export type RevisionView = View & { entry(path: string): Entry | undefined };

/** The base commit with a change laid over it. No file is read from disk, so neither later edits nor ignored files can get in. */
export async function revisionView(repository: Repository, revision: Revision): Promise<RevisionView> {
  const { git } = repository;
  const tree = await listTree(git, revision.base);
  const rules = await loadRules(repository, tree, new Map(revision.rulesAfter));
  for (const { path, after } of revision.changes) {
    if (after) tree.set(path, after);
    else tree.delete(path);
  }
  const changed = new Set(revision.changes.map(({ path }) => path));
  const hidden = new Map<string, NotShown>(revision.hidden.map((item) => [item.path, item]));
  const allowed = (paths: string[]): string[] =>
    allowedAmong(repository, rules.policy, paths).filter((path) => tree.has(path));

  async function read(paths: string[]): Promise<Content[]> {
    const inGit = paths.filter((path) => !changed.has(path) && tree.has(path) && tree.get(path)?.mode !== SUBMODULE);
    const [withheld, blobs, newTexts] = await Promise.all([
      rules.withheld(inGit),
      readBlobs(
        git,
        inGit.map((path) => tree.get(path)?.oid as string),
      ),
      revision.newTexts(paths),
    ]);
    return paths.map((path, index): Content => {
      const entry = tree.get(path);
      const text = newTexts[index];
      const reason = (hidden.get(path) ?? withheld.get(path))?.reason;
      if (text !== undefined) return { text };
      if (reason !== undefined || !entry) return { refused: reason ?? ABSENT };
      if (entry.mode === SUBMODULE) return { refused: 'a submodule, whose files are not served' };
      if (changed.has(path)) return { refused: 'not text that can be shown' };
      return contentOf(path, blobs.get(entry.oid) ?? { refused: TOO_LARGE });
    });
  }

  /** Follows links as the revision has them. Each name on the way must be allowed. */
  async function locate(named: string, links = 0): Promise<{ path: string } | Refusal> {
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
    paths: () => allowed([...tree.keys()]),
    read,
    mayContain: async (text) =>
      allowed([...new Set([...changed, ...(await filesWith(repository, revision.base, text))])]),
  };
}
