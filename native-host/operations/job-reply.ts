import { ERRORS, Failure } from '../../shared/errors/index.ts';
import { isLive, type Job, type WordedJob } from '../../shared/job.ts';
import { english } from '../../shared/phrases.ts';
import { remarksInEnglish } from '../jobs/in-english.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { jobText, untrusted } from './job-text.ts';
import type { Caller, Reply } from './operation.ts';

/** The job without what only workers need. */
function wordedJob(record: JobRecord, stale: boolean | null): WordedJob {
  const { socket: _socket, identity: _identity, byPerson: _byPerson, wasResumed: _wasResumed, ...job } = record;
  return { ...job, stale };
}

export function jobInEnglish(job: WordedJob): Job {
  const { title, reviewed } = job;
  return { ...job, ...remarksInEnglish(job), title: english(title), reviewed: reviewed && english(reviewed) };
}

export const publicJob = (record: JobRecord): Job => jobInEnglish(wordedJob(record, null));

/** The job as it stands now, after any changes to its files and any rulings on its findings. */
export async function currentJob(record: JobRecord): Promise<WordedJob> {
  return { ...wordedJob(record, await isStale(record)), ...(await rulingsOn(record)) };
}

export async function jobReply(record: JobRecord, caller: Caller): Promise<Reply> {
  const job = jobInEnglish(await currentJob(record));
  return { json: job, text: jobText(job, caller.face), exit: exitStatus(job), job: record };
}

export async function isStale({ id, kind, verdict }: JobRecord): Promise<boolean | null> {
  if (kind !== 'review' || verdict === null) return null;
  const { openSnapshot } = await import('../context/snapshot/snapshot.ts');
  return (await openSnapshot(jobPath(id))?.isStale()) ?? null;
}

async function rulingsOn(record: JobRecord): Promise<Partial<WordedJob>> {
  return record.findings[0] || record.dismissed?.[0]
    ? (await import('../review/dismissals.ts')).withRulings(record)
    : {};
}

function exitStatus({ state, kind, verdict, stale, incomplete, error }: Job): number {
  if (state === 'completed') return incomplete || (kind === 'review' && (verdict !== 'approved' || stale)) ? 1 : 0;
  if (state === 'blocked' && kind === 'review') return 1;
  if (isLive(state) || state === 'needs_input' || state === 'blocked') return 4;
  return state === 'failed' && error ? ERRORS[error.code].exit : 3;
}

/** A review's reply in another format, with the same exit status. One that has not ended stays as it is. */
export async function formatted(
  reply: Reply,
  format: 'sarif' | 'markdown' | undefined,
  { face }: Caller,
): Promise<Reply> {
  const job = reply.json as Job;
  if (!format) return reply;
  if (job.kind !== 'review') throw new Failure('usage', `Job ${job.id} is not a review.`, 'Leave out `--format`.');
  if (isLive(job.state)) return reply;
  const aside = job.error ? jobText({ ...job, answer: null, findings: [] }, 'cli') : undefined;
  const shown = (text: string): string => (face === 'mcp' ? untrusted(text) : text);
  if (format === 'markdown') {
    const markdown = (await import('../review/markdown.ts')).reviewMarkdown(job);
    return { ...reply, json: { ...job, markdown }, text: shown(markdown), aside };
  }
  const sarif = (await import('../review/sarif.ts')).reviewSarif(job);
  return { ...reply, json: sarif, text: shown(JSON.stringify(sarif, null, 2)), aside };
}
