// What `prune` may delete of reviews.
import { Failure } from '../../shared/errors/index.ts';
import type { JobKind } from '../../shared/job.ts';
import { openRepository } from '../context/git/git.ts';
import { readBranches } from '../context/git/trunk.ts';
import { liveJobs } from '../jobs/live.ts';
import { type OnTopic, storedTopics } from '../jobs/topics.ts';
import { isUntouchedFor } from '../system/age.ts';
import { listFolder, removePath } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { repositoryOf } from './ledger/dismissals.ts';
import { ledgerPath } from './ledger/store.ts';
import { recallReviews } from './topic/store.ts';

/** Whether the branch that a topic's reviews were about has been deleted. */
export async function isBranchGone(name: OnTopic & { kind: JobKind }): Promise<boolean> {
  try {
    const branch = name.kind === 'review' ? recallReviews(name).subject?.branch : undefined;
    const git = branch === undefined ? undefined : openRepository(name.workspace)?.git;
    return branch !== undefined && git !== undefined && !(await readBranches(git)).local.includes(branch);
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

/** Deletes the ledgers of the repositories that have neither a topic nor a live job left. */
export async function deleteLedgers(days: number): Promise<void> {
  const users = [...storedTopics(), ...(await liveJobs())].filter(({ kind }) => kind === 'review');
  const kept = new Set(users.map(({ workspace }) => ledgerPath(repositoryOf(workspace))));
  const all = listFolder(statePath('ledgers')).map((name) => statePath('ledgers', name));
  for (const path of all) if (!kept.has(path) && isUntouchedFor(path, days)) removePath(path);
}
