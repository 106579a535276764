// The commits that the remote already has, and that a pushed commit may therefore be approved against.
import type { Git } from '../context/git/git.ts';
import { emptyTree, findCommit } from '../context/git/objects.ts';
import { type Branches, mergeBase, USUAL_NAMES } from '../context/git/trunk.ts';

/** `commit` goes to `ref`, which is at `remoteId` now. `passed` has the commits of this push that the gate has let by. */
export type Push = { commit: string; remote: string; ref: string; remoteId: string; passed: string[] };

/** `name` is what `--base` takes. Unless it `mayBeEmpty`, having nothing to review since it is not enough. */
export type Base = { name: string; commit: string; mayBeEmpty: boolean };

/** At least one of them may be empty, and so gives a verdict. */
export async function basesOf(git: Git, push: Push, branches: Branches): Promise<Base[]> {
  const { commit, remote, ref, remoteId } = push;
  const isNew = /^0+$/.test(remoteId);
  // What a shared branch takes in needs an approval, even if it has been pushed to another branch before.
  const isShared =
    !isNew && (USUAL_NAMES.includes(ref) || [ref, `${remote}/${ref}`].includes(branches.trunk?.name ?? ''));
  const [onTrunk, onRef, onOther] = await Promise.all([
    baseOnTrunk(git, commit, branches),
    isNew ? undefined : forkFromRef(git, push),
    isShared ? undefined : forkFromOthers(git, push),
  ]);

  const bases = onTrunk ? [onTrunk] : [];
  function add(fork: string | undefined, mayBeEmpty: boolean): void {
    if (fork && bases.every((base) => base.commit !== fork)) bases.push({ name: fork, commit: fork, mayBeEmpty });
  }
  add(onRef, true);
  add(onOther, isNew);
  if (!bases.some(({ mayBeEmpty }) => mayBeEmpty)) add(await emptyTree(git), true);
  return bases;
}

async function baseOnTrunk(git: Git, commit: string, { trunk }: Branches): Promise<Base | undefined> {
  if (!trunk?.remote) return undefined;
  const fullName = `refs/remotes/${trunk.remote}`;
  const [fork, named, meant] = await Promise.all([
    mergeBase(git, commit, [fullName]),
    findCommit(git, trunk.remote),
    findCommit(git, fullName),
  ]);
  // A local branch or a tag named `origin/main` hides the remote's branch.
  return fork ? { name: named?.id === meant?.id ? trunk.remote : fullName, commit: fork, mayBeEmpty: true } : undefined;
}

/** The remote's commit is unknown here if someone has pushed since the last fetch. */
async function forkFromRef(git: Git, { commit, remote, ref, remoteId }: Push): Promise<string | undefined> {
  return (await mergeBase(git, commit, [remoteId])) ?? mergeBase(git, commit, [`refs/remotes/${remote}/${ref}`]);
}

/** Where the commit leaves the remote's other branches, such as `develop` or the one that it is stacked on. */
async function forkFromOthers(git: Git, { commit, remote, ref, passed }: Push): Promise<string | undefined> {
  const others = [`--exclude=${remote}/${ref}`, `--remotes=${remote}`, ...passed];
  const listed = (await git(['rev-list', '--boundary', commit, '--not', ...others, '--'])).toString();
  if (listed === '') return commit;
  const boundaries = listed.match(/(?<=^-)\w+/gm);
  return boundaries ? mergeBase(git, commit, boundaries) : undefined;
}
