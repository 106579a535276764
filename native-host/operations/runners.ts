import type { JobKind } from '../../shared/job.ts';
import { inWorkspace } from '../guard/current-workspace.ts';
import type { AnyRunner } from '../jobs/admit.ts';
import { serveWorker } from '../jobs/worker.ts';
import { openWorkerLog } from '../jobs/worker-log.ts';
import { logText } from './fault-log.ts';

const RUNNERS: Record<JobKind, () => Promise<{ runner: AnyRunner }>> = {
  ask: () => import('../ask/runner.ts'),
  review: () => import('../review/runner.ts'),
  codex: () => import('../tasks/runner.ts'),
  search: () => import('../search/runner.ts'),
};

export async function loadRunner(kind: JobKind): Promise<AnyRunner> {
  const { runner } = await RUNNERS[kind]();
  // Each step reads the withheld files anew, as a job may wait for hours between the two.
  return {
    ...runner,
    prepare: (order, folder) => inWorkspace(order.workspace.root, () => runner.prepare(order, folder)),
    run: (task, job) => inWorkspace(job.record.workspace, () => runner.run(task, job)),
  };
}

export function runWorker(): Promise<void> {
  return serveWorker(loadRunner, openWorkerLog(logText));
}
