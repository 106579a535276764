// The stop gate: whether an agent may end its turn. It sends nothing. It runs on every turn, so the ledger is loaded
// only once files have changed.
import { hasChanged, readTreeState } from '../context/git/tree-state.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { CheckResult } from '../review/output/check-result.ts';
import { recallTurns, rememberTurn } from './turns.ts';

/** Codex has no limit of its own, and an agent that edits after every block would never stop. */
const MOST_BLOCKS_IN_A_ROW = 3;

/** What a person changes between two turns is not the agent's doing. */
export async function startTurn(root: string, session: string): Promise<void> {
  const blocks = recallTurns(root).turns.find((turn) => turn.session === session)?.blocks ?? 0;
  rememberTurn(root, { session, tree: await readTreeState(root), blocks });
}

/** What stands in the way of ending the turn, if anything does. `wasBlocked`: a hook has made this turn go on. */
export async function endTurn(
  workspace: Workspace,
  session: string,
  wasBlocked: boolean,
): Promise<CheckResult | undefined> {
  const { root } = workspace;
  const { turns, told } = recallTurns(root);
  // The gate may have been installed during the turn.
  const start = turns.find((turn) => turn.session === session) ?? turns.at(-1);
  const blocks = wasBlocked ? (start?.blocks ?? 0) : 0;
  const tree = await readTreeState(root);
  const hasEdits = !start || (await hasChanged(root, start.tree, tree));

  const due = hasEdits && blocks < MOST_BLOCKS_IN_A_ROW ? await whatIsDue(workspace) : undefined;
  const blocking = due && !told.includes(due.change) ? due : undefined;
  rememberTurn(root, { session, tree, blocks: blocking ? blocks + 1 : blocks }, blocking?.change);
  return blocking;
}

/** Nothing while a review runs, or where only a person can go on. */
async function whatIsDue(workspace: Workspace): Promise<CheckResult | undefined> {
  const [{ liveJobs }, { checkCode }, { checkResult }] = await Promise.all([
    import('../jobs/live.ts'),
    import('../review/check.ts'),
    import('../review/output/check-result.ts'),
  ]);
  const [jobs, checked] = await Promise.all([liveJobs(), checkCode(workspace, undefined, { scope: {} })]);
  const isUnderReview = jobs.some((job) => job.kind === 'review' && job.workspace === workspace.root);
  const result = checkResult(checked, workspace.root);
  const canAgentHelp = result.verdict === 'changes_requested' || result.unread.length > 0;
  const isBlocked = checked.standing.stuck.length > 0;
  return !result.approved && canAgentHelp && !isUnderReview && !isBlocked ? result : undefined;
}
