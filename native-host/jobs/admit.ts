// Turns an order into a job that this worker owns, or into the id of a job that already does the work.
import { rmSync } from 'node:fs';
import { Failure } from '../../shared/errors/index.ts';
import { isResumable, type JobKind } from '../../shared/job.ts';
import { english, type Wording } from '../../shared/phrases.ts';
import { digest } from '../system/digest.ts';
import { privateFolder } from '../system/paths.ts';
import { readStoredField, writeStored } from '../system/stored.ts';
import { bindKey, contentOf, jobForKey } from './keys.ts';
import { liveJobs } from './live.ts';
import { checkDailyLimit, checkProLimit } from './message-count.ts';
import type { ResumeOrder, StartOrder } from './orders.ts';
import type { Runner } from './runner.ts';
import { type OwnedJob, ownJob } from './running-job.ts';
import { atStage, jobPath, type JobRecord, listJobs, newJobId, readJob } from './store.ts';
import { exclusively, type QueueName, takeTicket, type Ticket } from './tickets.ts';
import { topicQueue } from './topics.ts';

const RECENT_JOBS = 20;

export type AnyRunner = Runner<never, unknown>;
export type LoadRunner = (kind: JobKind) => Promise<AnyRunner>;
export type AdmittedJob = { job: OwnedJob; runner: AnyRunner; task: unknown; ticket?: Ticket };

/** Held to create, resume or delete a job. */
export const admissionQueue = (root: string, kind: JobKind): QueueName => ['admission', root, kind];

export async function admitNew(order: StartOrder, loadRunner: LoadRunner): Promise<AdmittedJob | string> {
  // A retry must find its job even if the request could no longer be prepared, say because the change was committed.
  const known = await jobForKey(order);
  if (known) return known;

  const { root } = order.workspace;
  const id = newJobId(root);
  const runner = await loadRunner(order.kind);
  let job: OwnedJob | undefined;
  try {
    const {
      task,
      title,
      topic = order.topic,
      inputs,
      messages = 0,
      effort,
    } = await runner.prepare(order as StartOrder<never>, privateFolder(jobPath(id)));
    const identity = digest(contentOf(order), inputs);
    const unanswered = await unansweredReview({ ...order, topic }, identity);
    if (unanswered) {
      bindKey(order, unanswered);
      return await admitAgain({ type: 'resume', id: unanswered }, loadRunner);
    }
    return await exclusively(admissionQueue(root, order.kind), async () => {
      const live = (await liveJobs()).filter((other) => other.workspace === root && other.kind === order.kind);
      const existing =
        (await jobForKey(order)) ??
        live.find((other) => other.identity === identity)?.id ??
        (await runner.join?.(task, order as StartOrder<never>, live));
      if (existing) {
        bindKey(order, existing);
        return existing;
      }
      checkDailyLimit(messages);
      checkProLimit(messages, effort);
      writeStored(jobPath(id, 'task.json'), { task });
      job = await ownJob({ ...blankRecord(order), id, topic, title: shorten(title), identity }, { resumed: false });
      bindKey(order, id);
      return { job, runner, task, ticket: await joinQueue(runner, job.record) };
    });
  } finally {
    if (!job) rmSync(jobPath(id), { recursive: true, force: true });
  }
}

/**
 * The topic's last review, if it asked the same and its answer was never read. A new job would send the message twice,
 * and lose what that answer found. One that has been resumed in vain is not tried again.
 */
async function unansweredReview({ workspace, kind, topic }: StartOrder, identity: string): Promise<string | undefined> {
  const recent = kind === 'review' ? await listJobs({ root: workspace.root, limit: RECENT_JOBS }) : [];
  const last = recent.find((other) => other.kind === kind && other.topic === topic);
  const isLost = last?.state === 'unknown' || (last?.state === 'interrupted' && last.messages > 0);
  return isLost && last.identity === identity && !last.wasResumed ? last.id : undefined;
}

export async function admitAgain(
  { id, pastedAnswer, pastedLink }: ResumeOrder,
  loadRunner: LoadRunner,
): Promise<AdmittedJob | string> {
  const { workspace, kind } = await readJob(id);
  const runner = await loadRunner(kind);
  return exclusively(admissionQueue(workspace, kind), async () => {
    const record = await readJob(id);
    if (!isResumable(record)) return id;
    const task = readStoredField(jobPath(id, 'task.json'), 'task', runner.migrate);
    if (task === undefined) throw new Failure('damaged_record', `${jobPath(id, 'task.json')} is missing.`);
    const updatedAt = new Date().toISOString();
    const job = await ownJob(
      { ...record, state: 'queued', ...atStage('resuming'), error: null, updatedAt, wasResumed: true },
      { resumed: true, pastedAnswer, pastedLink },
    );
    return { job, runner, task, ticket: await joinQueue(runner, record) };
  });
}

/** The place is taken before the caller hears back, so jobs run in the order in which they were submitted. */
async function joinQueue(runner: AnyRunner, record: JobRecord): Promise<Ticket | undefined> {
  const queue = runner.queue?.(record) ?? (record.topic === null ? undefined : topicQueue(record));
  return queue && takeTicket(queue);
}

function blankRecord({
  kind,
  workspace,
  topic,
  byPerson,
}: StartOrder): Omit<JobRecord, 'id' | 'title' | 'identity' | 'socket'> {
  const now = new Date().toISOString();
  const result = {
    answer: null,
    verdict: null,
    findings: [],
    notShown: [],
    sources: [],
    link: null,
    error: null,
    notes: [],
    messages: 0,
  };
  return {
    kind,
    state: 'queued',
    topic,
    workspace: workspace.root,
    byPerson,
    ...atStage('starting'),
    ...result,
    createdAt: now,
    updatedAt: now,
  };
}

function shorten(title: Wording): Wording {
  const whole = english(title);
  const short = /^.{0,100}/u.exec(whole.slice(0, 1000).replaceAll(/\s+/g, ' '))?.[0] ?? '';
  return short === whole ? title : short;
}
