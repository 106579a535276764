import { Failure } from '../../shared/errors/index.ts';
import { redact } from '../guard/redact.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { fields, type Repository } from './git.ts';
import { type Change, findCommit, INDEX, listChanges } from './git-objects.ts';
import { checkFileCount } from './limits.ts';
import { readStatus, worktreeChanges } from './worktree.ts';

const MAX_MESSAGES = 100;

export type Scope =
  | { type: 'uncommitted' }
  | { type: 'staged' }
  /** The commits from the merge base with `ref` up to HEAD. */
  | { type: 'base'; ref: string }
  /** One commit, against its first parent. */
  | { type: 'commit'; ref: string };

export type Range = {
  /** The commit that the change starts from. Null before the first commit. */
  base: string | null;
  /** The commit that it ends at, or that uncommitted work lies on. */
  head: string | null;
  /** Commit messages, oldest first, each after its short id. */
  commits: SafeText[];
  changes: Change[];
};

export async function resolveScope(repository: Repository, scope: Scope): Promise<Range> {
  if (scope.type === 'uncommitted') {
    const status = await readStatus(repository);
    checkFileCount(status.suspects.length);
    return { base: status.head, head: status.head, commits: [], changes: await worktreeChanges(repository, status) };
  }
  if (scope.type === 'staged') {
    const head = (await findCommit(repository.git, 'HEAD'))?.id ?? null;
    return { base: head, head, commits: [], changes: await listChanges(repository, head, INDEX) };
  }
  const { base, head } = await (scope.type === 'base' ? branchEnds : commitEnds)(repository, scope.ref);
  const [changes, commits] = await Promise.all([listChanges(repository, base, head), messages(repository, base, head)]);
  return { base, head, commits, changes };
}

type Ends = { base: string | null; head: string };

async function branchEnds(repository: Repository, ref: string): Promise<Ends> {
  const [other, head] = await Promise.all([commitAt(repository, ref), commitAt(repository, 'HEAD')]);
  const base = (await repository.git(['merge-base', other.id, head.id], { allow: [1] })).toString().trim();
  if (base === '') throw new Failure('history_missing', `${ref} and HEAD have no commit in common here.`);
  return { base, head: head.id };
}

async function commitEnds(repository: Repository, ref: string): Promise<Ends> {
  const { id, parent } = await commitAt(repository, ref);
  if (parent && !(await findCommit(repository.git, parent))) {
    throw new Failure('history_missing', `The parent of ${ref} is not in this clone.`);
  }
  return { base: parent ?? null, head: id };
}

async function commitAt({ git }: Repository, ref: string): Promise<{ id: string; parent?: string }> {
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
