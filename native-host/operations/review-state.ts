import { Failure } from '../../shared/errors/index.ts';
import type { JobRecord } from '../jobs/store.ts';
import type { Caller, Reply } from './operation.ts';

export async function reviewIsStale(_jobFolder: string): Promise<boolean | null> {
  return null;
}

export async function reopenReview(_record: JobRecord, _caller: Caller): Promise<Reply> {
  throw new Failure('wrong_state');
}
