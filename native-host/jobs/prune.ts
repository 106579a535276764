import { existsSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { isDiskFull } from '../../shared/errors/index.ts';
import { isLive, isResumable, type JobKind } from '../../shared/job.ts';
import { isOlder, isUntouchedFor } from '../system/age.ts';
import { listFolder } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { isListening } from '../system/sockets.ts';
import { peekStored } from '../system/stored.ts';
import { admissionQueue } from './admit.ts';
import { liveJobs } from './live.ts';
import { deleteOldCounts } from './message-count.ts';
import { jobPath, type JobRecord, listJobIds, peekJob } from './store.ts';
import { exclusively, type QueueName, removeIdleQueue } from './tickets.ts';
import { type OnTopic, storedTopics, topicQueue } from './topics.ts';
import { markSeen, unseenIds } from './unseen.ts';

/** `isOver` says that a topic will have no next round, so that it needs no job. */
type Choice = { days: number; all: boolean; isOver(this: void, topic: OnTopic & { kind: JobKind }): Promise<boolean> };
type Counts = { deleted: number; kept: number };

/** Deletes finished jobs, but for those that a topic needs or that can still go on. `all` takes those, topics and keys too. */
export function pruneJobs(choice: Choice): Promise<Counts & { topics: number }> {
  return inTurn(['prune'], async () => {
    const topics = choice.all ? await deleteTopics(choice.days) : 0;
    const counts = await deleteJobs(choice);
    await deleteLeftovers(choice.all);
    return { ...counts, topics };
  });
}

/** On a full disk no ticket can be written. Then no job can begin either, and the work goes ahead to free space. */
function inTurn<T>(queue: QueueName, work: () => Promise<T>): Promise<T> {
  let hasBegun = false;
  return exclusively(queue, () => ((hasBegun = true), work())).catch((error: unknown) => {
    if (hasBegun || !isDiskFull(error)) throw error;
    return work();
  });
}

async function deleteTopics(days: number): Promise<number> {
  let deleted = 0;
  for (const { path, ...name } of storedTopics()) {
    await inTurn(admissionQueue(name.workspace, name.kind), async () => {
      const isInUse = (await liveJobs()).some((job) => isDeepStrictEqual(topicQueue(job), topicQueue(name)));
      if (!isInUse && isUntouchedFor(path, days) && remove(path)) deleted++;
    });
  }
  return deleted;
}

async function deleteJobs({ days, all, isOver }: Choice): Promise<Counts> {
  const jobs = new Map<string, JobRecord | undefined>();
  for (const id of listJobIds()) jobs.set(id, await peekJob(id));
  // Read second: a job tells its topic what to keep before it ends.
  const needed = new Set<string>();
  for (const topic of storedTopics()) if (!(await isOver(topic))) topic.needs.forEach((id) => needed.add(id));
  const answered = answeredJobs([...jobs.values()].filter((record) => record !== undefined));

  async function prune(id: string, record: JobRecord | undefined): Promise<boolean> {
    // A folder with no record is being prepared right now, or was left by a worker that died at it.
    if (!record) return isAbandoned(jobPath(id)) && remove(jobPath(id));
    if (isLive(record.state) || !isOlder(Date.parse(record.updatedAt), days)) return false;
    if (!isResumable(record) && (!awaitsReply(record) || answered.has(id))) return remove(jobPath(id));
    const unlessResumed = async (): Promise<boolean> =>
      (await peekJob(id))?.socket === record.socket && remove(jobPath(id));
    return all && inTurn(admissionQueue(record.workspace, record.kind), unlessResumed);
  }

  let deleted = 0;
  for (const [id, record] of jobs) if (!needed.has(id) && (await prune(id, record))) deleted++;
  return { deleted, kept: jobs.size - deleted };
}

const awaitsReply = ({ state }: JobRecord): boolean => state === 'needs_input' || state === 'blocked';

/** The jobs that a later one on their topic has followed up, through to a reply of its own. */
function answeredJobs(newestFirst: JobRecord[]): Set<string> {
  const topics = new Set<string>();
  const answered = new Set<string>();
  for (const record of newestFirst) {
    const topic = JSON.stringify(topicQueue(record));
    if (topics.has(topic)) answered.add(record.id);
    if (record.topic !== null && (record.state === 'completed' || awaitsReply(record))) topics.add(topic);
  }
  return answered;
}

/** What belonged to jobs that are gone, and to processes that were killed. */
async function deleteLeftovers(withKeys: boolean): Promise<void> {
  for (const path of [...(withKeys ? pathsIn('keys') : []), ...pathsIn('notices'), ...pathsIn('told')]) {
    const entry = peekStored<{ id: string }>(path);
    if (entry && !existsSync(jobPath(entry.id))) remove(path);
  }
  for (const path of ['previews', 'archives', 'logs', 'turns'].flatMap(pathsIn))
    if (withKeys || isAbandoned(path)) remove(path);
  for (const id of unseenIds()) if (!existsSync(jobPath(id))) markSeen(id);
  deleteOldCounts();
  for (const folder of pathsIn('queues').filter(isAbandoned)) await removeIdleQueue(folder);
  for (const socket of pathsIn('run').filter(isAbandoned)) if (!(await isListening(socket))) remove(socket);
}

const pathsIn = (name: string): string[] => listFolder(statePath(name)).map((entry) => statePath(name, entry));
const remove = (path: string): true => (rmSync(path, { recursive: true, force: true }), true);
const isAbandoned = (path: string): boolean => isUntouchedFor(path, 1);
