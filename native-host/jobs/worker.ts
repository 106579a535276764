import { describeError } from '../../shared/errors/index.ts';
import { openChannel } from '../system/channel.ts';
import { admitAgain, admitNew, type Assignment, type LoadRunner } from './admit.ts';
import type { Admission, Order } from './orders.ts';

/** How long a runner may take to stop what it started, before the worker gives up on it. */
const CANCEL_GRACE_MS = 15_000;

/** How long the last messages get to leave, if something still holds the process open. */
const EXIT_GRACE_MS = 2000;

/** The life of a worker process: take one order, answer it, run the job, and end. */
export async function serveWorker(loadRunner: LoadRunner): Promise<void> {
  const caller = openChannel<Order, Admission>(process.stdin, process.stdout);
  const { value: order } = await caller.messages.next();
  if (!order) return;

  let admitted: Assignment | string | undefined;
  try {
    admitted = await (order.type === 'start' ? admitNew(order, loadRunner) : admitAgain(order, loadRunner));
    caller.send({ id: typeof admitted === 'string' ? admitted : admitted.job.record.id });
  } catch (error) {
    caller.send({ error: describeError(error) });
  }
  process.stdin.destroy();
  if (typeof admitted === 'object') await work(admitted);
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
}

async function work({ job, runner, task, ticket }: Assignment): Promise<void> {
  const abandon = (error: unknown): void => {
    job.fail(error);
    process.exit(1);
  };
  process.on('uncaughtException', abandon);
  job.signal.addEventListener('abort', () => setTimeout(abandon, CANCEL_GRACE_MS).unref());
  try {
    await ticket?.turn({ signal: job.signal, onWait: () => job.update({ stage: 'queued_behind_job' }) });
    job.update({ state: 'running', stage: 'starting' });
    job.finish(await runner.run(task, job));
  } catch (error) {
    job.fail(error);
  } finally {
    ticket?.release();
  }
}
