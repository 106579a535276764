import { describeError } from '../../shared/errors/index.ts';
import { openChannel } from '../system/channel.ts';
import { startTimer } from '../system/timer.ts';
import { admitAgain, admitNew, type AdmittedJob, type LoadRunner } from './admit.ts';
import type { Admission, Order } from './orders.ts';
import type { WorkerLog } from './worker-log.ts';

/** How long a runner may take to stop what it started, before the worker gives up on it. */
const CANCEL_GRACE_MS = 15_000;

/** How long the last messages get to leave, if something still holds the process open. */
const EXIT_GRACE_MS = 2000;

/** The life of a worker process: take one order, answer it, run the job, and end. */
export async function serveWorker(loadRunner: LoadRunner, log: WorkerLog): Promise<void> {
  let admitted: AdmittedJob | string | undefined;
  process.on('uncaughtException', (error) => {
    const logged = log.record(error);
    if (typeof admitted === 'object') admitted.job.fail(logged);
    process.exit(1);
  });
  const caller = openChannel<Order, Admission>(process.stdin, process.stdout);
  const { value: order } = await caller.messages.next();
  if (!order) return;

  try {
    admitted = await (order.type === 'start' ? admitNew(order, loadRunner) : admitAgain(order, loadRunner));
    caller.send({ id: typeof admitted === 'string' ? admitted : admitted.job.record.id });
  } catch (error) {
    caller.send({ error: describeError(log.record(error)) });
  }
  process.stdin.destroy();
  if (typeof admitted === 'object') await work(admitted, log);
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
}

async function work({ job, runner, task, ticket }: AdmittedJob, log: WorkerLog): Promise<void> {
  log.moveTo(job.record.id);
  const abandon = (): void => {
    job.fail(job.signal.reason);
    process.exit(1);
  };
  job.signal.addEventListener('abort', () => startTimer(CANCEL_GRACE_MS, abandon).unref());
  try {
    await ticket?.turn({ signal: job.signal, onWait: () => job.update({ stage: 'queued_behind_job' }) });
    job.update({ state: 'running', stage: 'starting' });
    job.finish(await runner.run(task, job));
  } catch (error) {
    job.fail(job.signal.aborted ? error : log.record(error));
  } finally {
    ticket?.release();
  }
}
