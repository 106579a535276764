import { Failure } from '../../shared/errors/index.ts';
import type { PendingMessage } from '../../shared/popup-messages.ts';
import { digest } from '../system/digest.ts';
import { projectRules } from '../system/projects.ts';
import { readStored } from '../system/stored.ts';
import type { RunningJob } from './runner.ts';
import { jobPath, type JobRecord } from './store.ts';

export function needsApproval(record: JobRecord): boolean {
  return !record.byPerson && projectRules(record.workspace).approve;
}

/** Holds a message until a person approves exactly this text. A rejection throws. */
export async function awaitApproval(
  job: RunningJob,
  message: string,
  contents: Omit<PendingMessage, 'message' | 'hash'> = {},
): Promise<void> {
  const hash = digest(message, contents.uploads);
  job.signal.throwIfAborted();
  job.save('pending', { message, hash, ...contents } satisfies PendingMessage);
  const decision = new Promise<boolean>((resolve) => {
    job.signal.addEventListener('abort', () => resolve(false));
    job.on('decide', (command) => {
      if (command.hash === hash) resolve(command.approved);
      return command.hash === hash;
    });
  });
  job.update({ state: 'awaiting_approval', stage: 'awaiting_approval' });
  const approved = await decision;
  job.on('decide', () => false);
  job.signal.throwIfAborted();
  if (!approved) throw new Failure('rejected');
  job.update({ state: 'running', stage: 'approved' });
}

export function pendingMessage(record: JobRecord): PendingMessage | undefined {
  return record.state === 'awaiting_approval' ? readStored(jobPath(record.id, 'pending.json')) : undefined;
}
