import { setMaxListeners } from 'node:events';
import { watch } from 'node:fs';
import { listFolder } from '../system/files.ts';
import { waitForJob } from './client.ts';
import { liveFolder } from './live.ts';
import { JOB_ID } from './store.ts';

/**
 * Names each job that is live now, and then each that starts, moves on, ends or loses its worker, whoever started it.
 * The live folder and the workers' sockets push all of that, so waiting takes no CPU.
 */
export function watchJobs(onChange: (id: string) => void, signal: AbortSignal): void {
  const followed = new Set<string>();
  setMaxListeners(0, signal);

  async function follow(entry: string): Promise<void> {
    const id = JOB_ID.exec(entry)?.[0];
    if (!id || followed.has(entry)) return;
    followed.add(entry);
    // Whoever reads the job next meets the same fault, and reports it.
    await waitForJob(id, { signal, onProgress: () => onChange(id) }).catch(() => {});
    followed.delete(entry);
    if (!signal.aborted) onChange(id);
  }

  const folder = liveFolder();
  const followAll = (): void => listFolder(folder).forEach((entry) => void follow(entry));
  // Windows reports it as an error when the folder is deleted.
  watch(folder, { signal }, (_event, entry) => (entry ? void follow(entry) : followAll())).on('error', () => {});
  followAll();
}
