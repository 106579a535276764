// The pre-push gate: whether each commit that git is about to push is approved. It sends nothing.
import { Failure } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';
import { withGitCache } from '../context/git/cached.ts';
import type { Git, Repository } from '../context/git/git.ts';
import { findCommit } from '../context/git/objects.ts';
import { type Branches, readBranches } from '../context/git/trunk.ts';
import { repositoryAt } from '../context/snapshot/survey.ts';
import type { Workspace } from '../guard/workspace.ts';
import { checkCode } from '../review/check.ts';
import { type CheckResult, checkResult } from '../review/output/check-result.ts';
import { refuseBuriedSecrets } from './buried-secrets.ts';
import { type Base, basesOf } from './push-bases.ts';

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
  const repository = withGitCache(repositoryAt(workspace.root));
  const { git } = repository;
  const branches = await readBranches(git);
  const updates = input.split(/\r?\n/).filter(Boolean).map(parseUpdate);
  // Tags go last, so that one on any commit of an approved branch passes with it.
  const ordered = [...updates.filter((update) => !isTag(update)), ...updates.filter(isTag)];
  const passed: string[] = [];
  const refusals: Refusal[] = [];
  for (const { localRef, localId, remoteRef, remoteId } of ordered) {
    // A deletion names no commit, and neither does a tag on a file.
    const commit = (await findCommit(git, localId))?.id;
    if (!commit || remoteRef.startsWith('refs/notes/')) continue;
    const ref = remoteRef.replace(/^refs\/(?:heads|tags)\//, '');
    const [head, bases] = await Promise.all([
      nameOf(git, localRef, commit, branches),
      basesOf(git, { commit, remote, ref, remoteId, passed }, branches),
    ]);
    const outcome = await judgePush(workspace, repository, head, bases);
    if ('result' in outcome) {
      refusals.push({ ...outcome, ref });
      continue;
    }
    await refuseBuriedSecrets(repository, { base: outcome.commit, commit, remote });
    passed.push(commit);
  }
  return refusals;
}

/** The branch's name where there is one, since that finds its topic and its reviewers. */
async function nameOf(git: Git, ref: string, commit: string, { current, local }: Branches): Promise<string> {
  const name = ref === 'HEAD' ? current : ref.replace(/^refs\/heads\//, '');
  return name && local.includes(name) && (await findCommit(git, name))?.id === commit ? name : commit;
}

/** The first base from which the change is approved, or else the refusal that leaves the least to read. */
async function judgePush(
  workspace: Workspace,
  repository: Repository,
  head: string,
  bases: Base[],
): Promise<Base | Omit<Refusal, 'ref'>> {
  const refusals = [];
  for (const base of bases) {
    const checked = await checkCode(workspace, undefined, { scope: { base: base.name, head } }, repository);
    const result = checkResult(checked, workspace.root);
    if (result.verdict === 'nothing_to_review' && !base.mayBeEmpty) continue;
    if (result.approved) return base;
    refusals.push({ result, command: `dualbrain review --base ${asWord(base.name)} --head ${asWord(head)}` });
  }
  return refusals.toSorted((a, b) => a.result.unread.length - b.result.unread.length)[0] as Omit<Refusal, 'ref'>;
}

const asWord = (ref: string): string => (/^[\w./-]+$/.test(ref) ? ref : shellQuote(ref));
