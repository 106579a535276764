import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolder, openRepository } from './git.ts';

/** The worktrees that have files: not a bare repository, and not one whose folder has been deleted. */
export async function worktreesAround(root: string): Promise<string[]> {
  const repository = openRepository(root);
  if (!repository) return [];
  // Most repositories never had a second one, and are spared a git process.
  const own = gitFolder(repository.top);
  if (!['worktrees', 'commondir'].some((name) => existsSync(join(own, name)))) return [repository.top];
  const entries = (await repository.git(['worktree', 'list', '--porcelain'])).toString().split('\n\n');
  return entries.flatMap((entry) => {
    const folder = /^worktree (.*)/.exec(entry)?.[1];
    return folder && !/^bare$/m.test(entry) && existsSync(folder) ? [realpathSync.native(folder)] : [];
  });
}
