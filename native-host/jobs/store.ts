import { randomBytes } from 'node:crypto';
import { mayBeOut } from '../../shared/delivery.ts';
import { Failure } from '../../shared/errors/index.ts';
import { type Finding, isLive, isResumable, type WordedJob } from '../../shared/job.ts';
import { type Stage, type StageCode, stageText, toStage } from '../../shared/stages.ts';
import { digest } from '../system/digest.ts';
import { listFolder } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { isListening } from '../system/sockets.ts';
import { readStored, unlessDamaged, writeStored } from '../system/stored.ts';

/** A job as stored. Only its worker writes it, and never after a final state. */
export type JobRecord = Omit<WordedJob, 'stale'> & {
  /** The address of the worker that has, or last had, the job. */
  socket: string;
  /** Equal for two jobs that would do the same work. */
  identity: string;
  /** A person started it, from the popup or a terminal, so its messages need no approval. */
  byPerson: boolean;
  wasResumed?: boolean;
};

export const JOB_ID = /[0-9a-z]{8}-[0-9a-f]{12}/;

const rootTag = (root: string): string => `-${digest(root).slice(0, 4)}`;

/** An id starts with the time and a tag of the workspace, so listing sorts and filters without opening any record. */
export function newJobId(root: string): string {
  // Never before the latest job, even if the clock has been set back.
  const [latest = '0'] = listJobIds();
  const time = Math.max(Date.now(), Number.parseInt(latest, 36) + 1);
  return time.toString(36) + rootTag(root) + randomBytes(4).toString('hex');
}

export const workspaceTagOf = (id: string): string => id.slice(8, 13);

export function jobPath(id: string, ...parts: string[]): string {
  if (!isJobId(id)) throw new Failure('no_such_job', `${JSON.stringify(id)} is not a job id.`);
  return statePath('jobs', id, ...parts);
}

export function isJobId(name: string): boolean {
  return JOB_ID.exec(name)?.[0] === name;
}

export function atStage(stage: Stage | StageCode): Pick<JobRecord, 'stage' | 'stageInfo'> {
  return { stage: stageText(stage), stageInfo: toStage(stage) };
}

export function writeRecord(record: JobRecord, durable = false): void {
  writeStored(jobPath(record.id, 'job.json'), record, { durable });
}

/** The job as it is now: one whose worker has died reads as `interrupted`, or `unknown` if a message may be out. */
export async function findJob(id: string): Promise<JobRecord | undefined> {
  let deadSocket: string | undefined;
  for (;;) {
    const record = readStored(jobPath(id, 'job.json'), fromFormat1);
    if (!record || !isLive(record.state)) return record;
    if (record.socket === deadSocket) return abandoned(record);
    if (await isListening(record.socket)) return record;
    // The worker may have finished since the record was read.
    deadSocket = record.socket;
  }
}

/** Format 1 had one reviewer in a job, and did not count messages. */
function fromFormat1(old: JobRecord): JobRecord {
  const by = (findings: Finding[]): Finding[] =>
    findings.map((finding) => ({ ...finding, by: [old.execution ? 'codex' : 'chatgpt'] }));
  const turns = listFolder(jobPath(old.id)).filter((name) => name.startsWith('turn-')).length;
  const journalled = Math.max(turns - (old.delivery === 'unsent' ? 1 : 0), 0);
  const messages =
    old.kind === 'ask' || old.kind === 'review'
      ? journalled
      : Number(old.answer !== null || old.execution !== undefined);
  return { ...old, findings: by(old.findings), ...(old.fixed && { fixed: by(old.fixed) }), messages };
}

export async function readJob(id: string): Promise<JobRecord> {
  const record = await findJob(id);
  if (!record) throw new Failure('no_such_job', `There is no job ${id}.`);
  return record;
}

/** Like `findJob`, for scans over many jobs, which one damaged record must not stop. */
export function peekJob(id: string): Promise<JobRecord | undefined> {
  return findJob(id).catch(unlessDamaged);
}

function abandoned(record: JobRecord): JobRecord {
  if (record.error?.code === 'rejected') return { ...record, state: 'cancelled' };
  const state = mayBeOut(record) ? 'unknown' : 'interrupted';
  const { code, message } = new Failure(
    'interrupted',
    undefined,
    isResumable({ ...record, state }) ? undefined : 'Start it again.',
  );
  return { ...record, state, error: { code, message } };
}

/** Newest first. Another workspace may have the same tag as `root`. */
export function listJobIds(root?: string): string[] {
  const tag = root === undefined ? '' : rootTag(root);
  return listFolder(statePath('jobs'))
    .filter((name) => name.includes(tag) && isJobId(name))
    .sort()
    .reverse();
}

/** Newest first. */
export async function listJobs({ root, limit }: { root?: string; limit: number }): Promise<JobRecord[]> {
  const records: JobRecord[] = [];
  for (const id of listJobIds(root)) {
    if (records.length === limit) break;
    const record = await peekJob(id);
    if (record && (root === undefined || record.workspace === root)) records.push(record);
  }
  return records;
}

/** Agents cut long tool results, so a long answer is also kept as a file that they can read in parts. */
export function answerFile({ id, answer }: Pick<JobRecord, 'id' | 'answer'>): string | undefined {
  return answer !== null && answer.length > 20_000 ? jobPath(id, 'answer.md') : undefined;
}
