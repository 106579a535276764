import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { relativePath } from '../../guard/paths.ts';
import { folderFiles } from './folder-files.ts';
import { openRepository } from './git.ts';
import { type Change, type Entry, listChanges } from './objects.ts';
import { type Checkout, readCheckout, stampOf, statIfReadable, worktreeChanges } from './worktree.ts';

/**
 * A fingerprint of a workspace's files, as plain JSON: a commit, and the content of each path that differs from it.
 * Ignored files do not count. Outside git, every file counts by its size and time.
 */
export type TreeState = { head: string | null; differing: [path: string, content: string][] };

const contentOf = (entry: Entry | undefined): string => (entry ? `${entry.mode} ${entry.oid}` : 'absent');

export function stateOf(head: string | null, changes: Change[]): TreeState {
  return { head, differing: changes.map(({ path, after }) => [path, contentOf(after)]) };
}

export async function readTreeState(root: string): Promise<TreeState> {
  return treeStateIn(root, await readCheckout(root));
}

export async function treeStateIn(root: string, checkout: Checkout | undefined): Promise<TreeState> {
  if (!checkout) {
    return {
      head: null,
      differing: folderFiles(root).map((path) => [path, stampOf(statIfReadable(join(root, path)))]),
    };
  }
  const { repository, status } = checkout;
  return stateOf(status.head, await worktreeChanges(repository, status));
}

/** The files whose content differs between two states, as paths from `root`. Staging or committing changes none. */
export async function changedBetween(root: string, earlier: TreeState, later: TreeState): Promise<string[]> {
  const repository = openRepository(root);
  const before = new Map(earlier.differing);
  const after = new Map(later.differing);
  if (repository && earlier.head !== later.head) {
    for (const change of await listChanges(repository, earlier.head, later.head)) {
      if (!before.has(change.path)) before.set(change.path, contentOf(change.before));
      if (!after.has(change.path)) after.set(change.path, contentOf(change.after));
    }
  }
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .flatMap((path) => relativePath(root, join(repository?.top ?? root, path)) ?? [])
    .sort();
}

/** Whether any file differs. A state whose commit git no longer has cannot be shown to be the same. */
export async function hasChanged(root: string, earlier: TreeState, later: TreeState): Promise<boolean> {
  try {
    return (await changedBetween(root, earlier, later)).length > 0;
  } catch (error) {
    if (error instanceof Failure) return true;
    throw error;
  }
}
