import { existsSync, rmSync, statSync } from 'node:fs';
import { ifPresent, listFolder } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { readStored } from '../system/stored.ts';
import { isLive } from '../../shared/job.ts';
import { admissionQueue } from './admit.ts';
import type { KeyEntry } from './keys.ts';
import { isResumable, jobPath, listJobIds, peekJob } from './store.ts';
import { exclusively } from './tickets.ts';
import { jobsThatTopicsNeed } from './topics.ts';

const DAY_MS = 86_400_000;

/** Deletes finished jobs, but for those that a topic needs and, unless `all`, those that can still go on. */
export async function pruneJobs({
  days,
  all,
}: {
  days: number;
  all: boolean;
}): Promise<{ deleted: number; kept: number }> {
  const needed = jobsThatTopicsNeed();
  const ids = listJobIds();
  let deleted = 0;
  for (const id of ids) if (!needed.has(id) && (await pruneJob(id, days, all))) deleted++;

  for (const name of listFolder(statePath('keys'))) {
    const path = statePath('keys', name);
    const entry = readStored<KeyEntry>(path);
    if (entry && !existsSync(jobPath(entry.id))) rmSync(path, { force: true });
  }
  return { deleted, kept: ids.length - deleted };
}

async function pruneJob(id: string, days: number, all: boolean): Promise<boolean> {
  const remove = (): true => (rmSync(jobPath(id), { recursive: true, force: true }), true);
  const record = await peekJob(id);
  // A folder with no record is being prepared right now, or was left by a worker that died at it.
  if (!record) return isOlder(ifPresent(() => statSync(jobPath(id)).mtimeMs) ?? Infinity, 1) && remove();
  if (isLive(record.state) || !isOlder(Date.parse(record.updatedAt), days)) return false;
  if (!isResumable(record) && record.state !== 'needs_input' && record.state !== 'blocked') return remove();
  const notResumed = async (): Promise<boolean> => (await peekJob(id))?.socket === record.socket;
  return (
    all && exclusively(admissionQueue(record.workspace, record.kind), async () => (await notResumed()) && remove())
  );
}

function isOlder(time: number, days: number): boolean {
  return time <= Date.now() - days * DAY_MS;
}
