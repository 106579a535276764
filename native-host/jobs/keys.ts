import { Failure } from '../../shared/errors/index.ts';
import { digest } from '../system/digest.ts';
import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { StartOrder } from './orders.ts';
import { findJob } from './store.ts';

type KeyEntry = { id: string; content: string };

const keyPath = (order: StartOrder): string => statePath('keys', digest(order.workspace.root, order.kind, order.key));

/** What was asked for. It leaves out the state of the files, so a retry after an edit still finds its job. */
export const contentOf = (order: StartOrder): string => digest(order.topic, order.request);

/** The job that this order's key already stands for. */
export async function jobForKey(order: StartOrder): Promise<string | undefined> {
  const entry = order.key === undefined ? undefined : readStored<KeyEntry>(keyPath(order));
  if (!entry) return undefined;
  if (!(await findJob(entry.id))) throw new Failure('key_spent');
  if (entry.content === contentOf(order)) return entry.id;
  throw new Failure('key_reused', `This key belongs to job ${entry.id}, which has different content.`);
}

/** Only for a job that is on record, so that a key without its job means that the job was deleted. */
export function bindKey(order: StartOrder, id: string): void {
  if (order.key === undefined) return;
  writeStored(keyPath(order), { id, content: contentOf(order) } satisfies KeyEntry, { durable: true });
}
