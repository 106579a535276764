// An index of the jobs that ended in trouble and that the person has not looked at. A job is entered when it starts,
// since a worker that dies can enter nothing, and leaves when it ends well.
import { join } from 'node:path';
import type { JobState } from '../../shared/job.ts';
import { digest } from '../system/digest.ts';
import { listFolder, removePath, writeAtomically } from '../system/files.ts';
import { privateFolder, statePath } from '../system/paths.ts';
import type { JobRecord } from './store.ts';
import { topicQueue } from './topics.ts';

const TROUBLE: JobState[] = ['needs_input', 'blocked', 'failed', 'interrupted', 'unknown'];

export const isTrouble = (state: JobState): boolean => TROUBLE.includes(state);

export const unseenFolder = (): string => privateFolder(statePath('unseen'));

/** An earlier job on its topic leaves, since someone has gone on from it. */
export function markUnseen(record: JobRecord): void {
  const topic = record.topic === null ? 'none' : digest(topicQueue(record)).slice(0, 16);
  if (record.topic !== null) removeEntries((name) => name.endsWith(topic) && name < record.id);
  writeAtomically(join(unseenFolder(), `${record.id}.${topic}`), '');
}

export const markSeen = (id: string): void => removeEntries((name) => name.startsWith(`${id}.`));

/** Newest first, with those of live jobs among them. */
export function unseenIds(): string[] {
  return listFolder(unseenFolder())
    .map((name) => name.slice(0, name.indexOf('.')))
    .sort()
    .reverse();
}

function removeEntries(isMeant: (name: string) => boolean): void {
  const folder = unseenFolder();
  for (const name of listFolder(folder).filter(isMeant)) removePath(join(folder, name));
}
