// What a job was asked, of which its title has only the start.
import type { JobView } from '../../shared/popup-messages.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { reviewOf } from '../review/output/topic-view.ts';
import { peekStored } from '../system/stored.ts';

type Words = Pick<JobView, 'prompt' | 'reply'>;

/** A task is large and never changes, and a search asks for every job's at each key. */
const cache = new Map<string, Words>();

export function wordsOf(record: JobRecord): Words {
  const words = cache.get(record.id) ?? readWords(record);
  cache.set(record.id, words);
  return words;
}

function readWords({ id, kind }: JobRecord): Words {
  if (kind === 'review') {
    const { focus, reply } = reviewOf(id) ?? {};
    return { prompt: focus, reply };
  }
  const task = peekStored<{ task: { prompt?: string; query?: string } }>(jobPath(id, 'task.json'))?.task;
  return { prompt: task?.prompt ?? task?.query };
}
