// An agent that leaves a job running is owed one notice of its end. The debt is a file. Whoever deletes it, and only
// they, may tell the agent, so a crash can lose a notice but never repeat one. If a person goes on with a job that has
// failed, its agent is owed a notice again.
import { join } from 'node:path';
import { isLive, isResumable } from '../../shared/job.ts';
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

const fileName = ({ id, audience }: Notice): string => `${id}.${audience}`;
const noticePath = (notice: Notice): string => join(noticeFolder(), fileName(notice));

export function oweNotice(notice: Notice): void {
  writeStored(noticePath(notice), notice);
}

export function claimNotice(notice: Notice): boolean {
  return claimByDeleting(noticePath(notice));
}

/** The notices still owed whose job id or audience is `match`, or all of them. */
export const owedNotices = (match = ''): Notice[] => noticesIn(noticeFolder(), match);

function noticesIn(folder: string, match: string): Notice[] {
  const names = listFolder(folder).filter((name) => name.includes(match));
  return names.flatMap((name) => peekStored<Notice>(join(folder, name)) ?? []);
}

/** Claims the notice if its job has ended, and gives the text to deliver: fixed words, never a model's. */
export async function takeNotice(notice: Notice): Promise<string | undefined> {
  const record = await peekJob(notice.id);
  if (record && isLive(record.state)) return undefined;
  if (!claimNotice(notice) || !record) return undefined;
  keepForResume(notice, record);
  // The person is between two messages of finishing it by hand.
  return record.error?.code === 'send_by_hand' ? undefined : noticeText(record);
}

/** Remembers who has heard that this job failed. */
export function keepForResume(notice: Notice, record: JobRecord): void {
  if (isResumable(record)) writeStored(statePath('told', fileName(notice)), notice);
}

/** For a job that a person has just resumed. */
export function oweNoticesAgain(id: string): void {
  noticesIn(statePath('told'), id).forEach(oweNotice);
}

function noticeText({ id, state, error }: JobRecord): string {
  const ending = error?.code === 'rejected' ? `${state}: the user rejected its message` : state;
  return `dualbrain: job ${id} has ended as ${ending}. Call get_job with this id for the result.`;
}
