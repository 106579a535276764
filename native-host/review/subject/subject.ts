// What a review is about, and the change that this means after commits, rebases and merges.
// A guess about history may widen a review, and never narrows it.
import type { Reviewer } from '../../../shared/job.ts';
import type { Repository } from '../../context/git/git.ts';
import { emptyTree, findCommit } from '../../context/git/objects.ts';
import { type Branches, forkPoint, isAncestor, isOnTrunk } from '../../context/git/trunk.ts';
import type { Scope } from '../../context/snapshot/scope.ts';

/** A scope, and the commits that it stood for when it was reviewed. */
export type Placed = { scope: Scope; base: string | null; head: string | null };

export type Subject = Placed & {
  reviewers: Reviewer[];
  /** The branch that holds the work. */
  branch?: string;
};

export function subjectOf({ reviewers, branch }: Omit<Subject, keyof Placed>, { scope, base, head }: Placed): Subject {
  return { scope, base, head, reviewers, branch };
}

/** A topic that is about a change stays so, or its next round would give the verdict on something else. */
export function subjectAfterSending(
  last: Subject | undefined,
  review: Omit<Subject, keyof Placed>,
  snapshot: Placed,
): Subject | undefined {
  const { document, audit } = snapshot.scope;
  const isAside = document !== undefined || (audit !== undefined && last !== undefined && !last.scope.audit);
  return isAside ? last : subjectOf(review, snapshot);
}

/** The same kind of change, from the same start. */
export async function sameScope(repository: Repository, branches: Branches, then: Placed): Promise<Scope> {
  const { scope } = then;
  if (scope.audit || scope.type === 'commit' || (scope.type === 'base' && scope.head !== undefined)) return scope;
  const start = await startOf(repository, branches, then);
  return scope.type === 'base' ? { ...scope, ref: start ?? 'HEAD' } : { ...scope, since: start };
}

/** What a next round reviews if it names nothing else. It takes in the fixes, whether they are committed or not. */
export async function nextScope(repository: Repository, branches: Branches, then: Placed): Promise<Scope> {
  const { scope, head } = then;
  if (scope.audit) return scope;
  if (scope.type === 'base' && scope.head !== undefined && scope.head !== branches.current) return scope;
  if (scope.type === 'commit' && !scope.isCheckedOut) return { ...scope, ref: head ?? scope.ref };
  return { type: 'uncommitted', since: await startOf(repository, branches, then), paths: scope.paths };
}

/** Nothing stands for HEAD. */
async function startOf(repository: Repository, branches: Branches, then: Placed): Promise<string | undefined> {
  const { scope, base } = then;
  const named = scope.type === 'base' ? scope.ref : scope.type === 'commit' ? undefined : scope.since;
  // These move along with the work itself.
  const isOwn = [branches.current, branches.upstream].includes(named) && named !== branches.trunk?.remote;
  const isName = named !== undefined && !isOwn && !/^(?:HEAD|@|[0-9a-f]{40,}$)|[~^]/.test(named);
  const isPushedTo = isOnTrunk(branches) && named === branches.upstream;
  if (isName && !isPushedTo && (await findCommit(repository.git, named))) return named;
  return followBase(repository, branches, base);
}

/** Where work that began at `base` begins now. Only the trunk's commits are ever skipped, and on the trunk none are. */
export async function followBase(
  repository: Repository,
  branches: Branches,
  base: string | null,
): Promise<string | undefined> {
  const { git } = repository;
  const head = (await findCommit(git, 'HEAD'))?.id;
  if (head === undefined) return undefined;
  const trunk = isOnTrunk(branches) ? undefined : branches.trunk;
  const [kept, fork] = await Promise.all([
    base === null ? undefined : forkPoint(repository, [base]),
    trunk && forkPoint(repository, trunk.refs),
  ]);
  if (trunk && fork && !(kept && (await isAncestor(git, fork, kept)))) return trunk.name;
  return kept === head ? undefined : (kept ?? emptyTree(git));
}
