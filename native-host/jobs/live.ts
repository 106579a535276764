// An index of the jobs that have a worker, so that finding them takes no scan of the history.
import { join } from 'node:path';
import { isLive } from '../../shared/job.ts';
import { digest } from '../system/digest.ts';
import { listFolder, removePath, writeAtomically } from '../system/files.ts';
import { privateFolder, statePath } from '../system/paths.ts';
import { type JobRecord, peekJob } from './store.ts';

/** Gains an entry whenever a job starts or resumes, so it can be watched. */
export const liveFolder = (): string => privateFolder(statePath('live'));

// The name is the worker's own: clearing a dead worker's entry cannot hit that of one that has resumed the job.
const entryName = (record: JobRecord): string => `${record.id}.${digest(record.socket).slice(0, 8)}`;

/** Lists the job, and returns the function that takes it off the list. */
export function markLive(record: JobRecord): () => void {
  const path = join(liveFolder(), entryName(record));
  writeAtomically(path, '');
  return () => removePath(path);
}

/** Oldest first. */
export async function liveJobs(): Promise<JobRecord[]> {
  const folder = liveFolder();
  const check = async (name: string): Promise<JobRecord[]> => {
    const record = await peekJob(name.slice(0, name.indexOf('.')));
    if (record && isLive(record.state) && entryName(record) === name) return [record];
    removePath(join(folder, name));
    return [];
  };
  return (await Promise.all(listFolder(folder).sort().map(check))).flat();
}
