// Which jobs need the person: those that wait for them, and those that ended in trouble which they have not yet seen.
import browser from 'webextension-polyfill';
import { isLive, type JobState } from '../../shared/job.ts';
import type { JobSummary } from '../../shared/popup-messages.ts';
import { needsPerson } from '../../shared/stages.ts';

const STORAGE_FORMAT = 1;
const TROUBLE: JobState[] = ['needs_input', 'blocked', 'failed', 'interrupted', 'unknown'];

let seen: string[] = [];

/** A job that is resumed and fails again is news again. */
const ending = ({ id, updatedAt }: JobSummary): string => `${id} ${updatedAt}`;

export async function loadSeen(): Promise<void> {
  const stored = (await browser.storage.local.get('seen')) as { seen?: { format: number; list: string[] } };
  if (stored.seen?.format === STORAGE_FORMAT) seen = stored.seen.list;
}

export function markSeen(jobs: JobSummary[]): void {
  seen = jobs.filter(({ state }) => TROUBLE.includes(state)).map(ending);
  void browser.storage.local.set({ seen: { format: STORAGE_FORMAT, list: seen } });
}

export function needingAttention(jobs: JobSummary[]): string[] {
  const isNews = (job: JobSummary): boolean =>
    TROUBLE.includes(job.state) && !seen.includes(ending(job)) && !jobs.some((other) => followsUp(other, job));
  return jobs.filter((job) => (isLive(job.state) && needsPerson(job.stageInfo)) || isNews(job)).map(({ id }) => id);
}

/** The agent has gone on with the topic by itself. */
function followsUp(later: JobSummary, job: JobSummary): boolean {
  const isSameTopic = (['topic', 'kind', 'workspace', 'machine'] as const).every((key) => later[key] === job[key]);
  return job.topic !== null && isSameTopic && later.createdAt > job.createdAt;
}
