import type { JobKind } from '../../shared/job.ts';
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
  return (await RUNNERS[kind]()).runner;
}

export function runWorker(): Promise<void> {
  return serveWorker(loadRunner, openWorkerLog(logText));
}
