// Posts a finished review to its pull request, bound to the commit that was reviewed.
import type { Job } from '../../shared/job.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import { jobPath } from '../jobs/store.ts';
import { exclusively } from '../jobs/tickets.ts';
import { draftReview, type PullFile } from './draft.ts';
import { createReview, listOf, type PullRequest, readPullRequest } from './github.ts';

/** `repeat`: the pull request has all of it already. */
export type Posting = { state: 'posted'; url: string } | { state: 'repeat' } | { state: 'refused'; reason: string };

const refused = (reason: string): Posting => ({ state: 'refused', reason });

/** A review that is incomplete only for files that cannot be shown is a result, and says which they are. */
function hasResult({ verdict, error, notShown }: Job): boolean {
  return !error && verdict !== null && (verdict !== 'incomplete' || notShown.some(({ excused }) => !excused));
}

export async function postReview(
  job: Job,
  pull: PullRequest,
  confirm: (question: string) => Promise<boolean>,
): Promise<Posting> {
  const root = job.workspace;
  const snapshot = openSnapshot(jobPath(job.id));
  if (!hasResult(job) || !snapshot) return refused('the review did not finish');
  if (job.stale || snapshot.head !== pull.headRefOid) return refused('the review is stale');

  // Two posts at once would each find the other's comments missing.
  return exclusively(['post', pull.url], async () => {
    const [files, comments, reviews] = await Promise.all([
      listOf<PullFile>(root, pull, 'files'),
      listOf<{ body?: string }>(root, pull, 'comments'),
      listOf<{ body?: string }>(root, pull, 'reviews'),
    ]);
    const posted = [...comments, ...reviews].map(({ body }) => body ?? '');
    const draft = draftReview(job, snapshot, files, posted);
    if (!draft) return { state: 'repeat' };
    const count = draft.comments.length;
    if (!(await confirm(`Post this review to ${pull.url}, with ${count} line comment${count === 1 ? '' : 's'}?`)))
      return refused('you did not confirm it');

    // The answer and the person may each have taken many minutes.
    const now = await readPullRequest(root, pull.number);
    if (now.headRefOid !== pull.headRefOid || now.baseRefName !== pull.baseRefName)
      return refused('the review is stale, as the pull request has changed since. Run the command again');
    return { state: 'posted', url: await createReview(root, pull, draft) };
  });
}
