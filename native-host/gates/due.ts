// What an agent can still do towards an approval of the branch.
import type { Repository } from '../context/git/git.ts';
import { readBranches } from '../context/git/trunk.ts';
import type { Workspace } from '../guard/workspace.ts';
import { liveJobs } from '../jobs/live.ts';
import { listJobs } from '../jobs/store.ts';
import { checkCode } from '../review/check.ts';
import { type CheckResult, checkResult } from '../review/output/check-result.ts';
import { recallReviews } from '../review/topic/store.ts';
import { lastStanding } from '../review/topic/topic.ts';

const RECENT_JOBS = 20;

/** Nothing while a review runs, or where only a person can go on. */
export async function whatIsDue(workspace: Workspace, repository: Repository): Promise<CheckResult | undefined> {
  const { root } = workspace;
  if ((await liveJobs()).some((job) => job.kind === 'review' && job.workspace === root)) return undefined;
  const checked = await checkCode(workspace, undefined, { scope: {} }, repository);
  const result = checkResult(checked, root);
  const canAgentHelp = result.verdict === 'changes_requested' || result.unread.length > 0;
  if (result.approved || !canAgentHelp) return undefined;
  return checked.standing.stuck.length > 0 || (await isLatestTopicBlocked(repository)) ? undefined : result;
}

/** `check` asks about the topic that is named after the branch, and an agent usually names its own. */
async function isLatestTopicBlocked({ root, git }: Repository): Promise<boolean> {
  const latest = (await listJobs({ root, limit: RECENT_JOBS })).find(({ kind }) => kind === 'review');
  const topic = latest && recallReviews(latest);
  if (!topic || !lastStanding(topic)?.isBlocked) return false;
  return topic.subject?.branch === (await readBranches(git)).current;
}
