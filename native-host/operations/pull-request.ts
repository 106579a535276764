// What `--pr` and `--post` add to a review.
import { Failure } from '../../shared/errors/index.ts';
import type { Job } from '../../shared/job.ts';
import { paragraphs } from '../../shared/text.ts';
import type { PullRequest } from '../pull-requests/github.ts';
import type { Posting } from '../pull-requests/post.ts';
import type { ReviewOrder } from '../review/runner.ts';
import { namesRange } from '../review/subject/scope-request.ts';
import type { Caller, Reply } from './operation.ts';

type Asked = { pr?: number; post?: boolean; detach?: boolean; dry_run?: boolean };

/** Refuses before a message is spent. */
export function checkPosting({ pr, detach, dry_run }: Asked, caller: Caller): void {
  if (caller.face !== 'cli' || !caller.isPerson)
    throw new Failure('confirmation_needed', 'Only a person can post a review. Nothing was sent or posted.');
  if (pr === undefined) throw new Failure('usage', '--post needs --pr.', 'Name the pull request, as in `--pr 123`.');
  if (detach || dry_run)
    throw new Failure('usage', '--post needs a finished review.', 'Leave out --detach and --dry-run.');
}

/** Fetches the pull request, and turns the order into a review of its commits. */
export async function aimAtPullRequest(
  number: number,
  { workspace, topic, request }: ReviewOrder,
  caller: Caller,
): Promise<{ pull: PullRequest; order: ReviewOrder & { topic: string } }> {
  if (namesRange(request.scope))
    throw new Failure('usage', '`pr` names the change by itself.', 'Leave out the other option that names one.');
  caller.progress(`Fetching pull request ${number}`);
  const [{ readPullRequest }, { fetchPullRequest }] = await Promise.all([
    import('../pull-requests/github.ts'),
    import('../pull-requests/fetch.ts'),
  ]);
  const pull = await readPullRequest(workspace.root, number);
  const ends = await fetchPullRequest(workspace.root, pull, { trustsConfig: caller.face === 'cli' });
  const aimed = { ...request, scope: { ...request.scope, ...ends }, description: paragraphs(pull.title, pull.body) };
  return { pull, order: { workspace, topic: topic ?? `pr-${number}`, request: aimed } };
}

/** The person reads the result before they are asked. A review that is not posted never exits 0. */
export async function withPosting(reply: Reply, shown: Reply, pull: PullRequest, caller: Caller): Promise<Reply> {
  const { postReview } = await import('../pull-requests/post.ts');
  let hasRead = false;
  const posting = await postReview(reply.json as Job, pull, (question) => {
    hasRead = true;
    return caller.confirm(paragraphs(reply.text, question));
  });
  return {
    ...shown,
    json: shown === reply ? { ...(reply.json as Job), posting } : shown.json,
    text: hasRead && shown === reply ? '' : shown.text,
    aside: paragraphs(shown.aside, describe(posting, pull)),
    exit: posting.state === 'refused' ? shown.exit || 1 : shown.exit,
  };
}

function describe(posting: Posting, { url }: PullRequest): string {
  if (posting.state === 'posted') return `Posted: ${posting.url}`;
  return `Nothing was posted: ${posting.state === 'repeat' ? `${url} has this review already` : posting.reason}.`;
}
