import { Failure } from '../../../shared/errors/index.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { fields, type Repository } from '../git/git.ts';
import {
  type Change,
  type Commit,
  emptyTree,
  type Entry,
  findCommit,
  INDEX,
  listChanges,
  listDeletions,
  sameEntry,
} from '../git/objects.ts';
import { checkFileCount } from '../git/limits.ts';
import type { Pathspecs } from '../git/pathspecs.ts';
import { forkPoint, mergeBase, readBranches } from '../git/trunk.ts';
import { readStatus, worktreeChanges } from '../git/worktree.ts';

const MAX_MESSAGES = 100;

/** `file` is where it lies, unless it was given as text. */
export type DocumentName = { path: string; file?: string; oid: string };

/** With `audit` or `document` the type is `uncommitted`, and those files are reviewed in place of the change. */
export type Scope = { paths?: Pathspecs; audit?: Pathspecs; document?: DocumentName } &
  /** The files on disk, against HEAD, or against HEAD's merge base with `since`. */
  (
    | { type: 'uncommitted'; since?: string }
    /** The same for the index. */
    | { type: 'staged'; since?: string }
    /** The commits from the merge base with `ref` up to `head`, which is HEAD unless given. */
    | { type: 'base'; ref: string; head?: string }
    /** One commit, against its first parent. It `isCheckedOut` if it was HEAD when it was named. */
    | { type: 'commit'; ref: string; isCheckedOut?: boolean }
  );

/** What is reviewed, where that is not a change. */
export type SubjectKind = 'audit' | 'document';

export function subjectKind({ audit, document }: Scope): SubjectKind | undefined {
  if (audit) return 'audit';
  return document && 'document';
}

export type Range = {
  /** The commit that the change starts from. Null before the first commit. */
  base: string | null;
  /** The commit that it ends at, or that uncommitted work lies on. */
  head: string | null;
  /** Commit messages, oldest first, each after its short id. */
  commits: SafeText[];
  changes: Change[];
  /** Where the change ends on disk: the versions in the index that differ from that, and what differs from HEAD. */
  staged: Change[];
  uncommitted: Change[];
};

/** What git knows of files that are at neither end of the change. */
export type Unlisted = {
  /** Staged, and then undone on disk. */
  stagedOnly: Change[];
  /** Files that were staged or committed on the way, and are gone. */
  vanished: (Entry & { path: string })[];
  ignored: string[];
};

type Resolved = Range & { unlisted: Unlisted };

export async function resolveScope(repository: Repository, scope: Scope): Promise<Resolved> {
  if (scope.type === 'uncommitted') return rangeToDisk(repository, scope.since);
  if (scope.type === 'staged') return rangeToIndex(repository, scope.since);
  if (scope.type === 'base') return commitsBetween(repository, await branchEnds(repository, scope.ref, scope.head));
  return commitsBetween(repository, await commitEnds(repository, scope.ref));
}

async function rangeToDisk(repository: Repository, since: string | undefined): Promise<Resolved> {
  if (since === undefined) return uncommittedRange(repository);
  const [onDisk, committed] = await Promise.all([uncommittedRange(repository), committedSince(repository, since)]);
  return joined(committed, onDisk);
}

async function rangeToIndex(repository: Repository, since: string | undefined): Promise<Resolved> {
  const head = (await findCommit(repository.git, 'HEAD'))?.id ?? null;
  const committed = since === undefined ? undefined : await committedSince(repository, since);
  const { base = head, commits = [], unlisted = NOTHING_UNLISTED } = committed ?? {};
  const changes = await listChanges(repository, base, INDEX);
  return { base, head, commits, changes, staged: [], uncommitted: [], unlisted };
}

const NOTHING_UNLISTED: Unlisted = { stagedOnly: [], vanished: [], ignored: [] };

/** The commits under uncommitted work, which may be a merge that has not been committed. */
async function committedSince(repository: Repository, ref: string): Promise<Resolved> {
  return commitsBetween(repository, await branchEnds(repository, ref, undefined, { withMerge: true }));
}

async function commitsBetween(repository: Repository, { base, head }: Ends): Promise<Resolved> {
  const [changes, commits, deletions] = await Promise.all([
    listChanges(repository, base, head),
    messages(repository, base, head),
    base ? listDeletions(repository.git, base, head) : [],
  ]);
  const unlisted = { ...NOTHING_UNLISTED, vanished: deletions.flatMap(oldSide) };
  return { base, head, commits, changes, staged: [], uncommitted: [], unlisted };
}

const oldSide = ({ path, before }: Change): Unlisted['vanished'] => (before ? [{ path, ...before }] : []);

