import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { phrase } from '../../shared/phrases.ts';
import { restoreSafe } from '../guard/restore.ts';
import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from '../guard/safe-text.ts';
import { safeName } from '../guard/text.ts';
import { repositoryTop, type Workspace } from '../guard/workspace.ts';
import { isUntouchedFor } from '../system/age.ts';
import { digest } from '../system/digest.ts';
import { listFolder, readText, writeAtomically } from '../system/files.ts';
import { isWithin, statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';
import type { Section } from '../context/pack/pack.ts';
import { joinNotes, type WithheldTexts, withoutWithheld } from '../guard/printed-files.ts';
import { hasChanged, type TreeState, treeStateIn } from '../context/git/tree-state.ts';
import { readWithheldTexts } from '../context/snapshot/withheld-texts.ts';
import { readCheckout } from '../context/git/worktree.ts';

/** Of each source, so that claims cannot push an observed run out. */
const KEPT_RUNS = 20;
const LATEST_RUNS = 5;
/** Older formats named a run by its time in microseconds, which has this many. */
const NUMBER_DIGITS = 16;

export type Run = {
  /** `observed`: dualbrain ran it. `claimed`: an agent says that it ran. */
  source: 'observed' | 'claimed';
  command: SafeText;
  /** As a shell reports it: 128 and the signal's number, if one ended it. */
  exitCode: number;
  durationMs?: number;
  /** What it printed, or an excerpt that holds its failures. */
  output: SafeText;
  /** Files that changed while it ran, so that it may have seen either version. */
  changedMeanwhile: string[];
};

/** `logLines` counts the lines of the log beside it, which a run has if its output is only an excerpt. */
type StoredRun = Run & { endedAt: string; folder: string; tree: TreeState; logLines?: number };

/** `elsewhere`: it ran on other content than is reviewed, as when a fix on disk is not staged. */
export type RecordedRun = Omit<StoredRun, 'tree'> & { id: string; stale: boolean; elsewhere: boolean };

/** Shared by a whole repository, since a person and an agent may work in different parts of it. */
const runsFolder = (root: string): string => statePath('runs', digest(repositoryTop(root) ?? root).slice(0, 32));

// A record is named `NUMBER-ID.json`, or `NUMBER-ID.claimed.json`. Numbers count up, as a clock may be set back.
const newestFirst = (folder: string): string[] =>
  listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .reverse();
const idOf = (name: string): string => name.split(/[-.]/)[1] ?? '';
const isClaim = (name: string): boolean => name.endsWith('.claimed.json');
const logBeside = (record: string): string => record.replace(/json$/, 'log');

function readRun(store: string, name: string): (StoredRun & { id: string }) | undefined {
  const run = peekStored<StoredRun>(join(store, name));
  return run && { ...run, id: idOf(name) };
}

function deleteRun(record: string): void {
  for (const path of [logBeside(record), record]) rmSync(path, { force: true });
}

/** What a run is checked against, when it is recorded and when it is attached. */
export async function readTreeAndWithheld(root: string): Promise<[TreeState, WithheldTexts]> {
  const checkout = await readCheckout(root);
  return Promise.all([treeStateIn(root, checkout), readWithheldTexts(root, checkout)]);
}

/** `tree` is the state in which the run left the workspace. */
export function storeRun({ root, folder }: Workspace, run: Run, log: SafeText, tree: TreeState): void {
  const store = runsFolder(root);
  const [latest = '0'] = newestFirst(store);
  const number = String(Number.parseInt(latest, 10) + 1).padStart(NUMBER_DIGITS, '0');
  const name = `${number}-${randomBytes(4).toString('hex')}${run.source === 'claimed' ? '.claimed' : ''}.json`;
  const logLines = log === run.output ? undefined : safeLines(log).length;
  const stored: StoredRun = { ...run, endedAt: new Date().toISOString(), folder, tree, logLines };
  // The record goes first and is deleted last, so that no log is ever left without one.
  writeStored(join(store, name), stored);
  const alike = newestFirst(store).filter((other) => isClaim(other) === isClaim(name));
  for (const old of alike.slice(KEPT_RUNS)) deleteRun(join(store, old));
  if (logLines !== undefined) writeAtomically(logBeside(join(store, name)), log);
}

/** In every workspace. Returns how many. */
export function deleteRunsOlderThan(days: number): number {
  const stores = listFolder(statePath('runs')).map((name) => statePath('runs', name));
  const records = stores.flatMap((store) => newestFirst(store).map((name) => join(store, name)));
  const old = records.filter((path) => isUntouchedFor(path, days));
  old.forEach(deleteRun);
  return old.length;
}

/** The latest run of each of a workspace's last few commands, newest first. A claim never displaces an observation. */
export async function latestRuns({ root }: Workspace, reviewed?: TreeState): Promise<RecordedRun[]> {
  const store = runsFolder(root);
  const latest = new Map<string, StoredRun & { id: string }>();
  for (const run of newestFirst(store).flatMap((name) => readRun(store, name) ?? [])) {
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
      output: joinNotes(withoutWithheld(run.output, withheld)),
      stale: await hasChanged(root, tree, now),
      elsewhere: reviewed !== undefined && (await hasChanged(root, tree, reviewed)),
    })),
  );
}

/** All that was recorded of a run's output, numbered as its excerpt's notes say. Nothing, if the workspace has no such run. */
export async function readRunLog({ root }: Workspace, id: string): Promise<SafeText | undefined> {
  const store = runsFolder(root);
  const name = newestFirst(store).find((each) => idOf(each) === id);
  const run = name && readRun(store, name);
  if (!run || !isWithin(root, run.folder)) return undefined;
  const log = run.logLines === undefined ? run.output : readText(logBeside(join(store, name)));
  if (log === undefined) return undefined;
  return withoutWithheld(restoreSafe(log), await readWithheldTexts(root, await readCheckout(root)));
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
    run.logLines !== undefined && safe`an excerpt of log ${safeName(run.id)}, which has ${run.logLines} lines`,
    meanwhile.length > 0 && safe`files that changed while it ran include ${joinSafe(meanwhile, safe`, `)}`,
  ].filter((fact) => fact !== false);
  const title = safe`Recorded run: ${command} (${joinSafe(facts, safe`; `)})`;
  return { path: phrase('run_output', command), title, body: run.output, excused: true };
}
