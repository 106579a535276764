// Refuses a focus that is probably an option without its name, before a message is spent on the wrong change.
import { resolve } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { openRepository, type Repository } from '../../context/git/git.ts';
import { findCommit } from '../../context/git/objects.ts';
import { matchingPaths } from '../../context/git/pathspecs.ts';
import { statIfReadable } from '../../context/git/worktree.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { namesRange, type ScopeRequest } from './scope-request.ts';

export async function refuseMistakes(workspace: Workspace, request: ScopeRequest, focus = ''): Promise<void> {
  const word = focus.trim();
  if (word === '') return;
  const repository = openRepository(workspace.root);
  if (repository && !namesRange(request)) await refuseRef(repository, word);
  if (!request.paths?.length && !request.audit && !request.document) await refusePaths(workspace, repository, word);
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
    `To review only that, pass \`${options}\`, or \`--audit\` for code that has not changed. ${IN_WORDS}`,
  );
}
