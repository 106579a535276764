import type { PendingMessage } from '../../shared/popup-messages.ts';
import { digest } from '../system/digest.ts';
import { projectRules } from '../system/projects.ts';
import { readStored } from '../system/stored.ts';
import type { RunningJob } from './runner.ts';
import { jobPath, type JobRecord } from './store.ts';

export function needsApproval(record: Pick<JobRecord, 'byPerson' | 'workspace'>): boolean {
  return !record.byPerson && projectRules(record.workspace).approve;
}

/** Holds a message until a person approves exactly this text. A rejection ends the whole job. */
export async function awaitApproval(
  job: RunningJob,
  message: string,
  contents: Omit<PendingMessage, 'message' | 'hash'> = {},
): Promise<void> {
  const hash = digest(message, contents.uploads);
  job.signal.throwIfAborted();
  job.save('pending', { message, hash, ...contents } satisfies PendingMessage);
  const decision = new Promise<void>((resolve) => {
    job.signal.addEventListener('abort', () => resolve());
    job.on('decide', (command) => {
      if (command.hash !== hash) return false;
      if (!command.approved) job.reject();
      resolve();
      return true;
    });
  });
  job.update({ state: 'awaiting_approval', stage: { code: 'awaiting_approval', about: contents.about } });
  await decision;
  job.on('decide', () => false);
  job.signal.throwIfAborted();
  job.update({ state: 'running', stage: 'approved' });
}

export function pendingMessage(record: JobRecord): PendingMessage | undefined {
  const isHeld = record.state === 'awaiting_approval' && record.stageInfo?.code !== 'awaiting_paste';
  return isHeld ? readStored(jobPath(record.id, 'pending.json')) : undefined;
}
