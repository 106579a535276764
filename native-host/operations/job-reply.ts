import { ERRORS } from '../../shared/errors/index.ts';
import { isLive, type Job } from '../../shared/job.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { jobText } from './job-text.ts';
import type { Caller, Reply } from './operation.ts';

/** The job without what only workers need. */
export function publicJob(record: JobRecord, stale: boolean | null = null): Job {
  const { socket: _socket, identity: _identity, byPerson: _byPerson, ...job } = record;
  return { ...job, stale };
}

export async function jobReply(record: JobRecord, caller: Caller): Promise<Reply> {
  const job = publicJob(record, await isStale(record));
  return { json: job, text: jobText(job, caller.face), exit: exitStatus(job), job: record };
}

async function isStale({ id, kind, verdict }: JobRecord): Promise<boolean | null> {
  if (kind !== 'review' || verdict === null) return null;
  const { reviewIsStale } = await import('./review-state.ts');
  return reviewIsStale(jobPath(id));
}

function exitStatus({ state, kind, verdict, incomplete, error }: Job): number {
  if (state === 'completed') return incomplete || (kind === 'review' && verdict !== 'approved') ? 1 : 0;
  if (state === 'blocked' && kind === 'review') return 1;
  if (isLive(state) || state === 'needs_input' || state === 'blocked') return 4;
  return state === 'failed' && error ? ERRORS[error.code].exit : 3;
}
