import { Failure } from '../../shared/errors/index.ts';
import { digest } from '../system/digest.ts';
import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { StartOrder } from './orders.ts';
import { findJob } from './store.ts';

type KeyEntry = { id: string; content: string };

const keyPath = (order: StartOrder): string => statePath('keys', digest(order.workspace.root, order.kind, order.key));

/** What was asked for. It leaves out the state of the files and who is at the terminal, so that any retry finds its job. */
export function contentOf({ topic, request }: StartOrder): string {
  return digest(topic, { ...(request as object), uploadsApproved: undefined, mayLeaveWorkspace: undefined });
}

type Fields = Record<string, unknown>;

/** Format 1 had fewer options, and wrote them in another order. */
function contentInFormat1({ kind, topic, request }: StartOrder): string {
  const {
    prompt,
    mode,
    files,
    reviewer = 'chatgpt',
    focus,
    reply,
    full,
    mayReopen,
    model,
    effort,
    partial,
  } = request as Fields;
  if (kind !== 'review') return digest(topic, kind === 'ask' ? { prompt, mode, files, model, effort } : request);
  const { staged, base, commit, since, head, paths, branch } = (request as Fields).scope as Fields;
  const type = base ? 'base' : commit ? 'commit' : staged ? 'staged' : 'uncommitted';
  const scope = { type, ref: base || commit || undefined };
  const isNew = [branch, since, head, paths, files, partial].flat().some(Boolean);
  return isNew ? '' : digest(topic, { scope, reviewer, focus, reply, full, mayReopen, model, effort });
}

/** Format 2 always named a reviewer. */
function contentInFormat2(order: StartOrder): string {
  const { scope, focus, reviewer = 'chatgpt', ...others } = order.request as Fields;
  return contentOf(order.kind === 'review' ? { ...order, request: { scope, focus, reviewer, ...others } } : order);
}

/** The job that this order's key already stands for. */
export async function jobForKey(order: StartOrder): Promise<string | undefined> {
  if (order.key === undefined) return undefined;
  const renamed =
    (from: string, to: string) =>
    (old: KeyEntry): KeyEntry =>
      old.content === from ? { ...old, content: to } : old;
  const migrate = {
    from1: renamed(contentInFormat1(order), contentInFormat2(order)),
    from2: renamed(contentInFormat2(order), contentOf(order)),
  };
  const entry = readStored<KeyEntry>(keyPath(order), migrate);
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
