// Which change a review is about: the one that its options name, or the one that its topic has been about.
import { resolve } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { type Git, openRepository, type Repository } from '../context/git/git.ts';
import { emptyTree, findCommit } from '../context/git/objects.ts';
import { matchingPaths } from '../context/git/pathspecs.ts';
import { statIfReadable } from '../context/git/worktree.ts';
import type { Scope } from '../context/snapshot/scope.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Round } from './topic.ts';

/** A review's options. At most one of `staged`, `since`, `base` and `commit` is given. */
export type ScopeRequest = {
  staged?: boolean;
  since?: string;
  base?: string;
  head?: string;
  commit?: string;
  paths?: string[];
};

export async function chooseScope(
  workspace: Workspace,
  request: ScopeRequest,
  focus: string | undefined,
  last: Round | undefined,
): Promise<Scope> {
  const { staged, since, base, head, commit, paths: specs = [] } = request;
  const paths = specs.length > 0 ? { paths: { specs, from: workspace.folder } } : {};
  const named: Scope | undefined = base
    ? { type: 'base', ref: base, head }
    : commit
      ? { type: 'commit', ref: commit }
      : staged
        ? { type: 'staged' }
        : since
          ? { type: 'uncommitted', since }
          : undefined;
  const repository = openRepository(workspace.root);
  const word = focus?.trim() ?? '';
  if (repository && word !== '' && !named) await refuseRef(repository, word);
  if (word !== '' && specs.length === 0) await refusePaths(workspace, repository, word);
  return {
    ...(named ?? (repository && last && (await remembered(repository, last))) ?? { type: 'uncommitted' }),
    ...paths,
  };
}

/** A topic goes on from its base, so that committing between its rounds changes nothing. */
async function remembered({ git }: Repository, { scope, base }: Round): Promise<Scope | undefined> {
  if (scope.type === 'base' && scope.head !== undefined) return { type: 'base', ref: scope.ref, head: scope.head };
  const head = (await findCommit(git, 'HEAD'))?.id;
  if (scope.type === 'commit' || !head || base === head) return undefined;
  if (!base) return { type: 'uncommitted', since: await emptyTree(git) };
  // A branch's name also follows it through a rebase.
  const since = (scope.type === 'base' ? scope.ref : scope.type === 'uncommitted' && scope.since) || base;
  const moved = since === base || /^(?:HEAD|@)/.test(since) ? undefined : (await findCommit(git, since))?.id;
  if (moved && moved !== head) return { type: 'uncommitted', since };
  const start = await ownStart(git, base, head);
  return start && start !== head ? { type: 'uncommitted', since: start } : undefined;
}

const ask = async (git: Git, ...args: string[]): Promise<string> =>
  (await git(args, { allow: [1, 128] })).toString().trim();

/** The commit on which the work since `base` now stands: before a rewritten `base`, and after what was pulled from others. */
async function ownStart(git: Git, base: string, head: string): Promise<string | undefined> {
  const fork = await ask(git, 'merge-base', base, head);
  // Otherwise it is another branch that has been checked out.
  const wasRewritten = async (): Promise<boolean> =>
    fork === (await findCommit(git, `${base}^`))?.id ||
    (await ask(git, 'for-each-ref', '--count=1', '--contains', base, 'refs/heads')) === '';
  if (fork === '' || (fork !== base && !(await wasRewritten()))) return undefined;
  const start = await afterPulled(git, fork, head);
  const merge = await ask(git, 'rev-list', '--first-parent', '--merges', '-1', `${start}..${head}`, '--');
  const isMergedFromStart = merge !== '' && (await ask(git, 'merge-base', start, `${merge}^2`)) === start;
  return isMergedFromStart ? afterPulled(git, start, `${merge}^2`) : start;
}

/** The last of the commits after `base` that others wrote and a remote has, with none of the user's before it. */
async function afterPulled(git: Git, base: string, tip: string): Promise<string> {
  const [commits, unpushed, email] = await Promise.all([
    ask(git, 'log', '--first-parent', '--reverse', '--format=%H %ae', `${base}..${tip}`, '--'),
    ask(git, 'rev-list', '--first-parent', `${base}..${tip}`, '--not', '--remotes', '--'),
    ask(git, 'config', 'user.email'),
  ]);
  let start = base;
  for (const [id = '', author] of commits.split('\n').map((line) => line.split(' '))) {
    if (email === '' || author === email || unpushed.includes(id)) break;
    start = id;
  }
  return start;
}

const IN_WORDS = 'If it is the focus, put it in a sentence.';

/** `review main` reads like git's own commands, and would spend a message on the wrong change. */
async function refuseRef({ git }: Repository, word: string): Promise<void> {
  if (/\s/.test(word) || word.length > 200) return;
  const [from = '', to] = word.split(/\.{2,3}/);
  const found = await Promise.all([from, to || 'HEAD'].map((ref) => findCommit(git, ref)));
  if (!found[0] || (to !== undefined && !found[1])) return;
  const meant =
    to === undefined
      ? `For the work since it, pass \`--since ${word}\`. For that one commit, pass \`--commit ${word}\`.`
      : `For those commits, pass \`--base ${from} --head ${to || 'HEAD'}\`.`;
  throw new Failure('usage', `The focus "${word}" is a git revision. Nothing was sent.`, `${meant} ${IN_WORDS}`);
}

/** Also a deleted file, a glob, and several paths. */
async function refusePaths({ folder }: Workspace, repository: Repository | undefined, focus: string): Promise<void> {
  if (focus.length > 1000) return;
  const exists = (path: string): boolean => Boolean(statIfReadable(resolve(folder, path)));
  const words = exists(focus) ? [focus] : focus.split(/\s+/);
  // "src tests" may be words that happen to name folders.
  if (!exists(focus) && !words.every((word) => /[/.*]/.test(word))) return;
  for (const word of words.filter((each) => !exists(each))) {
    const found =
      repository && (await matchingPaths(repository, { specs: [word], from: folder }, ['HEAD']).catch(() => undefined));
    if (!found?.size) return;
  }
  const options = words.map((word) => `--path ${/[\s*?[]/.test(word) ? `"${word}"` : word}`).join(' ');
  throw new Failure(
    'usage',
    `The focus "${focus}" is a path. Nothing was sent.`,
    `To review only that, pass \`${options}\`. ${IN_WORDS}`,
  );
}
