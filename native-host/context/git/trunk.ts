// The branch that work is merged into, and where other work has left it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Git, gitFolder, type Repository } from './git.ts';

export const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

/** `name` is what a person would type. `refs` holds the local branch and the remote one, as either may lag behind. */
export type Trunk = { name: string; refs: string[]; remote?: string };

export type Branches = {
  local: string[];
  /** Missing on a detached HEAD, and before the first commit. */
  current?: string;
  /** The current branch's. */
  upstream?: string;
  trunk?: Trunk;
};

export async function readBranches(git: Git): Promise<Branches> {
  const format = '--format=%(refname) %(upstream) %(symref) %(HEAD)';
  const output = await git(['for-each-ref', format, 'refs/heads', 'refs/remotes']);
  const rows = output.toString().split('\n').filter(Boolean);
  const refs = new Map(
    rows.map((row) => {
      const [ref = '', upstream = '', target = '', mark] = row.split(' ');
      return [ref, { upstream, target, isCurrent: mark === '*' }];
    }),
  );
  const local = [...refs.keys()].filter((ref) => ref.startsWith('refs/heads/'));
  const current = local.find((ref) => refs.get(ref)?.isCurrent);
  const upstreamOf = (ref = ''): string | undefined => [refs.get(ref)?.upstream ?? ''].find((name) => refs.has(name));

  function trunkNamed(name: string): Trunk | undefined {
    const own = `refs/heads/${name}`;
    const candidates = [upstreamOf(own) ?? '', `refs/remotes/origin/${name}`];
    const remote = candidates.find((ref) => refs.has(ref) && ref.endsWith(`/${name}`));
    const found = [own, remote ?? ''].filter((ref) => refs.has(ref));
    return found[0] ? { name: shortName(found[0]), refs: found, remote: remote && shortName(remote) } : undefined;
  }
  const declared = refs.get('refs/remotes/origin/HEAD')?.target.replace('refs/remotes/origin/', '');
  const onlyBranch = local.length === 1 ? local.map(shortName) : [];
  const upstream = upstreamOf(current);
  return {
    local: local.map(shortName),
    current: current && shortName(current),
    upstream: upstream && shortName(upstream),
    trunk: [declared ?? '', ...USUAL_NAMES, ...onlyBranch].map(trunkNamed).find(Boolean),
  };
}

const shortName = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes)\//, '');

export const isOnTrunk = ({ current, trunk }: Branches): boolean => current !== undefined && current === trunk?.name;

export const isMerging = ({ top }: Repository): boolean => existsSync(join(gitFolder(top), 'MERGE_HEAD'));

/** The latest commit that `tip` shares with any of the `others`. */
export async function mergeBase(git: Git, tip: string, others: string[]): Promise<string | undefined> {
  return (await git(['merge-base', tip, ...others], { allow: [1, 128] })).toString().trim() || undefined;
}

/** Takes full ids. A commit is its own ancestor. */
export async function isAncestor(git: Git, earlier: string, later: string): Promise<boolean> {
  return earlier === later || (await mergeBase(git, later, [earlier])) === earlier;
}

/** Where the checked-out work left the `others`. In the middle of a merge, what is being merged counts as merged. */
export async function forkPoint(repository: Repository, others: string[]): Promise<string | undefined> {
  const { git } = repository;
  const fork = await mergeBase(git, 'HEAD', others);
  const merged = isMerging(repository) ? await mergeBase(git, 'MERGE_HEAD', others) : undefined;
  return fork && merged && (await isAncestor(git, fork, merged)) ? merged : fork;
}
