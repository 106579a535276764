import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Caller } from './operation.ts';

/**
 * The workspace of an operation that reads or runs code. A sub-agent in a worktree of its own shares its parent's MCP
 * server, which cannot see where a call comes from. So among several worktrees, only an absolute path will do.
 */
export async function codeWorkspace(requested: string | undefined, caller: Caller): Promise<Workspace> {
  const workspace = await caller.workspace(requested);
  if (caller.face !== 'mcp' || isAbsolute(requested ?? '')) return workspace;
  const worktrees = await worktreesAround(workspace.root);
  if (worktrees.length < 2) return workspace;
  throw new Failure(
    'workspace_needed',
    `This repository has several worktrees, and dualbrain cannot tell which one you are in: ${worktrees.join(', ')}.`,
    'Pass the absolute path of the folder that you work in as `workspace`.',
  );
}

/** Those that have files: not a bare repository, and not one whose folder has been deleted. */
async function worktreesAround(root: string): Promise<string[]> {
  const { gitFolder, openRepository } = await import('../context/git/git.ts');
  const repository = openRepository(root);
  if (!repository) return [];
  // Most repositories never had a second one, and are spared a git process.
  const own = gitFolder(repository.top);
  if (!['worktrees', 'commondir'].some((name) => existsSync(join(own, name)))) return [];
  const entries = (await repository.git(['worktree', 'list', '--porcelain'])).toString().split('\n\n');
  return entries.flatMap((entry) => {
    const folder = /^worktree (.*)/.exec(entry)?.[1];
    return folder && !/^bare$/m.test(entry) && existsSync(folder) ? [realpathSync.native(folder)] : [];
  });
}
