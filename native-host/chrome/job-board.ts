// The jobs and the requests that the popup lists and the badge counts.
import { watch } from 'node:fs';
import { describeError } from '../../shared/errors/index.ts';
import { isLive } from '../../shared/job.ts';
import { type Board, JOBS_PER_PAGE, type JobSummary } from '../../shared/popup-messages.ts';
import { messageCounts, proCount } from '../jobs/message-count.ts';
import { JOB_ID, type JobRecord, listJobIds, peekJob } from '../jobs/store.ts';
import { unseenFolder, unseenIds } from '../jobs/unseen.ts';
import { watchJobs } from '../jobs/watch.ts';
import { summarize, workspacesOf } from '../operations/job-list.ts';
import { typedCommand } from '../setup/launchers.ts';
import { openRequests } from '../system/project-requests.ts';
import { wantsNotifications } from '../system/notifications.ts';
import { watchState } from '../system/watch-state.ts';

/** Older ones come up as these are seen. */
const MOST_UNSEEN = 50;

export type JobBoard = {
  /** Reads the history anew, and from then on publishes after each change. */
  refresh(): void;
  close(): void;
};

export function openJobBoard(publish: (board: Board) => void): JobBoard {
  const board = new Map<string, JobSummary>();
  let history = { firstPage: [] as string[], total: 0, workspaces: [] as string[] };
  let watching = new AbortController();
  let queue = Promise.resolve();

  async function readHistory(): Promise<void> {
    const ids = listJobIds();
    history = { firstPage: ids.slice(0, JOBS_PER_PAGE), total: ids.length, workspaces: await workspacesOf(ids) };
  }

  /** Listing the whole history again for each new job would cost this long-lived process memory. */
  function addIfNew({ id, workspace }: JobRecord): void {
    const firstPage = [...new Set([...history.firstPage, id])].sort().reverse().slice(0, JOBS_PER_PAGE);
    if (history.firstPage.includes(id) || !firstPage.includes(id)) return;
    const workspaces = [...new Set([workspace, ...history.workspaces])].filter(Boolean);
    history = { firstPage, total: history.total + 1, workspaces };
  }

  async function update(changed: string[], isAll: boolean): Promise<void> {
    if (isAll) await readHistory();
    const unseen = unseenIds();
    const missing = [...history.firstPage, ...unseen.slice(0, MOST_UNSEEN)].filter((id) => !board.has(id));
    for (const id of new Set([...changed, ...missing, ...(isAll ? board.keys() : [])])) {
      const record = await peekJob(id);
      if (record) {
        addIfNew(record);
        board.set(id, summarize(record, unseen.includes(id)));
      } else board.delete(id);
    }
    // A job that began long ago stays for a while once it has ended.
    const ended = newestFirst([...board.values()]).filter(({ state, unseen: isUnseen }) => !isLive(state) && !isUnseen);
    for (const { id } of ended.slice(JOBS_PER_PAGE)) if (!history.firstPage.includes(id)) board.delete(id);
  }

  /** One at a time, so that an older reading never replaces a newer one. */
  function read(changed: string[], startOver?: () => void): void {
    queue = queue
      .then(async () => {
        startOver?.();
        await update(changed, startOver !== undefined);
        return {
          requests: openRequests(),
          notifies: wantsNotifications(),
          messagesToday: messageCounts().today.total,
          pro: proCount(),
        };
      })
      .catch((error: unknown) => ({ requests: [], error: describeError(error) }))
      .then((rest) => {
        const { total, workspaces } = history;
        publish({ jobs: newestFirst([...board.values()]), total, workspaces, command: typedCommand(), ...rest });
      });
  }

  /** The watches start over too, since their folders may have been deleted. */
  function watchAnew(): void {
    watching.abort();
    watching = new AbortController();
    const { signal } = watching;
    watchJobs((id) => read([id]), signal);
    watchState(() => read([]), signal);
    watch(unseenFolder(), { signal }, (_event, entry) => {
      const id = JOB_ID.exec(entry ?? '')?.[0];
      if (id && board.get(id)?.unseen) read([id]);
    }).on('error', () => {});
  }

  return { refresh: () => read([], watchAnew), close: () => void queue.then(() => watching.abort()) };
}

/** A live job goes by its start, so that it keeps its place as it moves on. */
export function newestFirst(jobs: JobSummary[]): JobSummary[] {
  const time = (job: JobSummary): number => Date.parse(isLive(job.state) ? job.createdAt : job.updatedAt);
  return jobs.toSorted((a, b) => time(b) - time(a));
}
