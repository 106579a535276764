// The topic of a review that names none.
import type { Repository } from '../../context/git/git.ts';
import { findCommit } from '../../context/git/objects.ts';
import { type Branches, forkPoint, isAncestor, isOnTrunk } from '../../context/git/trunk.ts';
import { subjectKind } from '../../context/snapshot/scope.ts';
import { lastStanding, type ReviewTopic } from '../topic/topic.ts';
import { recallReviews } from '../topic/store.ts';
import type { ScopeRequest } from './scope-request.ts';

const LONGEST_NAME = 150;

/** It is named after the branch, the commit or the audit, and the paths. A further one takes a number: `main`, `main 2`. */
export async function usualTopic(
  repository: Repository,
  branches: Branches,
  request: ScopeRequest,
  wantsNew: boolean,
): Promise<string> {
  const { commit, head, audit, paths = [] } = request;
  const id = commit && (await findCommit(repository.git, commit))?.id.slice(0, 10);
  const subject = commit ? `commit ${id ?? commit}` : (head ?? branches.current ?? (await unlistedBranch(repository)));
  const stem = (audit ? ['audit', ...audit] : [subject, ...paths])
    .join(' ')
    .replaceAll(/\p{Cc}/gu, ' ')
    .slice(0, LONGEST_NAME);
  const named = (number: number): string => (number === 1 ? stem : `${stem} ${number}`);

  let [count, latest] = [0, undefined as ReviewTopic | undefined];
  for (;;) {
    const topic = recallReviews({ workspace: repository.root, topic: named(count + 1) });
    if (!topic.subject) break;
    [count, latest] = [count + 1, topic];
  }
  const isDone =
    !latest || wantsNew || (!commit && !head && !audit && (await isOver(latest, repository, branches, request)));
  return named(isDone ? count + 1 : count);
}

/** A branch has no ref before its first commit. */
async function unlistedBranch({ git }: Repository): Promise<string> {
  return (await git(['branch', '--show-current'])).toString().trim() || 'HEAD';
}

/** A branch is one piece of work. The trunk holds one after another, and each is over once it is approved and committed, or pushed. */
async function isOver(
  topic: ReviewTopic,
  repository: Repository,
  branches: Branches,
  { branch, since, base: ref }: ScopeRequest,
): Promise<boolean> {
  const { git } = repository;
  if (branches.current !== undefined && !isOnTrunk(branches)) return false;
  const base = topic.subject?.base ?? null;
  if (base === ((await findCommit(git, 'HEAD'))?.id ?? null)) return false;

  const isUncommittedOnly = !branch && !since && !ref;
  const rounds = topic.rounds.filter(({ scope }) => !subjectKind(scope));
  if (isUncommittedOnly && lastStanding({ ...topic, rounds })?.verdict === 'approved') return true;
  const pushed = branches.upstream && (await forkPoint(repository, [branches.upstream]));
  return Boolean(pushed && pushed !== base && (base === null || (await isAncestor(git, base, pushed))));
}
