import type { JobKind } from '../../shared/job.ts';
import { needsPerson } from '../../shared/stages.ts';
import type { Workspace } from '../guard/workspace.ts';
import { startWorker, waitForJob } from '../jobs/client.ts';
import { oweNoticesAgain } from '../jobs/notices.ts';
import type { Order } from '../jobs/orders.ts';
import { readJob } from '../jobs/store.ts';
import { projectRules } from '../system/projects.ts';
import { jobReply } from './job-reply.ts';
import type { Caller, Reply } from './operation.ts';

export type Submission<Request> = {
  kind: JobKind;
  workspace: Workspace;
  request: Request;
  topic?: string;
  key?: string;
  detach?: boolean;
};

/** Starts a job, or finds the one that already does this work, and reports on it. */
export async function submit<Request>({ detach, topic, ...job }: Submission<Request>, caller: Caller): Promise<Reply> {
  const byPerson = await isByPerson(job.workspace, caller);
  return dispatch({ type: 'start', ...job, topic: topic ?? null, byPerson }, !detach, caller);
}

/** Agents in an editor run their commands on a terminal too, so that alone lifts no approval. */
async function isByPerson({ root }: Workspace, caller: Caller): Promise<boolean> {
  if (caller.face !== 'cli' || !projectRules(root).approve) return caller.isPerson;
  return caller.confirm("This project's messages wait for approval in the popup. Send this job's without it?");
}

export async function dispatch(order: Order, wait: boolean, caller: Caller): Promise<Reply> {
  const isHosted = process.platform === 'win32' && caller.face === 'mcp';
  const worker = isHosted ? await (await import('../browser/hosted-worker.ts')).hostedWorker() : undefined;
  const id = await startWorker(order, caller.signal, worker);
  if (order.type === 'resume' && caller.isPerson) oweNoticesAgain(id);
  return report(id, wait, caller, { untilApproval: caller.face === 'mcp' });
}

/** `untilApproval` ends the wait when the job needs a person, so that an agent can tell them. */
export async function report(
  id: string,
  wait: boolean,
  caller: Caller,
  { untilApproval = false } = {},
): Promise<Reply> {
  if (!wait) return jobReply(await readJob(id), caller);
  const held = new AbortController();
  const record = await waitForJob(id, {
    signal: AbortSignal.any([caller.signal, held.signal]),
    onProgress({ state, stage, stageInfo }) {
      const isHeld = state === 'awaiting_approval';
      caller.progress(isHeld ? `job ${id} is ${stage}` : stage, { needsPerson: isHeld || needsPerson(stageInfo) });
      if (untilApproval && isHeld) held.abort();
    },
  });
  return jobReply(record, caller);
}
