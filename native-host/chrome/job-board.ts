// The jobs and the requests that the popup lists and the badge counts.
import { describeError } from '../../shared/errors/index.ts';
import { isLive } from '../../shared/job.ts';
import type { Board, JobSummary } from '../../shared/popup-messages.ts';
import { type JobRecord, listJobIds, peekJob } from '../jobs/store.ts';
import { watchJobs } from '../jobs/watch.ts';
import { openRequests } from '../system/project-requests.ts';
import { watchState } from '../system/watch-state.ts';

const ENDED_JOBS = 40;

export type JobBoard = {
  /** Reads the history anew, and from then on publishes after each change. */
  refresh(): void;
  close(): void;
};

export function openJobBoard(publish: (board: Board) => void): JobBoard {
  const board = new Map<string, JobSummary>();
  let watching = new AbortController();
  let queue = Promise.resolve();

  /** One at a time, so that an older reading never replaces a newer one. */
  function read(findIds: () => string[]): void {
    queue = queue
      .then(async () => {
        for (const id of new Set(findIds())) {
          const record = await peekJob(id);
          if (record) board.set(id, summarize(record));
          else board.delete(id);
        }
        forgetOldest(board);
        return { requests: openRequests() };
      })
      .catch((error: unknown) => ({ requests: [], error: describeError(error) }))
      .then((rest) => publish({ jobs: newestFirst([...board.values()]), ...rest }));
  }

  return {
    refresh: () =>
      read(() => {
        // The watch starts over too, since the folder that it had may have been deleted.
        watching.abort();
        watching = new AbortController();
        watchJobs((id) => read(() => [id]), watching.signal);
        watchState(() => read(() => []), watching.signal);
        return [...board.keys(), ...listJobIds().slice(0, ENDED_JOBS)];
      }),
    close: () => void queue.then(() => watching.abort()),
  };
}

function summarize(record: JobRecord): JobSummary {
  const { id, kind, state, topic, title, workspace, stageInfo, verdict, link, createdAt, updatedAt } = record;
  const outcome = {
    findingCount: record.findings.length,
    errorCode: record.error?.code ?? null,
    incomplete: record.incomplete ?? false,
  };
  return { id, kind, state, topic, title, workspace, stageInfo, verdict, link, createdAt, updatedAt, ...outcome };
}

/** A live job goes by its start, so that it keeps its place as it moves on. */
export function newestFirst(jobs: JobSummary[]): JobSummary[] {
  const time = (job: JobSummary): number => Date.parse(isLive(job.state) ? job.createdAt : job.updatedAt);
  return jobs.toSorted((a, b) => time(b) - time(a));
}

function forgetOldest(board: Map<string, JobSummary>): void {
  const ended = newestFirst([...board.values()]).filter(({ state }) => !isLive(state));
  for (const { id } of ended.slice(ENDED_JOBS)) board.delete(id);
}
