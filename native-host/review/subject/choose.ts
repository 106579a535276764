// Which topic, change and reviewers a call means. Every face gets its next round from here.
import { Failure } from '../../../shared/errors/index.ts';
import { reviewerOption, reviewersNamed } from '../../../shared/findings.ts';
import type { Reviewer, ReviewerName } from '../../../shared/job.ts';
import type { Repository } from '../../context/git/git.ts';
import { findCommit } from '../../context/git/objects.ts';
import { type Branches, isMerging, isOnTrunk, mergeBase, readBranches } from '../../context/git/trunk.ts';
import type { Scope } from '../../context/snapshot/scope.ts';
import { repositoryAt } from '../../context/snapshot/survey.ts';
import type { Workspace } from '../../guard/workspace.ts';
import type { ModelChoice } from '../../models/model.ts';
import { reviewingProviders } from '../../search/providers.ts';
import { settingsFile } from '../../system/settings.ts';
import { readsIn } from '../ledger/reads.ts';
import { readLedger } from '../ledger/store.ts';
import { recallReviews } from '../topic/store.ts';
import type { ScopeRequest } from './scope-request.ts';
import { followBase, nextScope, type Subject } from './subject.ts';
import { usualTopic } from './topic-name.ts';

export type SubjectRequest = ModelChoice & {
  scope: ScopeRequest;
  /** As `--reviewer` names them. */
  reviewer?: string;
  /** The topic that is named after the branch is to be one that has had no round. */
  isNewTopic?: boolean;
};

export type Chosen = {
  topic: string;
  scope: Scope;
  branch?: string;
  /** What the topic was last about. */
  last?: Subject;
};

export async function chooseSubject(
  workspace: Workspace,
  named: string | null | undefined,
  { scope: request, isNewTopic = false }: SubjectRequest,
): Promise<Chosen> {
  const repository = repositoryAt(workspace.root);
  const branches = await readBranches(repository.git);
  const topic = named ?? (await usualTopic(repository, branches, request, isNewTopic));
  const last = recallReviews({ workspace: workspace.root, topic }).subject;

  const audit = request.audit && { specs: request.audit, from: workspace.folder };
  if (audit || request.document) return { topic, scope: { type: 'uncommitted', audit }, last };

  const range =
    (await namedScope(repository, branches, request)) ??
    (last ? await nextScope(repository, branches, last) : await firstScope(repository, branches));
  const { paths: specs = [] } = request;
  const scope = specs.length > 0 ? { ...range, paths: { specs, from: workspace.folder } } : range;
  const branch = scope.type === 'base' ? (scope.head ?? branches.current) : branches.current;
  return { topic, scope, last, branch: branches.local.includes(branch ?? '') ? branch : undefined };
}

async function namedScope(
  repository: Repository,
  branches: Branches,
  request: ScopeRequest,
): Promise<Scope | undefined> {
  const { staged, since, base, head, commit, branch } = request;
  if (base) return { type: 'base', ref: base, head };
  if (since) return { type: 'uncommitted', since };
  if (branch) return branchScope(repository, branches);
  if (staged) return { type: 'staged', since: await trunkBeingMerged(repository, branches) };
  if (!commit) return undefined;
  const [named, checkedOut] = await Promise.all([commit, 'HEAD'].map((ref) => findCommit(repository.git, ref)));
  return { type: 'commit', ref: commit, isCheckedOut: named?.id === checkedOut?.id };
}

async function firstScope(repository: Repository, branches: Branches): Promise<Scope> {
  return { type: 'uncommitted', since: await trunkBeingMerged(repository, branches) };
}

/** While the trunk is being merged, its files look uncommitted. The work is then what differs from the trunk. */
async function trunkBeingMerged(repository: Repository, branches: Branches): Promise<string | undefined> {
  const { trunk } = branches;
  if (!trunk || !isMerging(repository)) return undefined;
  const merged = (await findCommit(repository.git, 'MERGE_HEAD'))?.id;
  return merged && (await mergeBase(repository.git, merged, trunk.refs)) === merged ? merged : undefined;
}

/** The work since the trunk. On the trunk, that since its upstream, or else since the start of the latest review. */
export async function branchScope(repository: Repository, branches: Branches): Promise<Scope> {
  const { trunk, local } = branches;
  if (!trunk && local.length > 0)
    throw new Failure(
      'bad_ref',
      'dualbrain cannot tell which branch is the trunk.',
      'Name it with `--since BRANCH`, or run `git remote set-head origin --auto`.',
    );
  const since = isOnTrunk(branches) ? (branches.upstream ?? trunk?.remote) : local.length > 0 && trunk?.name;
  if (since) return { type: 'uncommitted', since };
  const latest = readsIn((await readLedger(repository.root)).facts).findLast(({ kind }) => !kind);
  return { type: 'uncommitted', since: latest && (await followBase(repository, branches, latest.base)) };
}

/**
 * Those that the call names, or else the topic's, or else the setting's. Each keeps the model and the effort that it
 * had on the topic. With several reviewers, the call's model and effort are ChatGPT's.
 */
export function chooseReviewers(
  { reviewer: option, model, effort }: SubjectRequest,
  before: Reviewer[] = [],
): Reviewer[] {
  const names = reviewersNamed(option ?? (reviewerOption(before) || settingsFile.read().reviewer));
  if (option !== undefined) for (const name of names) requireReviewer(name);
  return names.map((name) => {
    const given: ModelChoice = names.length === 1 || name === 'chatgpt' ? { model, effort } : {};
    const kept = before.find((reviewer) => reviewer.name === name);
    const usual: ModelChoice = name === 'chatgpt' ? settingsFile.read() : {};
    return {
      name,
      model: given.model ?? kept?.model ?? usual.model,
      effort: given.effort ?? kept?.effort ?? usual.effort,
    };
  });
}

export function requireReviewer(name: ReviewerName): void {
  const names = ['chatgpt', 'codex', ...reviewingProviders()];
  if (!names.includes(name))
    throw new Failure(
      'usage',
      `There is no reviewer named ${JSON.stringify(name)}.`,
      `Choose from ${names.join(', ')}, or add one with \`dualbrain provider set\`.`,
    );
}
