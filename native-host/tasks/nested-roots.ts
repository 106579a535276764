import { waitForJob } from '../jobs/client.ts';
import { liveJobs } from '../jobs/live.ts';
import type { RunningJob } from '../jobs/runner.ts';
import type { JobRecord } from '../jobs/store.ts';
import { exclusively } from '../jobs/tickets.ts';
import { isWithin } from '../system/paths.ts';

/**
 * A root's queue orders its own jobs, but a job in a folder around it or inside it writes to the same files.
 * A job waits only while it is `queued`, and only for one that is not, so no two wait for each other.
 */
export async function awaitNestedRoots(job: RunningJob): Promise<void> {
  if (!(await findRival(job.record))) return;
  job.update({ state: 'queued', stage: 'queued_behind_folder' });
  for (;;) {
    const rival = await exclusively(['codex', 'nested roots'], async () => {
      const found = await findRival(job.record);
      if (!found) job.update({ state: 'running', stage: 'starting' });
      return found;
    });
    if (!rival) return;
    await waitForJob(rival.id, { signal: job.signal });
    job.signal.throwIfAborted();
  }
}

async function findRival({ workspace: root }: JobRecord): Promise<JobRecord | undefined> {
  const nested = (other: string): boolean => other !== root && (isWithin(root, other) || isWithin(other, root));
  const working = ['running', 'waiting_capacity'];
  return (await liveJobs()).find((job) => job.kind === 'codex' && working.includes(job.state) && nested(job.workspace));
}
