// A person's drafts, from when they leave the composer until they are back in it. They belong to a browser profile and
// to no job, so the next job puts back what a killed one took, and `prune` leaves them alone.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from '../../../shared/errors/index.ts';
import { isLive } from '../../../shared/job.ts';
import { jobPath, listJobIds, peekJob } from '../../jobs/store.ts';
import { digest } from '../../system/digest.ts';
import { listFolder } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { peekStored, writeStored } from '../../system/stored.ts';

export type StoredDraft = {
  text: string;
  /** The page that it belongs to. */
  url: string;
  /** The page altered or dropped it when it was put back, so it is only kept as a copy. */
  mangled?: boolean;
  /** It was read before the composer was known, and may be another editor's text. */
  isGuess?: boolean;
};

const folderOf = (profile: string): string => statePath('chatgpt', `${profile}-drafts`);
const pathOf = (profile: string, { text, url }: StoredDraft): string =>
  join(folderOf(profile), `${digest(url, text).slice(0, 32)}.json`);

export function storeDraft(profile: string, draft: StoredDraft): void {
  writeStored(pathOf(profile, draft), draft, { durable: true });
}

export function forgetDraft(profile: string, draft: StoredDraft): void {
  rmSync(pathOf(profile, draft), { force: true });
}

export function waitingDrafts(profile: string): StoredDraft[] {
  const folder = folderOf(profile);
  const drafts = listFolder(folder).flatMap((name) => peekStored<StoredDraft>(join(folder, name)) ?? []);
  return drafts.filter(({ mangled }) => !mangled);
}

type FormatOneTurn = { sending?: { chat: { profile: string }; drafts?: StoredDraft[] } };

/** Format 1 kept drafts in a job's turns. This takes them over, once, from the jobs whose worker never put them back. */
export async function migrateDrafts(): Promise<void> {
  const done = statePath('chatgpt', 'drafts-migrated.json');
  if (existsSync(done)) return;
  for (const id of listJobIds()) {
    const job = await peekJob(id).catch(() => undefined);
    if (!job || !(isLive(job.state) || job.error?.code === 'interrupted')) continue;
    for (const name of listFolder(jobPath(id)).filter((one) => /^turn-\d+\.json$/.test(one))) {
      const { sending } = peekStored<FormatOneTurn>(jobPath(id, name)) ?? {};
      sending?.drafts?.forEach((draft) => storeDraft(sending.chat.profile, draft));
    }
  }
  try {
    writeStored(done, {});
  } catch (error) {
    // `prune` must go on, and the mark only saves time.
    if (!isDiskFull(error)) throw error;
  }
}
