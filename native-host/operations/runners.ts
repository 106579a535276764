import type { JobKind } from '../../shared/job.ts';
import type { AnyRunner } from '../jobs/admit.ts';

const RUNNERS: Record<JobKind, () => Promise<{ runner: AnyRunner }>> = {
  ask: () => import('../dialogue/ask-runner.ts'),
  review: () => import('../review/runner.ts'),
  codex: () => import('../tasks/runner.ts'),
  search: () => import('../search/runner.ts'),
};

export async function loadRunner(kind: JobKind): Promise<AnyRunner> {
  return (await RUNNERS[kind]()).runner;
}
