import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { relativePath } from '../../guard/paths.ts';
import { digest } from '../../system/digest.ts';
import { openRepository, type Repository } from '../git/git.ts';
import { blobId, findCommit } from '../git/objects.ts';
import { matchingPaths } from '../git/pathspecs.ts';
import { changedBetween, readTreeState, stateOf, type TreeState } from '../git/tree-state.ts';
import { readOnDisk, stampOf, statIfReadable } from '../git/worktree.ts';
import { type Range, resolveScope, type Scope } from './scope.ts';

/** What a review saw, and how its files stood on disk, where that is not what it saw. */
export type Freshness = { reviewed: TreeState; onDisk?: string };

/** `paths` are those of the change that are reviewed. */
export function freshnessOf({ top }: Repository, scope: Scope, range: Range, paths: string[]): Freshness {
  const isPending = scope.type === 'uncommitted' || scope.type === 'staged';
  const reviewed = isPending ? stateOf(range.base, range.changes) : stateOf(range.head, []);
  const ignoresDisk = scope.type === 'uncommitted' || (scope.type === 'base' && scope.head !== undefined);
  return ignoresDisk ? { reviewed } : { reviewed, onDisk: digestOnDisk(top, paths) };
}

/** Whether the scope now holds other content, or a reviewed file was edited. Committing what was reviewed is neither. */
export async function isStale(
  root: string,
  scope: Scope,
  paths: string[],
  { reviewed, onDisk }: Freshness,
): Promise<boolean> {
  const repository = openRepository(root);
  if (!repository) return true;
  if (onDisk !== undefined && onDisk !== digestOnDisk(repository.top, paths)) return true;
  if (scope.type === 'commit') return false;
  try {
    const now = await currentState(repository, scope);
    const changed = await changedBetween(root, reviewed, now);
    if (changed.length === 0 || !scope.paths) return changed.length > 0;
    const matching = await matchingPaths(repository, scope.paths, [reviewed.head, now.head]);
    const fromTop = changed.map((path) => relativePath(repository.top, join(root, path)) ?? '');
    return fromTop.some((path) => matching.has(path) || paths.includes(path));
  } catch (error) {
    // The result can still be read when its repository cannot, but nothing then vouches for the files.
    if (error instanceof Failure) return true;
    throw error;
  }
}

async function currentState(repository: Repository, scope: Scope): Promise<TreeState> {
  if (scope.type === 'uncommitted') return readTreeState(repository.root);
  if (scope.type === 'base') return stateOf((await findCommit(repository.git, scope.head ?? 'HEAD'))?.id ?? null, []);
  const { head, changes } = await resolveScope(repository, scope);
  return stateOf(head, changes);
}

function digestOnDisk(top: string, paths: string[]): string {
  return digest(
    paths.map((path) => {
      const bytes = readOnDisk(join(top, path));
      const stats = statIfReadable(join(top, path));
      return 'refused' in bytes ? stats?.isFile() && stampOf(stats) : blobId(bytes, null);
    }),
  );
}
