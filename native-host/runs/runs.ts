import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { joinSafe, safe, type SafeText, sliceSafe } from '../guard/safe-text.ts';
import { safeName } from '../guard/text.ts';
import { repositoryTop, type Workspace } from '../guard/workspace.ts';
import { isUntouchedFor } from '../system/age.ts';
import { digest } from '../system/digest.ts';
import { listFolder } from '../system/files.ts';
import { isWithin, statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';
import type { Section } from '../context/pack/pack.ts';
import { withoutWithheld } from './printed-files.ts';
import { hasChanged, type TreeState, treeStateIn } from '../context/git/tree-state.ts';
import { readWithheldTexts, type WithheldTexts } from '../context/snapshot/withheld-texts.ts';
import { readCheckout } from '../context/git/worktree.ts';

const KEPT_RUNS = 20;
const LATEST_RUNS = 5;

export type Run = {
  /** `observed`: dualbrain ran it. `claimed`: an agent says that it ran. */
  source: 'observed' | 'claimed';
  command: SafeText;
  /** As a shell reports it: 128 and the signal's number, if one ended it. */
  exitCode: number;
  durationMs?: number;
  /** The start and end of what it printed. */
  output: SafeText;
  /** Files that changed while it ran, so that it may have seen either version. */
  changedMeanwhile: string[];
};

/** `elsewhere`: it ran on other content than is reviewed, as when a fix on disk is not staged. */
type RecordedRun = Run & { endedAt: string; stale: boolean; elsewhere: boolean };

type StoredRun = Run & { endedAt: string; folder: string; tree: TreeState };

/** Shared by a whole repository, since a person and an agent may work in different parts of it. */
const runsFolder = (root: string): string => statePath('runs', digest(repositoryTop(root) ?? root).slice(0, 32));

const newestFirst = (folder: string): string[] => listFolder(folder).sort().reverse();

/** What a run is checked against, when it is recorded and when it is attached. */
export async function readTreeAndWithheld(root: string): Promise<[TreeState, WithheldTexts]> {
  const checkout = await readCheckout(root);
  return Promise.all([treeStateIn(root, checkout), readWithheldTexts(root, checkout)]);
}

/** `tree` is the state in which the run left the workspace. */
export function storeRun({ root, folder }: Workspace, run: Run, tree: TreeState): void {
  const store = runsFolder(root);
  const stored: StoredRun = { ...run, endedAt: new Date().toISOString(), folder, tree };
  const microseconds = Math.floor((performance.timeOrigin + performance.now()) * 1000);
  writeStored(join(store, `${microseconds}-${randomBytes(4).toString('hex')}.json`), stored);
  for (const name of newestFirst(store).slice(KEPT_RUNS)) rmSync(join(store, name), { force: true });
}

/** In every workspace. Returns how many. */
export function deleteRunsOlderThan(days: number): number {
  const stores = listFolder(statePath('runs')).map((name) => statePath('runs', name));
  const paths = stores.flatMap((store) => listFolder(store).map((name) => join(store, name)));
  const old = paths.filter((path) => isUntouchedFor(path, days));
  for (const path of old) rmSync(path, { force: true });
  return old.length;
}

/** The latest run of each of a workspace's last few commands, newest first. A claim never displaces an observation. */
export async function latestRuns({ root }: Workspace, reviewed?: TreeState): Promise<RecordedRun[]> {
  const store = runsFolder(root);
  const latest = new Map<string, StoredRun>();
  for (const run of newestFirst(store).flatMap((name) => peekStored<StoredRun>(join(store, name)) ?? [])) {
    const key = (source: Run['source']): string => digest(source, run.folder, run.command);
    if (isWithin(root, run.folder) && !latest.has(key(run.source)) && !latest.has(key('observed')))
      latest.set(key(run.source), run);
  }
  if (latest.size === 0) return [];
  const [now, withheld] = await readTreeAndWithheld(root);
  const observed = [...latest.values()].filter(({ source }) => source === 'observed').slice(0, LATEST_RUNS);
  const runs = [...latest.values()].filter((run, index) => index < LATEST_RUNS || observed.includes(run));
  return Promise.all(
    runs.map(async ({ tree, ...run }) => ({
      ...run,
      // A rule may be newer than the run.
      output: withoutWithheld(run.output, withheld),
      stale: await hasChanged(root, tree, now),
      elsewhere: reviewed !== undefined && (await hasChanged(root, tree, reviewed)),
    })),
  );
}

/** A run for `pack`. The title says how far it can be trusted. */
export function runSection(run: RecordedRun): Section {
  const command = sliceSafe(safeName(run.command), 0, 300);
  const meanwhile = run.changedMeanwhile.slice(0, 5).map(safeName);
  const facts = [
    safe`exit status ${run.exitCode}`,
    run.durationMs !== undefined && safe`${Math.round(run.durationMs / 100) / 10} s`,
    run.source === 'observed' ? safe`observed by dualbrain` : safe`the agent's claim, not an observation`,
    run.stale ? safe`stale: files have changed since` : safe`no file has changed since`,
    !run.stale && run.elsewhere && safe`it ran on the files on disk, which differ from what is reviewed`,
    meanwhile.length > 0 && safe`files that changed while it ran include ${joinSafe(meanwhile, safe`, `)}`,
  ].filter((fact) => fact !== false);
  const title = safe`Recorded run: ${command} (${joinSafe(facts, safe`; `)})`;
  return { path: `output of ${command}`, title, body: run.output, excused: true };
}
