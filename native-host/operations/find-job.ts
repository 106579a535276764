// Turns what a caller typed into a job that it may reach.
import { Failure, systemCode } from '../../shared/errors/index.ts';
import type { JobKind } from '../../shared/job.ts';
import { isJobId, type JobRecord, listJobIds, listJobs, peekJob, readJob } from '../jobs/store.ts';
import type { Caller } from './operation.ts';

const SHORTEST_PREFIX = 3;
const MOST_NAMED = 5;
const RECENT_JOBS = 50;

/** `given` is an id, the start of one, or `last`, which goes by `kind`. To an agent, another workspace's job does not exist. */
export async function findCallersJob(given: string, caller: Caller, kind?: JobKind): Promise<JobRecord> {
  if (given === 'last') return lastJob(caller, kind);
  const ids = isJobId(given)
    ? [given]
    : given.length < SHORTEST_PREFIX
      ? []
      : listJobIds().filter((id) => id.startsWith(given));
  const found: JobRecord[] = [];
  for (const id of ids) {
    const record = await (id === given ? readJob(id) : peekJob(id));
    if (record && (await mayReach(record, caller)) && found.push(record) > MOST_NAMED) break;
  }
  const [only, another] = found;
  if (!only) throw new Failure('no_such_job', `There is no job ${isJobId(given) ? given : JSON.stringify(given)}.`);
  if (!another) return only;
  const first = found.slice(0, MOST_NAMED).map(({ id }) => id);
  throw new Failure('usage', `More than one job starts with "${given}": ${first.join(', ')}.`, 'Type more of the id.');
}

/** The workspace's latest job. Outside any workspace, a person gets the latest of all. */
async function lastJob(caller: Caller, kind?: JobKind): Promise<JobRecord> {
  const workspace = await caller.workspace(undefined).catch((error: unknown) => {
    if (caller.face === 'mcp') throw error;
  });
  const recent = await listJobs({ root: workspace?.root, limit: kind ? RECENT_JOBS : 1 });
  const record = recent.find((each) => each.kind === kind) ?? recent[0];
  if (!record)
    throw new Failure('no_such_job', workspace ? `There is no job in ${workspace.root} yet.` : 'There is no job yet.');
  return record;
}

async function mayReach({ workspace: root }: JobRecord, caller: Caller): Promise<boolean> {
  // A search from outside any workspace belongs to none.
  if (caller.face !== 'mcp' || root === '') return true;
  return caller.workspace(root).then(
    () => true,
    // A folder that was allowed may have been deleted since.
    (error: unknown) => systemCode(error) === 'bad_workspace',
  );
}
