// An agent that leaves a job running is owed one notice of its end. The debt is a file. Whoever deletes it, and only
// they, may tell the agent, so a crash can lose a notice but never repeat one.
import { join } from 'node:path';
import { isLive } from '../../shared/job.ts';
import { claimByDeleting, listFolder } from '../system/files.ts';
import { privateFolder, statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';
import { type JobRecord, peekJob } from './store.ts';

export type Notice = {
  id: string;
  /** Stands for one agent conversation, as far as its client lets that be known. Safe in a file name. */
  audience: string;
  antigravityConversation?: string;
  claudeSession?: string;
};

export const noticeFolder = (): string => privateFolder(statePath('notices'));

const noticePath = ({ id, audience }: Notice): string => join(noticeFolder(), `${id}.${audience}`);

export function oweNotice(notice: Notice): void {
  writeStored(noticePath(notice), notice);
}

export function claimNotice(notice: Notice): boolean {
  return claimByDeleting(noticePath(notice));
}

/** The notices still owed whose job id or audience is `match`, or all of them. */
export function owedNotices(match = ''): Notice[] {
  const folder = noticeFolder();
  const names = listFolder(folder).filter((name) => name.includes(match));
  return names.flatMap((name) => peekStored<Notice>(join(folder, name)) ?? []);
}

/** Claims the notice if its job has ended, and gives the text to deliver: fixed words, never a model's. */
export async function takeNotice(notice: Notice): Promise<string | undefined> {
  const record = await peekJob(notice.id);
  if (record && isLive(record.state)) return undefined;
  return claimNotice(notice) && record && record.state !== 'cancelled' ? noticeText(record) : undefined;
}

function noticeText({ id, state }: JobRecord): string {
  return `dualbrain: job ${id} has ended as ${state}. Call get_job with this id for the result.`;
}
