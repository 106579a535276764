// What the stop gate remembers of a worktree between the turns of its agents.
import type { TreeState } from '../context/git/tree-state.ts';
import { digest } from '../system/digest.ts';
import { statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';

const MOST_SESSIONS = 10;
const MOST_TOLD = 100;

/** `tree` is how the files stood `at` the start of the session's turn. `blocks` counts those that it has had in a row. */
export type Turn = { session: string; at: number; tree: TreeState; blocks: number };

/** Both are oldest first. `told` holds the ids of the changes that a turn has been blocked for. */
type Memory = { turns: Turn[]; told: string[] };

const path = (root: string): string => statePath('turns', `${digest(root).slice(0, 32)}.json`);

export const recallTurns = (root: string): Memory => peekStored<Memory>(path(root)) ?? { turns: [], told: [] };

export function rememberTurn(root: string, turn: Turn, toldOf?: string): void {
  const { turns, told } = recallTurns(root);
  writeStored(path(root), {
    turns: [...turns.filter(({ session }) => session !== turn.session), turn].slice(-MOST_SESSIONS),
    told: toldOf ? [...told, toldOf].slice(-MOST_TOLD) : told,
  });
}
