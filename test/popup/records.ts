// Jobs in states that no scripted model leads to, or in numbers that would take too long to run.
import { type OwnedJob, ownJob } from '../../native-host/jobs/running-job.ts';
import { atStage, type JobRecord, newJobId, writeRecord } from '../../native-host/jobs/store.ts';
import type { Sandbox } from '../support/sandbox.ts';

function draftRecord(sandbox: Sandbox, fields: Partial<JobRecord>): JobRecord {
  process.env.DUALBRAIN_HOME = sandbox.state;
  const { workspace = sandbox.dir, createdAt = new Date().toISOString() } = fields;
  const id = newJobId(workspace);
  const result = { answer: null, verdict: null, findings: [], notShown: [], sources: [], link: null, error: null };
  return {
    ...result,
    id,
    kind: 'ask',
    state: 'completed',
    stage: 'done',
    title: 'A question',
    topic: null,
    notes: [],
    workspace,
    createdAt,
    updatedAt: createdAt,
    socket: '',
    identity: id,
    byPerson: false,
    messages: 0,
    ...fields,
  };
}

/** A job that has ended. */
export function recordJob(sandbox: Sandbox, fields: Partial<JobRecord> = {}): JobRecord {
  const record = draftRecord(sandbox, fields);
  writeRecord(record);
  return record;
}

/** A live job, whose worker is this process. */
export async function holdJob(sandbox: Sandbox, fields: Partial<JobRecord> = {}): Promise<OwnedJob> {
  const record = draftRecord(sandbox, { state: 'running', ...atStage('awaiting_answer'), ...fields });
  const job = await ownJob(record, { resumed: false });
  job.signal.addEventListener('abort', () => job.finish({ state: 'cancelled' }));
  return job;
}
