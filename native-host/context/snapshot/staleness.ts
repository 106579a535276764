import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { openRepository, type Repository } from '../git/git.ts';
import { blobId, findCommit } from '../git/objects.ts';
import { type Range, resolveScope, type Scope } from './scope.ts';
import { hasChanged, readTreeState, stateOf, type TreeState } from '../git/tree-state.ts';
import { readOnDisk, stampOf, statIfReadable } from '../git/worktree.ts';

/** What a review saw, and how its files stood on disk, where that is not what it saw. */
export type Freshness = { reviewed: TreeState; onDisk?: string };

export function freshnessOf({ top }: Repository, scope: Scope, range: Range): Freshness {
  const pending = scope.type === 'uncommitted' || scope.type === 'staged';
  const reviewed = stateOf(range.head, pending ? range.changes : []);
  return scope.type === 'uncommitted' ? { reviewed } : { reviewed, onDisk: digestOnDisk(top, range) };
}

/** Whether the scope now holds other content, or a reviewed file was edited. Committing what was reviewed is neither. */
export async function isStale(
  root: string,
  scope: Scope,
  range: Range,
  { reviewed, onDisk }: Freshness,
): Promise<boolean> {
  const repository = openRepository(root);
  if (!repository) return true;
  if (onDisk !== undefined && onDisk !== digestOnDisk(repository.top, range)) return true;
  if (scope.type === 'commit') return false;
  return hasChanged(root, reviewed, await currentState(repository, scope));
}

async function currentState(repository: Repository, scope: Scope): Promise<TreeState> {
  if (scope.type === 'uncommitted') return readTreeState(repository.root);
  if (scope.type === 'base') return stateOf((await findCommit(repository.git, 'HEAD'))?.id ?? null, []);
  const { head, changes } = await resolveScope(repository, scope);
  return stateOf(head, changes);
}

function digestOnDisk(top: string, { changes }: Range): string {
  return digest(
    changes.map(({ path }) => {
      const bytes = readOnDisk(join(top, path));
      const stats = statIfReadable(join(top, path));
      return 'refused' in bytes ? stats?.isFile() && stampOf(stats) : blobId(bytes, null);
    }),
  );
}
