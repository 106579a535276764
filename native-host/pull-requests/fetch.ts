// Brings a pull request's commits into the repository, under refs of dualbrain's own. No branch or file changes.
import { devNull } from 'node:os';
import { Failure } from '../../shared/errors/index.ts';
import { fields, findGit, type Git } from '../context/git/git.ts';
import { findCommit } from '../context/git/objects.ts';
import { repositoryAt } from '../context/snapshot/survey.ts';
import { type PullRequest, repositoryUrl } from './github.ts';
import { runProgram } from './run-program.ts';

const ONLY_THESE_REFS = ['--no-tags', '--no-prune', '--refmap=', '--no-write-fetch-head', '--no-recurse-submodules'];
const NO_SIDE_EFFECTS = [
  '-c',
  `core.hooksPath=${devNull}`,
  '-c',
  'core.fsmonitor=false',
  '-c',
  'maintenance.auto=false',
];

/** The settings by which a fetch starts a program. */
const STARTS_PROGRAM =
  '^(core\\.(sshcommand|askpass|gitproxy|alternaterefscommand)|credential\\..*helper|remote\\..*\\.uploadpack)$';

/** An agent may be able to write the repository's config, and must not run programs outside its sandbox that way. */
export async function fetchPullRequest(
  root: string,
  pull: PullRequest,
  { trustsConfig }: { trustsConfig: boolean },
): Promise<{ base: string; head: string }> {
  const { git, top } = repositoryAt(root);
  if (!trustsConfig) await refuseOwnPrograms(git, pull);
  const [base, head] = [`dualbrain/pr-${pull.number}/base`, `dualbrain/pr-${pull.number}/head`];
  const refs = [`+refs/heads/${pull.baseRefName}:refs/${base}`, `+refs/pull/${pull.number}/head:refs/${head}`];
  const args = [...NO_SIDE_EFFECTS, 'fetch', '--quiet', ...ONLY_THESE_REFS, '--', await remoteOf(git, pull), ...refs];
  const env = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file', GIT_TERMINAL_PROMPT: trustsConfig ? undefined : '0' };
  await runProgram(findGit(), args, { cwd: top, env, code: 'fetch_failed' });
  if ((await findCommit(git, head))?.id !== pull.headRefOid)
    throw new Failure('fetch_failed', `Pull request ${pull.number} has just been pushed to.`, 'Run the command again.');
  return { base, head };
}

/** The user's own remote carries their way of logging in. Its host may be an alias from their SSH config. */
async function remoteOf(git: Git, pull: PullRequest): Promise<string> {
  const { href, hostname, pathname } = repositoryUrl(pull);
  const entries = fields(await git(['config', '-z', '--get-regexp', '^remote\\..*\\.url$'], { allow: [1] }));
  const remotes = entries.flatMap((entry) => {
    const [, name = '', url = ''] = /^remote\.(.*)\.url\n(.*?)(?:\.git)?\/?$/s.exec(entry) ?? [];
    return url.toLowerCase().replaceAll(':', '/').endsWith(pathname.toLowerCase()) ? [{ name, url }] : [];
  });
  return (remotes.find(({ url }) => url.includes(hostname)) ?? remotes[0])?.name ?? `${href}.git`;
}

async function refuseOwnPrograms(git: Git, { number }: PullRequest): Promise<void> {
  const query = ['config', '--show-scope', '--name-only', '--get-regexp', STARTS_PROGRAM];
  const setting = /^(?:local|worktree)\t(.*)/m.exec((await git(query, { allow: [1] })).toString())?.[1];
  if (setting)
    throw new Failure(
      'confirmation_needed',
      `This repository's git config sets ${setting}, so a fetch would start a program of its choosing.`,
      `Run \`dualbrain review --pr ${number}\` in a terminal.`,
    );
}
