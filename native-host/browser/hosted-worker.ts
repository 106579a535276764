// On Windows an agent may keep its MCP servers in a job object that kills all their descendants when it closes, and
// Node cannot start a process outside one. The browser's host is outside it already, so it starts the worker instead.
import { VERSION } from '../../shared/identity.ts';
import type { Admission, Order } from '../jobs/orders.ts';
import { spawnWorker, type WorkerChannel, type WorkerPlace } from '../jobs/worker-process.ts';
import type { Channel } from '../system/channel.ts';
import { connect } from '../system/sockets.ts';
import { listBrowsers } from './browsers.ts';

export type WorkerRequest = { type: 'worker' } & WorkerPlace;

/** A new worker with this process's folder and environment, if a host of this version runs. */
export async function hostedWorker(): Promise<WorkerChannel | undefined> {
  const browser = (await listBrowsers()).find(({ hostVersion }) => hostVersion === VERSION);
  const host = browser && (await connect<Admission, Order | WorkerRequest>(browser.address));
  host?.send({ type: 'worker', cwd: process.cwd(), env: process.env });
  return host;
}

/** The host's side: passes on the caller's one order, and the worker's one reply. */
export async function hostWorker(caller: Channel<Order, Admission>, { cwd, env }: WorkerRequest): Promise<void> {
  const { value: order } = await caller.messages.next();
  if (order && process.platform === 'win32') {
    const worker = spawnWorker({ cwd, env });
    worker.send(order);
    const { value: admission } = await worker.messages.next();
    if (admission) caller.send(admission);
    worker.close();
  }
  caller.close();
}
