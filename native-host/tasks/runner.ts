import { existsSync } from 'node:fs';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { phrase } from '../../shared/phrases.ts';
import { paragraphs } from '../../shared/text.ts';
import type { CodexTask } from './executor.ts';
import { isInsideJob, refuseInsideJob } from '../models/codex/job-mark.ts';
import { findCodex } from '../models/codex/launcher.ts';
import { type Checkpoint, checkpointName } from '../models/codex/ledger.ts';
import type { Sandbox } from '../models/codex/permissions.ts';
import { redact } from '../guard/redact.ts';
import { awaitApproval, needsApproval } from '../jobs/approval.ts';
import { sendCommand } from '../jobs/client.ts';
import type { Runner, RunningJob } from '../jobs/runner.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { projectRules } from '../system/projects.ts';
import { readStored } from '../system/stored.ts';
import { type Briefing, briefingFor, forgetThread } from './briefing.ts';
import { awaitNestedRoots } from './nested-roots.ts';

export type CodexRequest = Omit<CodexTask, 'sandbox'> & { sandbox?: Sandbox };

export const runner: Runner<CodexRequest, CodexTask> = {
  async prepare({ request, workspace: { root }, topic }) {
    const sandbox = request.sandbox ?? (projectRules(root).fullAccess ? 'full-access' : 'workspace-write');
    checkAccess(root, sandbox);
    findCodex();
    return { task: { ...request, sandbox }, title: redact(topic ?? '') };
  },

  // A message that the job declines becomes a job of its own, which continues the thread afterwards.
  async join({ prompt }, { topic, request, byPerson }, live) {
    const jobs = live.filter((job) => job.topic === topic).flatMap(withTask);
    const agreeing = jobs.filter(({ task }) => agrees(request, task));
    const repeated = agreeing.find(({ job, task }) => messagesOfJob(job.id, task.prompt).includes(prompt));
    if (repeated) return repeated.job.id;

    // Only the newest: steering an older job would overtake the messages that are queued behind it.
    const newest = jobs.at(-1);
    if (!newest || !agreeing.includes(newest)) return undefined;
    const { job, task } = newest;
    if (needsApproval({ ...job, byPerson }) || !isGranted(job.workspace, task.sandbox)) return undefined;
    return (await sendCommand(job, { type: 'steer', text: prompt })) ? job.id : undefined;
  },

  // A `resume` from inside a job must reach its refusal, and not wait for that very job to end.
  queue: ({ id, workspace }) => ['codex', isInsideJob() ? id : workspace],

  async run(task, job) {
    refuseInsideJob();
    const briefing = job.load<Briefing>('briefing') ?? (await briefingFor(job.record));
    if (briefing.text) job.save('briefing', briefing);
    await approveOnce(job, paragraphs(briefing.text, task.prompt));
    await awaitNestedRoots(job);
    const root = job.record.workspace;
    // Starting a program in a missing folder is reported as if the program were missing.
    if (!existsSync(root)) throw new Failure('codex_failed', `The folder ${root} no longer exists.`);
    checkAccess(root, task.sandbox);
    const { executeTask } = await import('./executor.ts');
    try {
      return await executeTask(task, briefing, job);
    } catch (error) {
      // Work that had begun cannot go on without its thread.
      if (systemCode(error) !== 'codex_thread_missing' || job.record.messages > 0) throw error;
    }
    forgetThread(job.record);
    const anew = await briefingFor(job.record);
    job.save('briefing', anew);
    const outcome = await executeTask(task, anew, job);
    return { ...outcome, notes: [phrase('new_thread'), ...(outcome.notes ?? [])] };
  },
};

/** What another worker's job has been asked so far. */
function messagesOfJob(id: string, firstMessage: string): string[] {
  const saved = readStored<Checkpoint>(jobPath(id, `${checkpointName(firstMessage)}.json`));
  return saved?.messages.map(({ text }) => text) ?? [firstMessage];
}

function withTask(job: JobRecord): { job: JobRecord; task: CodexTask }[] {
  const stored = readStored<{ task: CodexTask }>(jobPath(job.id, 'task.json'));
  return stored ? [{ job, task: stored.task }] : [];
}

function agrees(request: CodexRequest, task: CodexTask): boolean {
  return (['sandbox', 'model', 'effort'] as const).every((name) => (request[name] ?? task[name]) === task[name]);
}

function isGranted(root: string, sandbox: Sandbox): boolean {
  return sandbox !== 'full-access' || projectRules(root).fullAccess;
}

/** The grant can be withdrawn while a job waits, or before it is resumed. */
function checkAccess(root: string, sandbox: Sandbox): void {
  if (!isGranted(root, sandbox)) throw new Failure('full_access_not_granted');
}

async function approveOnce(job: RunningJob, prompt: string): Promise<void> {
  if (!needsApproval(job.record) || job.load('approved')) return;
  await awaitApproval(job, prompt);
  job.save('approved', {});
}
