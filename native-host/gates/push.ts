// The pre-push gate: whether each commit that git is about to push is approved. It sends nothing.
import { Failure } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';
import type { Git } from '../context/git/git.ts';
import { emptyTree, findCommit } from '../context/git/objects.ts';
import { type Branches, mergeBase, readBranches } from '../context/git/trunk.ts';
import { repositoryAt } from '../context/snapshot/survey.ts';
import type { Workspace } from '../guard/workspace.ts';
import { checkCode } from '../review/check.ts';
import { type CheckResult, checkResult } from '../review/output/check-result.ts';

/** One line of what git gives a pre-push hook. */
type Update = { localRef: string; localId: string; remoteRef: string; remoteId: string };

/** `command` is the review that is due. */
export type Refusal = { ref: string; result: CheckResult; command: string };

const UPDATE = /^(.+) ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/;

function parseUpdate(line: string): Update {
  const [, localRef, localId = '', remoteRef = '', remoteId = ''] = UPDATE.exec(line) ?? [];
  if (localRef === undefined)
    throw new Failure(
      'usage',
      'The input is not what git gives a pre-push hook.',
      "Pass on the hook's standard input.",
    );
  return { localRef, localId, remoteRef, remoteId };
}

const isTag = ({ remoteRef }: Update): boolean => remoteRef.startsWith('refs/tags/');

export async function checkPush(workspace: Workspace, remote: string, input: string): Promise<Refusal[]> {
  const { git } = repositoryAt(workspace.root);
  const branches = await readBranches(git);
  const updates = input.split(/\r?\n/).filter(Boolean).map(parseUpdate);
  // Tags go last, so that one on any commit of an approved branch passes with it.
  const ordered = [...updates.filter((update) => !isTag(update)), ...updates.filter(isTag)];
  const accepted = [`--remotes=${remote}`];
  const refusals: Refusal[] = [];
  for (const update of ordered) {
    // A deletion names no commit, and neither does a tag on a file.
    const commit = (await findCommit(git, update.localId))?.id;
    if (!commit || update.remoteRef.startsWith('refs/notes/')) continue;
    const head = await nameOf(git, update.localRef, commit, branches);
    const refusal = await refusalOf(workspace, head, await basesOf(git, commit, update, accepted, branches));
    if (refusal) refusals.push({ ...refusal, ref: update.remoteRef.replace(/^refs\/(?:heads|tags)\//, '') });
    else accepted.push(commit);
  }
  return refusals;
}

/** The branch's name where there is one, since that finds its topic and its reviewers. */
async function nameOf(git: Git, ref: string, commit: string, { current, local }: Branches): Promise<string> {
  const name = ref === 'HEAD' ? current : ref.replace(/^refs\/heads\//, '');
  return name && local.includes(name) && (await findCommit(git, name))?.id === commit ? name : commit;
}

/** A commit may be approved as a whole branch on the remote's trunk, or for what it adds to what the remote has. */
async function basesOf(
  git: Git,
  commit: string,
  { remoteId }: Update,
  accepted: string[],
  { trunk }: Branches,
): Promise<string[]> {
  const shared = (await mergeBase(git, commit, [remoteId])) ?? (await latestAccepted(git, commit, accepted));
  const onTrunk = trunk?.remote && (await mergeBase(git, commit, [trunk.remote]));
  if (!trunk?.remote || !onTrunk) return [shared ?? (await emptyTree(git))];
  return shared === undefined || shared === onTrunk ? [trunk.remote] : [trunk.remote, shared];
}

/** For a ref that the remote does not have yet. */
async function latestAccepted(git: Git, commit: string, accepted: string[]): Promise<string | undefined> {
  const listed = (await git(['rev-list', '--boundary', commit, '--not', ...accepted, '--'])).toString();
  return listed === '' ? commit : /^-(\w+)/m.exec(listed)?.[1];
}

/** Nothing if the change from any of the bases is approved. Otherwise, the one that leaves the least to read. */
async function refusalOf(
  workspace: Workspace,
  head: string,
  bases: string[],
): Promise<Omit<Refusal, 'ref'> | undefined> {
  const refusals = [];
  for (const base of bases) {
    const result = checkResult(await checkCode(workspace, undefined, { scope: { base, head } }), workspace.root);
    if (result.approved) return undefined;
    refusals.push({ result, command: `dualbrain review --base ${asWord(base)} --head ${asWord(head)}` });
  }
  return refusals.toSorted((a, b) => a.result.unread.length - b.result.unread.length)[0];
}

const asWord = (ref: string): string => (/^[\w./-]+$/.test(ref) ? ref : shellQuote(ref));
