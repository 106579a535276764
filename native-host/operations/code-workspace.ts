import { isAbsolute } from 'node:path';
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
  const worktrees = await (await import('../context/git/worktree-list.ts')).worktreesAround(workspace.root);
  if (worktrees.length < 2) return workspace;
  throw new Failure(
    'workspace_needed',
    `This repository has several worktrees, and dualbrain cannot tell which one you are in: ${worktrees.join(', ')}.`,
    'Pass the absolute path of the folder that you work in as `workspace`.',
  );
}
