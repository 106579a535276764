// The messages that went to ChatGPT, by day. Each is an empty file, so that workers need no lock and a retry counts once.
import { effortNamed } from '../../shared/efforts.ts';
import { Failure } from '../../shared/errors/index.ts';
import type { MessageCount, ProCount } from '../../shared/job.ts';
import { listFolder, removePath, writeAtomically } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { settingsFile } from '../system/settings.ts';

const WEEK = 7;

/** The local date, so many days ago. */
function dayName(daysAgo: number): string {
  const date = new Date();
  date.setDate(date.getDate() - daysAgo);
  return `${date.getFullYear()}-${date.getMonth() + 1}-${date.getDate()}`;
}

const lastDays = (count: number): string[] => Array.from({ length: count }, (_, daysAgo) => dayName(daysAgo));

export function countMessage(marker: string, effort = 'unknown'): void {
  writeAtomically(statePath('messages', dayName(0), `${marker}.${effort}`), '');
}

/** Another process may have counted it, on an earlier day. */
export function uncountMessage(marker: string): void {
  for (const day of lastDays(WEEK)) {
    const names = listFolder(statePath('messages', day)).filter((name) => name.startsWith(`${marker}.`));
    for (const name of names) removePath(statePath('messages', day, name));
  }
}

function countOver(days: number): MessageCount {
  const names = lastDays(days).flatMap((day) => listFolder(statePath('messages', day)));
  const byEffort: MessageCount['byEffort'] = {};
  for (const name of names) {
    const effort = name.slice(name.indexOf('.') + 1);
    byEffort[effort] = (byEffort[effort] ?? 0) + 1;
  }
  return { total: names.length, byEffort };
}

/** `week` is today and the six days before it. */
export const messageCounts = (): { today: MessageCount; week: MessageCount } => ({
  today: countOver(1),
  week: countOver(WEEK),
});

export function checkDailyLimit(needed: number): void {
  const limit = settingsFile.read().daily_message_limit;
  const sent = limit > 0 && needed > 0 ? countOver(1).total : -Infinity;
  if (sent + needed > limit)
    throw new Failure(
      'daily_message_limit',
      `Today ${sent} of ${limit} messages have been sent, and this needs ${needed} more.`,
    );
}

export function proCount(): ProCount {
  return { sent: countOver(WEEK).byEffort.pro ?? 0, limit: settingsFile.read().weekly_pro_limit || null };
}

export const proCountText = ({ sent, limit }: ProCount): string =>
  `Pro messages in the last 7 days: ${sent}${limit ? ` of ${limit}` : ''}`;

export function checkProLimit(needed: number, effort = ''): void {
  if (needed === 0 || effortNamed(effort) !== 'pro') return;
  const { sent, limit } = proCount();
  if (!limit || sent + needed <= limit) return;
  const cause = `In the last 7 days ${sent} of ${limit} Pro messages have been sent, and this needs ${needed} more.`;
  throw new Failure('weekly_pro_limit', cause);
}

export function deleteOldCounts(): void {
  const kept = lastDays(WEEK);
  for (const day of listFolder(statePath('messages'))) if (!kept.includes(day)) removePath(statePath('messages', day));
}