/** A branch's commits, and then the uncommitted work on top of them. */
function joined(committed: Resolved, onDisk: Resolved): Resolved {
  const changes = new Map(committed.changes.map((change) => [change.path, change]));
  for (const change of onDisk.changes)
    changes.set(change.path, { ...change, before: (changes.get(change.path) ?? change).before });
  const deleted = onDisk.changes.filter(({ after }) => !after).flatMap(oldSide);
  return {
    ...committed,
    staged: onDisk.staged,
    uncommitted: onDisk.uncommitted,
    changes: [...changes.values()].filter(({ before, after, conflict }) => conflict || !sameEntry(before, after)),
    unlisted: {
      ...onDisk.unlisted,
      vanished: [...committed.unlisted.vanished, ...onDisk.unlisted.vanished, ...deleted],
    },
  };
}

/** The files with uncommitted edits that a review of the branch, or of the index, leaves out. */
export async function editsBeyond(repository: Repository, scope: Scope): Promise<string[]> {
  if (scope.type !== 'staged' && (scope.type !== 'base' || scope.head !== undefined)) return [];
  const status = await readStatus(repository);
  const onDisk = await worktreeChanges(repository, status);
  const staged = scope.type === 'staged' ? await listChanges(repository, status.head, INDEX) : [];
  const [reviewed, present] = [newSidesOf(staged), newSidesOf(onDisk)];
  return [...new Set([...reviewed.keys(), ...present.keys()])]
    .filter((path) => reviewed.has(path) !== present.has(path) || !sameEntry(reviewed.get(path), present.get(path)))
    .sort();
}

const newSidesOf = (changes: Change[]): Map<string, Entry | undefined> =>
  new Map(changes.map(({ path, after }) => [path, after]));

async function uncommittedRange(repository: Repository): Promise<Resolved> {
  const status = await readStatus(repository);
  checkFileCount(status.suspects.length);
  const changes = await worktreeChanges(repository, status);
  const onDisk = newSidesOf(changes);
  const staged = status.staged.filter(({ path, after }) => onDisk.has(path) && !sameEntry(after, onDisk.get(path)));
  const stagedOnly = status.staged.filter(({ path }) => !onDisk.has(path));
  const vanished = stagedOnly.flatMap(({ path, before, after }) => (after && !before ? [{ path, ...after }] : []));
  const unlisted = { stagedOnly, vanished, ignored: status.ignored };
  return { base: status.head, head: status.head, commits: [], changes, staged, uncommitted: changes, unlisted };
}

type Ends = { base: string | null; head: string };

async function branchEnds(
  repository: Repository,
  ref: string,
  tip?: string,
  { withMerge = false } = {},
): Promise<Ends> {
  const { git } = repository;
  if (/^[0-9a-f]{40,}$/.test(ref) && ref === (await emptyTree(git)))
    return { base: null, head: (await commitAt(repository, tip ?? 'HEAD')).id };
  const [other, { id: head }, { trunk }] = await Promise.all([
    commitAt(repository, ref),
    commitAt(repository, tip ?? 'HEAD'),
    readBranches(git),
  ]);
  // The local trunk may lag behind the remote one, whose commits are no more a part of the work.
  const others = trunk?.name === ref ? [other.id, ...trunk.refs] : [other.id];
  const fork = await (withMerge ? forkPoint(repository, others) : mergeBase(git, head, others));
  // Unless it is those very commits that were asked for.
  const base = tip !== undefined && fork === head ? await mergeBase(git, head, [other.id]) : fork;
  if (!base) throw new Failure('history_missing', `${ref} and ${tip ?? 'HEAD'} have no commit in common here.`);
  return { base, head };
}

async function commitEnds(repository: Repository, ref: string): Promise<Ends> {
  const { id, parent } = await commitAt(repository, ref);
  if (parent && !(await findCommit(repository.git, parent))) {
    throw new Failure('history_missing', `The parent of ${ref} is not in this clone.`);
  }
  return { base: parent ?? null, head: id };
}

async function commitAt({ git }: Repository, ref: string): Promise<Commit> {
  const commit = await findCommit(git, ref);
  if (!commit) throw new Failure('bad_ref', `${JSON.stringify(ref)} names no commit.`);
  return commit;
}

async function messages({ git, pathspec }: Repository, base: string | null, head: string): Promise<SafeText[]> {
  const options = ['-z', '--format=%h %B', '--encoding=UTF-8', '--no-follow', `--max-count=${MAX_MESSAGES + 1}`];
  const newestFirst = fields(await git(['log', ...options, base ? `${base}..${head}` : head, ...pathspec]));
  const shown = newestFirst.slice(0, MAX_MESSAGES).map((message) => redact(message.replaceAll('\r\n', '\n').trim()));
  if (newestFirst.length > MAX_MESSAGES) shown.push(safe`(Messages before the last ${MAX_MESSAGES} are left out.)`);
  return shown.reverse();
}
