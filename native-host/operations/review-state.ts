import { Failure } from '../../shared/errors/index.ts';
import { reopened } from '../review/plan.ts';
import { keepTopic, type ReviewTopic } from '../review/topic.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import type { JobRecord } from '../jobs/store.ts';
import { exclusively } from '../jobs/tickets.ts';
import { recallTopic, topicQueue } from '../jobs/topics.ts';
import { publicJob } from './job-reply.ts';
import type { Caller, Reply } from './operation.ts';

export async function reviewIsStale(jobFolder: string): Promise<boolean | null> {
  try {
    return (await openSnapshot(jobFolder)?.isStale()) ?? null;
  } catch (error) {
    // The result can still be read when its repository cannot, but nothing then vouches for the files.
    if (error instanceof Failure) return true;
    throw error;
  }
}

export async function reopenReview(record: JobRecord, caller: Caller): Promise<Reply> {
  const { id } = record;
  if (caller.face !== 'cli')
    throw new Failure(
      'topic_blocked',
      undefined,
      `Only a person can reopen it, in a terminal, with \`dualbrain resume ${id}\`.`,
    );
  await exclusively(topicQueue(record), async () => {
    const topic = recallTopic<ReviewTopic>(record);
    if (!topic?.blocked || topic.rounds.at(-1)?.job !== id)
      throw new Failure(
        'wrong_state',
        `The topic that job ${id} blocked has been reopened.`,
        'Run the next review on it.',
      );
    keepTopic(record, reopened(topic));
  });
  return {
    json: { ...publicJob(record), reopened: true },
    text: `The topic "${record.topic}" is open again. Its findings still stand, and the next review on it goes on from them.`,
  };
}
