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
  if (record.kind !== 'review') return wordedJob(record, null);
  const ruled = (await import('../review/ledger/ruled.ts')).withRulings(record.id, record);
  const isApproval = ruled.verdict === 'approved';
  const stale = ruled.verdict === null ? null : await (await import('../review/check.ts')).isStale(record, isApproval);
  return { ...wordedJob(record, stale), ...ruled };
}

export async function jobReply(record: JobRecord, caller: Caller): Promise<Reply> {
  const job = jobInEnglish(await currentJob(record));
  return { json: job, text: jobText(job, caller.face), exit: exitStatus(job), job: record };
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
    const snapshot = (await import('../context/snapshot/snapshot.ts')).openSnapshot(jobPath(job.id));
    const markdown = (await import('../review/output/markdown.ts')).reviewMarkdown(job, snapshot);
    return { ...reply, json: { ...job, markdown }, text: shown(markdown), aside };
  }
  const sarif = (await import('../review/output/sarif.ts')).reviewSarif(job);
  return { ...reply, json: sarif, text: shown(JSON.stringify(sarif, null, 2)), aside };
}
