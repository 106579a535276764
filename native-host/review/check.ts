// How the code stands now. It needs no browser, stores nothing and sends nothing.
import { Failure } from '../../shared/errors/index.ts';
import type { Reviewer } from '../../shared/job.ts';
import { withGitCache } from '../context/git/cached.ts';
import type { Repository } from '../context/git/git.ts';
import { blobId, listTree } from '../context/git/objects.ts';
import { readBranches } from '../context/git/trunk.ts';
import type { DocumentName, Scope } from '../context/snapshot/scope.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import { guardedSurvey, plainTexts, quickSurvey, repositoryAt, type Survey } from '../context/snapshot/survey.ts';
import { readRegularFile } from '../guard/read-file.ts';
import type { Workspace } from '../guard/workspace.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { type Change, idOf } from './ledger/change.ts';
import { panelFor, readsIn } from './ledger/reads.ts';
import { readLedger } from './ledger/store.ts';
import { type Ledger, type Standing, standingOf } from './ledger/verdict.ts';
import { changeIn, changeOf, editsIn } from './subject/change-of.ts';
import { chooseReviewers, chooseSubject, type SubjectRequest } from './subject/choose.ts';
import { namesRange } from './subject/scope-request.ts';
import { sameScope } from './subject/subject.ts';
import { topicKey } from './topic/topic.ts';
import { recallReviews } from './topic/store.ts';

type Judged = { change: Change; reviewers: Reviewer[]; standing: Standing };

export type Checked = Judged & { scope: Scope };

/** `reviewersFor` gets those who were last asked about this code. */
type Asking = { topic: string | null; reviewersFor(this: void, panel: () => Reviewer[] | undefined): Reviewer[] };

/** With no range named, it checks the whole branch, or the subject of a topic that is named. */
export async function checkCode(
  workspace: Workspace,
  named: string | undefined,
  request: SubjectRequest,
  repository = repositoryAt(workspace.root),
): Promise<Checked> {
  const { root } = workspace;
  const goesOn = named !== undefined && recallReviews({ workspace: root, topic: named }).subject !== undefined;
  const scope = namesRange(request.scope) || goesOn ? request.scope : { ...request.scope, branch: true };
  const chosen = await chooseSubject(workspace, named, { scope });
  return standingNow(repository, chosen.scope, {
    topic: topicKey({ workspace: root, topic: chosen.topic }),
    reviewersFor: (panel) => chooseReviewers(request, goesOn ? chosen.last?.reviewers : panel()),
  });
}

/** The guard is slow, and is asked only about a change with something unread in it, or in which it found something. */
export async function standingNow(given: Repository, scope: Scope, asking: Asking): Promise<Checked> {
  const repository = withGitCache(given);
  const [quick, ledger] = await Promise.all([quickSurvey(repository, scope), readLedger(repository.root)]);
  const first = quick && mayBeRead(quick, ledger) ? await judge(quick, ledger) : undefined;
  return first && needsNoGuard(first.standing) ? first : judge(await guardedSurvey(repository, scope), ledger);

  async function judge(survey: Survey, { facts }: Ledger): Promise<Checked> {
    const tree = await listTree(repository.git, survey.base);
    const change = await changeOf(
      survey,
      { tree, texts: (paths) => plainTexts(repository, scope, survey, paths) },
      facts,
    );
    return { scope, ...judged(ledger, change, asking) };
  }
}

function judged(ledger: Ledger, change: Change, { topic, reviewersFor }: Asking): Judged {
  const reviewers = reviewersFor(() => panelFor(ledger.facts, change));
  return { change, reviewers, standing: standingOf(ledger, change, { topic, reviewers }) };
}

/** Judging is slow too, and a version of a file that no read holds is sure to be unread. */
function mayBeRead(survey: Survey, { facts }: Ledger): boolean {
  const unseen = new Map(editsIn(survey).map(({ path, to }) => [path, to]));
  for (const { edits } of readsIn(facts)) {
    for (const { path, to } of edits) if (unseen.get(path) === to) unseen.delete(path);
  }
  return unseen.size === 0;
}

function needsNoGuard({ unread, readings }: Standing): boolean {
  return unread.length === 0 && [...readings.values()].every(({ reads }) => reads.every(({ isClean }) => isClean));
}

const isEmpty = ({ edits, ownFindings }: Change): boolean => edits.size === 0 && ownFindings.length === 0;

function hasChanged({ file, oid }: DocumentName): boolean {
  const bytes = file === undefined ? undefined : readRegularFile(file);
  return bytes !== undefined && ('refused' in bytes || blobId(bytes, null) !== oid);
}

/** An approval is stale once its subject is no longer approved, and any other result once the change is another. */
export async function isStale(record: JobRecord, isApproval: boolean): Promise<boolean> {
  try {
    const snapshot = (await import('../context/snapshot/snapshot.ts')).openSnapshot(jobPath(record.id));
    const now = snapshot && (await subjectNow(record, snapshot));
    if (!now) return true;
    return isApproval ? now.standing.verdict !== 'approved' : now.change.id !== idOf(editsIn(snapshot.survey));
  } catch (error) {
    // The result can still be read when its repository cannot, but nothing then vouches for the files.
    if (error instanceof Failure) return true;
    throw error;
  }
}

/** How a job's subject stands now. Nothing, if it is gone. */
async function subjectNow(record: JobRecord, snapshot: Snapshot): Promise<Judged | undefined> {
  const asking: Asking = {
    topic: topicKey(record),
    reviewersFor: (panel) => record.reviewers ?? panel() ?? [{ name: 'chatgpt' }],
  };
  const { document } = snapshot.scope;
  if (document) {
    if (hasChanged(document)) return undefined;
    const ledger = await readLedger(record.workspace);
    return judged(ledger, await changeIn(snapshot, ledger.facts), asking);
  }

  const repository = repositoryAt(record.workspace);
  const scope = await sameScope(repository, await readBranches(repository.git), snapshot);
  let now = await standingNow(repository, scope, asking);
  // The work has been merged, or else it is gone.
  if (isEmpty(now.change) && snapshot.base && scope.type !== 'commit') {
    const start = scope.type === 'base' ? { ref: snapshot.base } : { since: snapshot.base };
    now = await standingNow(repository, { ...scope, ...start }, asking);
  }
  return isEmpty(now.change) ? undefined : now;
}
