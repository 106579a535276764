// Which change a review is about: the one that its options name, or the one that its topic has been about.
import { resolve } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { type Git, openRepository, type Repository } from '../context/git/git.ts';
import { findCommit } from '../context/git/objects.ts';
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
  if (word !== '' && specs.length === 0) refusePath(workspace, word);
  return {
    ...(named ?? (repository && last && (await remembered(repository, last))) ?? { type: 'uncommitted' }),
    ...paths,
  };
}

/** A topic goes on from its base, so that committing between its rounds changes nothing. */
async function remembered({ git }: Repository, { scope, base }: Round): Promise<Scope | undefined> {
  if (scope.type === 'base' && scope.head !== undefined) return { type: 'base', ref: scope.ref, head: scope.head };
  const head = (await findCommit(git, 'HEAD'))?.id;
  if (scope.type === 'commit' || !head || !base || base === head) return undefined;
  // A branch's name also follows it through a rebase.
  const since = (scope.type === 'base' ? scope.ref : scope.type === 'uncommitted' && scope.since) || base;
  const moved = since === base || /^(?:HEAD|@)/.test(since) ? undefined : (await findCommit(git, since))?.id;
  if (moved && moved !== head) return { type: 'uncommitted', since };
  const start = await ownStart(git, base, head);
  return start && start !== head ? { type: 'uncommitted', since: start } : undefined;
}

/** The commit on which the work since `base` now stands: before an amended `base`, and after what was pulled from others. */
async function ownStart(git: Git, base: string, head: string): Promise<string | undefined> {
  const ask = async (...args: string[]): Promise<string> => (await git(args, { allow: [1, 128] })).toString().trim();
  const fork = await ask('merge-base', base, head);
  if (fork !== base) return fork !== '' && fork === (await findCommit(git, `${base}^`))?.id ? fork : undefined;
  const [commits, unpushed, email] = await Promise.all([
    ask('log', '--first-parent', '--reverse', '--format=%H %ae', `${base}..${head}`, '--'),
    ask('rev-list', '--first-parent', `${base}..${head}`, '--not', '--remotes', '--'),
    ask('config', 'user.email'),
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

function refusePath({ folder }: Workspace, word: string): void {
  if (word.length > 1000 || !statIfReadable(resolve(folder, word))) return;
  throw new Failure(
    'usage',
    `The focus "${word}" is a path. Nothing was sent.`,
    `To review only that, pass \`--path ${word}\`. ${IN_WORDS}`,
  );
}
