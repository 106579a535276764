import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { isLive, isResumable } from '../../shared/job.ts';
import { sendCommand } from '../jobs/client.ts';
import { claimNotice, owedNotices } from '../jobs/notices.ts';
import { jobPath, type JobRecord, listJobs } from '../jobs/store.ts';
import { detach, flag, format, JOB_HELP, jobId, limit, workspace } from './arguments.ts';
import { findCallersJob } from './find-job.ts';
import { formatted, publicJob } from './job-reply.ts';
import { jobLines } from './job-text.ts';
import { type Caller, defineOperation, type Reply } from './operation.ts';
import { dispatch, report } from './submit.ts';

const job = defineOperation({
  name: 'job',
  description: "Get a job's state or result.",
  input: {
    id: jobId,
    wait: flag('Wait for the job to end'),
    format,
    trace: flag('Show a step log, for a bug report'),
  },
  cli: { positional: ['id'], help: JOB_HELP },
  tool: { name: 'get_job', readOnly: true, hides: ['trace'] },
  async run({ id, wait = false, trace = false, ...input }, caller) {
    const reply = await report((await findCallersJob(id, caller, input.format && 'review')).id, wait, caller);
    if (!trace || !reply.job) return formatted(reply, input.format, caller);
    const { formatTrace, readTrace } = await import('../models/chatgpt/trace.ts');
    const entries = readTrace(jobPath(reply.job.id));
    // The job's own text stays out, so that this can go into a bug report as it is.
    return { json: { id: reply.job.id, state: reply.job.state, trace: entries }, text: formatTrace(entries) };
  },
});

const jobs = defineOperation({
  name: 'jobs',
  description: 'List recent jobs.',
  input: { workspace, limit },
  cli: { help: { workspace: "List only this project's jobs (default: all projects)" } },
  tool: { name: 'list_jobs', readOnly: true },
  async run(input, caller) {
    // An agent sees its own project's jobs; a person sees them all.
    const scoped = caller.face === 'mcp' || input.workspace !== undefined;
    const root = scoped ? (await caller.workspace(input.workspace)).root : undefined;
    const found = (await listJobs({ root, limit: input.limit })).map((record) => publicJob(record));
    return { json: found, text: jobLines(found) || 'No jobs yet.' };
  },
});

const resume = defineOperation({
  name: 'resume',
  description: 'Continue a failed, interrupted or unknown job. Nothing is sent twice.',
  input: { id: jobId, detach },
  cli: { positional: ['id'], help: JOB_HELP },
  tool: { name: 'resume_job' },
  popup: true,
  async run({ detach, ...input }, caller) {
    const record = await findCallersJob(input.id, caller);
    const { id } = record;
    if (caller.isPerson && record.error?.code === 'account_warning')
      (await import('../browser/account-warning.ts')).markWarningSeen();
    if (isResumable(record)) return dispatch({ type: 'resume', id }, !detach, caller);
    if (isLive(record.state) || record.state === 'completed') return report(id, !detach, caller);
    if (record.kind === 'review' && record.state === 'blocked') return reopen(record, caller);
    const fix = record.topic === null ? 'Start a new job.' : 'Send a new message on the same topic.';
    throw new Failure('wrong_state', `This ${record.kind} job is ${record.state}, and cannot be resumed.`, fix);
  },
});

async function reopen(record: JobRecord, caller: Caller): Promise<Reply> {
  if (caller.face === 'mcp')
    throw new Failure(
      'topic_blocked',
      undefined,
      `Only a person can reopen it, in a terminal, with \`dualbrain resume ${record.id}\`.`,
    );
  await (await import('../review/rulings.ts')).reopenTopic(record);
  return {
    json: { ...publicJob(record), reopened: true },
    text: `The topic "${record.topic}" is open again. Its findings still stand, and the next review on it goes on from them.`,
  };
}

const cancel = defineOperation({
  name: 'cancel',
  description: 'Stop a job.',
  input: { id: jobId },
  cli: { positional: ['id'], help: JOB_HELP },
  tool: { name: 'cancel_job' },
  popup: true,
  async run({ id }, caller) {
    const record = await findCallersJob(id, caller);
    // An agent that stops a job needs no notice of that.
    if (isLive(record.state) && !caller.isPerson) owedNotices(record.id).forEach(claimNotice);
    await sendCommand(record, { type: 'cancel' });
    const reply = await report(record.id, true, caller);
    return { ...reply, exit: reply.job && isLive(reply.job.state) ? 4 : 0 };
  },
});

const prune = defineOperation({
  name: 'prune',
  description:
    'Delete the finished jobs of all projects, except those that can be resumed or that a topic still needs.',
  input: {
    days: z.number().min(0).default(0).describe('Keep what is newer than this many days'),
    all: flag('Delete those too, along with topics and their history, approvals, used keys and recorded runs'),
  },
  cli: {},
  async run({ days, all = false }) {
    await (await import('../models/chatgpt/draft-store.ts')).migrateDrafts();
    const { pruneJobs } = await import('../jobs/prune.ts');
    const { deleteLedgers, isBranchGone } = await import('../review/prune.ts');
    const counts = await pruneJobs({ days, all, isOver: isBranchGone });
    if (all) await deleteLedgers(days);
    const runs = all ? (await import('../runs/runs.ts')).deleteRunsOlderThan(days) : 0;
    const more = all ? ` Topics deleted: ${counts.topics}. Recorded runs deleted: ${runs}.` : '';
    return { json: { ...counts, runs }, text: `Jobs deleted: ${counts.deleted}. Kept: ${counts.kept}.${more}` };
  },
});

export const jobOperations = [job, jobs, resume, cancel, prune];
