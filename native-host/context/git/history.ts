// What a repository's history says about its files.
import { fields, type Git } from './git.ts';

const LOGGED_COMMITS = 10;

/** The files that each of the latest commits touched. It goes back no further, so it takes little time in any repository. */
export async function filesOfCommits(git: Git, from: string | null, count: number): Promise<string[][]> {
  if (from === null) return [];
  const options = [
    '-z',
    '--format=%x01',
    '--name-only',
    '--no-renames',
    '--no-merges',
    '--no-ext-diff',
    `--max-count=${count}`,
  ];
  const output = await git(['log', ...options, from, '--']);
  return output
    .toString()
    .split('\x01')
    .slice(1)
    .map((commit) =>
      commit
        .replace(/^\0\n?/, '')
        .split('\0')
        .filter(Boolean),
    );
}

/** Not redacted. Authors are left out: a model has no need of their names. */
export async function logOf(git: Git, head: string | null, path: string): Promise<string[]> {
  if (head === null) return [];
  const options = ['-z', '--format=%h %as %B', '--encoding=UTF-8', '--no-follow', `--max-count=${LOGGED_COMMITS}`];
  return fields(await git(['log', ...options, head, '--', path || '.'])).map((commit) => commit.trim());
}
