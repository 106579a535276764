// Which files a job changed, by comparing the workspace with how it was. Codex's own events miss what commands write.
import { join } from 'node:path';
import { fields, openRepository } from '../context/git/git.ts';
import { changedBetween, readTreeState, type TreeState } from '../context/git/tree-state.ts';
import { relativePath } from '../guard/paths.ts';
import type { RunningJob } from '../jobs/runner.ts';
import { updateExecution } from '../models/codex/execution.ts';
import type { Item } from '../models/codex/protocol.ts';

/** `settled` means that the job's record holds every change since `before`. */
type Baseline = { before: TreeState; earlier: string[]; patched: string[]; settled?: boolean };

type ChangeTracker = {
  /** Compares in the background after a step that can change files. */
  see(item: Item): void;
  /** Compares for the last time. False if that failed. */
  settle(): Promise<boolean>;
};

export async function trackChanges(job: RunningJob): Promise<ChangeTracker> {
  const root = job.record.workspace;
  const saved = job.load<Baseline>('baseline');
  // What others changed while a failed job lay still is not that job's work.
  const baseline =
    saved && !saved.settled
      ? saved
      : { before: await readTreeState(root), earlier: job.record.execution?.changedFiles ?? [], patched: [] };
  job.save('baseline', baseline);
  let latest = Promise.resolve(true);
  let queued = false;

  async function compare(): Promise<boolean> {
    queued = false;
    const changed = await changedBetween(root, baseline.before, await readTreeState(root));
    const all = new Set([...baseline.earlier, ...changed, ...(await ignoredAmong(root, baseline.patched))]);
    const changedFiles = [...all].sort();
    if (changedFiles.join('\0') !== job.record.execution?.changedFiles.join('\0'))
      updateExecution(job, { changedFiles });
    return true;
  }

  function refresh(): Promise<boolean> {
    if (!queued) latest = latest.then(compare).catch(() => false);
    queued = true;
    return latest;
  }

  return {
    see(item) {
      if (item.type === 'fileChange' && item.status === 'completed') {
        baseline.patched.push(...item.changes.flatMap(({ path }) => relativePath(root, path) || []));
        job.save('baseline', baseline);
      }
      if (item.type === 'fileChange' || item.type === 'commandExecution') void refresh();
    },
    async settle() {
      const settled = await refresh();
      job.save('baseline', { ...baseline, settled });
      return settled;
    },
  };
}

/** A comparison leaves out what git ignores, but an edit to a file such as `.env` must show. */
async function ignoredAmong(root: string, paths: string[]): Promise<string[]> {
  const repository = openRepository(root);
  if (!repository || paths.length === 0) return [];
  const named = [...new Set(paths)].map((path) => join(root, path));
  const output = await repository.git([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...named,
  ]);
  return fields(output).flatMap((path) => relativePath(root, join(repository.top, path)) ?? []);
}
