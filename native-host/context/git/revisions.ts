import { Failure } from '../../../shared/errors/index.ts';
import type { Revisions } from '../../../shared/popup-messages.ts';
import { fields, openRepository } from './git.ts';

const BRANCHES = 500;
const COMMITS = 30;

/** The latest branches other than the current one, and the latest commits. */
export async function listRevisions(root: string): Promise<Revisions> {
  const git = openRepository(root)?.git;
  if (!git) throw new Failure('not_a_repository');
  const otherBranch = '%(if)%(HEAD)%(then)%(else)%(if)%(symref)%(then)%(else)%(refname:short)%(end)%(end)';
  const listing = [`--count=${BRANCHES}`, '--sort=-committerdate', `--format=${otherBranch}`];
  const [branches, log] = await Promise.all([
    git(['for-each-ref', ...listing, 'refs/heads', 'refs/remotes']),
    // Before the first commit there is no HEAD.
    git(['log', '-z', '--format=%h%x00%s', '--encoding=UTF-8', `-${COMMITS}`, '--ignore-missing', 'HEAD', '--']),
  ]);
  const commits = fields(log).flatMap((id, at, all) => (at % 2 === 0 ? { id, subject: all[at + 1] ?? '' } : []));
  return { branches: branches.toString().split('\n').filter(Boolean), commits };
}
