// dualbrain's own remarks on a review's result.
import { Failure } from '../../../shared/errors/index.ts';
import { isSerious, reviewerLabel } from '../../../shared/findings.ts';
import type { Finding, Verdict } from '../../../shared/job.ts';
import { phrase, type Wording } from '../../../shared/phrases.ts';
import { firstFew } from '../../../shared/text.ts';
import { readBranches } from '../../context/git/trunk.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { repositoryAt } from '../../context/snapshot/survey.ts';
import { safeName } from '../../guard/text.ts';
import type { RoundTerms } from './answers.ts';
import { standingNow } from '../check.ts';
import { isNear } from '../findings/likeness.ts';
import type { Change } from '../ledger/change.ts';
import { hasBaseMoved, type Standing } from '../ledger/verdict.ts';
import { askerOf, type Assignment } from '../review.ts';
import { branchScope } from '../subject/choose.ts';
import type { ReviewTopic, Round } from '../topic/topic.ts';

const MOST_NAMED = 10;

type Ending = RoundTerms & {
  verdict: Verdict;
  findings: Finding[];
  results: { assignment: Assignment; hasVerdict: boolean }[];
  standing: Standing;
  change: Change;
  topic: ReviewTopic;
  /** The topic's round that read the code, if this job sent nothing. */
  source?: Round;
};

export async function notesOn(ending: Ending): Promise<Wording[]> {
  const { verdict, findings, standing, topic, snapshot, job, review, results, change } = ending;
  const isRejected = verdict === 'changes_requested';
  const earlier = topic.rounds.filter((round) => round.job !== job);
  const notes = [
    ...notAskedNotes(ending),
    !change.kind && hasBaseMoved(standing, change) && phrase('base_moved'),
    whyNote(ending),
    isRejected && results.length > 0 && hotSpotNote(findings, earlier),
    isRejected && standing.stuck.length > 0 && blockedNote(standing.stuck, job, review.topic),
    ...scopeNotes(snapshot),
    verdict === 'approved' && change.kind === 'document' && phrase('is_plan'),
    verdict === 'approved' && (await restOfBranchNote(ending)),
  ];
  return notes.filter((note) => note !== false && note !== undefined);
}

const listed = (paths: string[]): string => firstFew(paths.map(safeName), MOST_NAMED);

export function scopeNotes({ leftOut, scope, survey }: Snapshot): Wording[] {
  const reviewed = new Set(survey.reviewed.map(({ path }) => path));
  const staged = survey.staged.map(({ path }) => path).filter((path) => reviewed.has(path));
  const notes = [
    leftOut.length > 0 && phrase(scope.type === 'staged' ? 'unstaged_edits' : 'uncommitted_edits', listed(leftOut)),
    staged.length > 0 && phrase('staged_differs', listed(staged)),
  ];
  return notes.filter((note) => note !== false);
}

function notAskedNotes({ results, review, source, topic, snapshot }: Ending): Wording[] {
  if (results.length === 0 && snapshot.files.length === 0) return [phrase('nothing_to_send')];
  if (results.length === 0)
    return [source ? phrase('verdict_stands', topic.rounds.indexOf(source) + 1) : phrase('read_before')];
  const idle = review.reviewers.filter(({ name }) => !results.some(({ assignment }) => assignment.reviewer === name));
  return idle.map(({ name }) => phrase('not_asked_again', reviewerLabel(name)));
}

/** Why the verdict is not the reviewers' own. */
function whyNote({
  verdict,
  results,
  findings,
  standing: { objections, reviewersApprove },
}: Ending): Wording | undefined {
  if (results.some(({ hasVerdict }) => !hasVerdict))
    return phrase(results.length > 1 ? 'missing_verdict' : 'no_verdict');
  // dualbrain's own findings explain themselves.
  if (reviewersApprove && verdict !== 'approved') return undefined;
  if (verdict === 'incomplete') return phrase('part_unseen');
  if (verdict === 'approved') return objections.length > 0 ? phrase('only_dismissed') : undefined;
  const serious = findings.filter((finding) => isSerious(finding) && !finding.own).map(({ id }) => id);
  return objections.length === 0 && serious.length > 0 ? phrase('serious_open', serious.join(', ')) : undefined;
}

/** An approval of a part of the branch must not pass for one of all of it. */
async function restOfBranchNote({ review, snapshot, change }: Ending): Promise<Wording | undefined> {
  const { scope, leftOut } = snapshot;
  if (change.kind || (scope.type === 'base' && scope.head !== undefined)) return undefined;
  try {
    const repository = repositoryAt(review.workspace.root);
    const branch = await branchScope(repository, await readBranches(repository.git));
    const { topic, reviewers } = askerOf(review);
    const now = await standingNow(repository, branch, { topic, reviewersFor: () => reviewers });
    // An edit that was made during the review makes the result stale, which says more.
    const isEditedSince = (path: string): boolean => now.change.base === change.base && change.edits.has(path);
    const unread = now.standing.unread.filter((path) => !leftOut.includes(path) && !isEditedSince(path));
    return unread.length > 0 ? phrase('branch_unread', listed(unread)) : undefined;
  } catch (error) {
    if (error instanceof Failure) return phrase('branch_unknown');
    throw error;
  }
}

/** Notes are in dualbrain's voice, so they name only a file that exists. */
const named = ({ id, file, line, verified }: Finding): string => (verified ? `${id} at ${safeName(file)}:${line}` : id);

function blockedNote(stuck: Finding[], job: string, topic: string | null): Wording {
  const name = topic !== null && /^\w[\w ./-]*$/.test(topic) ? `"${topic}"` : 'TOPIC';
  return phrase('blocked', stuck.map(named).join(', '), name, job, stuck[0]?.id ?? '', job);
}

/** Says so when this round and the two before it have all hit one place, and it is still yielding new findings. */
function hotSpotNote(findings: Finding[], earlier: Round[]): Wording | undefined {
  // A round with no verdict only carries findings over.
  const lastTwo = earlier.filter(({ verdict }) => verdict !== 'incomplete').slice(-2);
  const wasHit = (finding: Finding, { findings: then }: Round): boolean =>
    then.some((other) => other.id !== finding.id && isNear(finding, other));
  const hot = findings.filter(
    (finding) => !finding.status && !finding.own && lastTwo.filter((round) => wasHit(finding, round)).length === 2,
  );
  return hot.length > 0 ? phrase('hot_spot', hot.map(named).join(', ')) : undefined;
}
