// A pull request on GitHub, through the user's own `gh`, which holds the login and knows the repository.
import { Failure } from '../../shared/errors/index.ts';
import { findProgram } from '../system/programs.ts';
import { runProgram } from './run-program.ts';

export type PullRequest = {
  number: number;
  url: string;
  title: string;
  body: string;
  baseRefName: string;
  headRefOid: string;
};

async function gh(root: string, args: string[], input?: string): Promise<string> {
  const program = findProgram([process.platform === 'win32' ? 'gh.exe' : 'gh'], () => undefined);
  if (!program) throw new Failure('gh_missing');
  return runProgram(program, args, {
    cwd: root,
    input,
    env: { NO_COLOR: '1', CLICOLOR_FORCE: '0' },
    code: 'gh_failed',
  });
}

export async function readPullRequest(root: string, number: number): Promise<PullRequest> {
  const viewed = await gh(root, ['pr', 'view', `${number}`, '--json', 'url,title,body,baseRefName,headRefOid']);
  return { ...(JSON.parse(viewed) as PullRequest), number };
}

/** The address of the repository that it is to be merged into. That has its commits, also when they come from a fork. */
export const repositoryUrl = ({ url }: PullRequest): URL => new URL(url.replace(/\/pull\/\d+$/, ''));

function endpoint(pull: PullRequest, path: string): string[] {
  const { host, pathname } = repositoryUrl(pull);
  return ['api', `repos${pathname}/pulls/${pull.number}/${path}`, '--hostname', host];
}

/** Every page of one of its lists. */
export async function listOf<Item>(
  root: string,
  pull: PullRequest,
  list: 'files' | 'comments' | 'reviews',
): Promise<Item[]> {
  const output = await gh(root, [...endpoint(pull, `${list}?per_page=100`), '--paginate', '--jq', '.[]']);
  return output.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line) as Item] : []));
}

/** Gives the review's address. Only `COMMENT` is allowed on one's own pull request, and a model's word should not merge one. */
export async function createReview(root: string, pull: PullRequest, review: object): Promise<string> {
  const input = JSON.stringify({ ...review, commit_id: pull.headRefOid, event: 'COMMENT' });
  const created = await gh(root, [...endpoint(pull, 'reviews'), '--input', '-'], input);
  return (JSON.parse(created) as { html_url?: string }).html_url ?? pull.url;
}
