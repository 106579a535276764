// The stop gate: whether an agent may end its turn. It sends nothing. It runs on every turn, so the ledger is loaded
// only once files have changed.
import { withGitCache } from '../context/git/cached.ts';
import { openRepository, type Repository } from '../context/git/git.ts';
import { findCommit } from '../context/git/objects.ts';
import { hasChanged, readTreeState, type TreeState, treeStateIn } from '../context/git/tree-state.ts';
import { readStatus } from '../context/git/worktree.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { CheckResult } from '../review/output/check-result.ts';
import { recallTurns, rememberTurn, type Turn } from './turns.ts';

/** Codex has no limit of its own, and an agent that edits after every block would never stop. */
const MOST_BLOCKS_IN_A_ROW = 3;

/** What a person changes between two turns is not the agent's doing. */
export async function startTurn(root: string, session: string): Promise<void> {
  const blocks = recallTurns(root).turns.find((turn) => turn.session === session)?.blocks ?? 0;
  rememberTurn(root, { session, at: Date.now(), tree: await readTreeState(root), blocks });
}

/** What stands in the way of ending the turn, if anything does. `wasBlocked`: a hook has made this turn go on. */
export async function endTurn(
  workspace: Workspace,
  session: string,
  wasBlocked: boolean,
): Promise<CheckResult | undefined> {
  const { root } = workspace;
  const opened = openRepository(root);
  if (!opened) return undefined;
  const repository = withGitCache(opened);
  const { turns, told } = recallTurns(root);
  // The gate may have been installed during the turn.
  const start = turns.find((turn) => turn.session === session) ?? turns.at(-1);
  const blocks = wasBlocked ? (start?.blocks ?? 0) : 0;
  const tree = await treeStateIn(root, { repository, status: await readStatus(repository) });
  const hasEdits = !start || (await hasEdited(repository, start, tree));

  const mayBlock = hasEdits && blocks < MOST_BLOCKS_IN_A_ROW;
  const due = mayBlock ? await (await import('./due.ts')).whatIsDue(workspace, repository) : undefined;
  const blocking = due && !told.includes(due.change) ? due : undefined;
  rememberTurn(root, { session, at: Date.now(), tree, blocks: blocking ? blocks + 1 : blocks }, blocking?.change);
  return blocking;
}

/** Checking out or pulling commits that were there before the turn changes files, and is no edit. */
async function hasEdited({ root, git }: Repository, { tree: before, at }: Turn, now: TreeState): Promise<boolean> {
  const commit = now.head !== null && now.head !== before.head ? await findCommit(git, now.head) : undefined;
  // git records whole seconds.
  const isCheckout = commit !== undefined && commit.time + 1000 <= at;
  if (!isCheckout) return hasChanged(root, before, now);
  const earlier = new Map(before.differing);
  return now.differing.some(([path, content]) => earlier.get(path) !== content);
}
