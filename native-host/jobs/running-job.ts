import { describeError, Failure } from '../../shared/errors/index.ts';
import { isLive } from '../../shared/job.ts';
import type { Stage, StageCode } from '../../shared/stages.ts';
import type { Channel } from '../system/channel.ts';
import { writeAtomically } from '../system/files.ts';
import { listen } from '../system/sockets.ts';
import { readStored, writeStored } from '../system/stored.ts';
import { markLive } from './live.ts';
import type { JobCommand, FromWorker, ToWorker } from './orders.ts';
import type { Outcome, RunningJob } from './runner.ts';
import { answerFile, atStage, jobPath, type JobRecord, writeRecord } from './store.ts';
import { isTrouble, markSeen, markUnseen } from './unseen.ts';

type Handler = (command: never) => Promise<boolean> | boolean;

/** The worker's own hold on its job: a runner's view, plus the right to end it. */
export type OwnedJob = RunningJob & { finish(outcome: Outcome): void; fail(error: unknown): void };

/** Makes this process the job's one writer, and serves its socket until the job ends. */
export async function ownJob(
  draft: Omit<JobRecord, 'socket'>,
  start: Pick<RunningJob, 'resumed' | 'pastedAnswer' | 'pastedLink'>,
): Promise<OwnedJob> {
  const cancel = new AbortController();
  const watchers = new Set<Channel<ToWorker, FromWorker>>();
  const handlers = new Map<JobCommand['type'], Handler>([['cancel', () => (cancel.abort(), true)]]);
  const progress = (): FromWorker => ({
    type: 'progress',
    state: record.state,
    stage: record.stage,
    stageInfo: record.stageInfo,
  });

  const listener = await listen<ToWorker, FromWorker>(async (channel) => {
    for await (const message of channel.messages) {
      if (message.type === 'watch') {
        watchers.add(channel);
        channel.send(progress());
      } else {
        channel.send({ type: 'reply', accepted: (await handlers.get(message.type)?.(message as never)) ?? false });
      }
    }
    watchers.delete(channel);
  });

  let record: JobRecord = { ...draft, socket: listener.address };
  writeRecord(record);
  markUnseen(record);
  const unlist = markLive(record);

  function update({ stage, ...change }: Partial<Omit<JobRecord, 'stage'>> & { stage?: Stage | StageCode }): void {
    if (!isLive(record.state)) return;
    // The count is what shows that a journal has lost a message.
    const countsMessage = (change.messages ?? 0) > record.messages;
    record = { ...record, ...change, ...(stage && atStage(stage)), updatedAt: new Date().toISOString() };
    writeRecord(record, countsMessage || record.error !== null || !isLive(record.state));
    for (const watcher of watchers) watcher.send(progress());
  }

  function finish({ state = 'completed', ...result }: Outcome): void {
    const file = answerFile({ ...record, ...result });
    if (file) writeAtomically(file, result.answer ?? '');
    update({ ...result, state, stage: state === 'completed' ? 'done' : undefined });
    if (!isTrouble(record.state)) markSeen(record.id);
    unlist();
    listener.close();
  }

  return {
    ...start,
    get record() {
      return record;
    },
    folder: jobPath(record.id),
    signal: cancel.signal,
    update,
    reject() {
      update({ state: 'running', stage: 'rejected', error: describeError(new Failure('rejected')) });
      cancel.abort();
    },
    save: (name, checkpoint) => writeStored(jobPath(record.id, `${name}.json`), checkpoint, { durable: true }),
    load: (name, migrate) => readStored(jobPath(record.id, `${name}.json`), migrate),
    on: (type, handler) => void handlers.set(type, handler),
    finish,
    fail: (error) => finish(cancel.signal.aborted ? { state: 'cancelled' } : failure(record, error)),
  };
}

function failure(record: JobRecord, thrown: unknown): Outcome {
  const error = describeError(thrown);
  const inDoubt = record.delivery === 'unconfirmed' || error.code === 'outcome_unknown';
  return { state: inDoubt ? 'unknown' : 'failed', error };
}
