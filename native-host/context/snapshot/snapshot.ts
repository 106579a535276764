import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import { repositoryTop, type Workspace } from '../../guard/workspace.ts';
import { digest } from '../../system/digest.ts';
import { removePath, retryWhileInUse } from '../../system/files.ts';
import { readStored, writeStored } from '../../system/stored.ts';
import type { ChangedFile, Version } from './changed-files.ts';
import type { Collected } from './collect.ts';
import { type Evidence, evidenceFrom } from '../evidence/evidence.ts';
import type { Repository } from '../git/git.ts';
import { type RevisionView, revisionView } from '../evidence/revision-view.ts';
import { editsBeyond, type Scope } from './scope.ts';
import {
  buildAside,
  diffFromEarlier,
  type FileTexts,
  newTextsOf,
  SNAPSHOT_FOLDER,
  type StoredFile,
  storeFiles,
  storeOf,
  textsOf,
  versionsOf,
} from './stored-files.ts';
import { collectInScope, pathFilter, repositoryAt, type Survey, surveyOf } from './survey.ts';
import { stateOf, type TreeState } from '../git/tree-state.ts';

export type { Scope } from './scope.ts';

/** A change as it was when a job began. Paths start at the repository's top folder. */
export type Snapshot = Pick<Collected, 'base' | 'head' | 'commits' | 'changes'> & {
  scope: Scope;
  survey: Survey;
  /** Equal for equal code on the same base, committed or not. */
  fingerprint: string;
  /** The state of the files with the change applied. */
  tree: TreeState;
  /** Source first. May be empty, when all of the change is in `notShown`. */
  files: ChangedFile[];
  notShown: HiddenFile[];
  /** Files with uncommitted edits that the scope leaves out. */
  leftOut: string[];
  /** The whole revision, also outside the reviewed paths. */
  view: () => Promise<RevisionView>;
  evidence: Evidence;
  /** The redacted text of each path, changed or not, before and after the change. A side that cannot be shown is missing. */
  texts: (paths: string[]) => Promise<FileTexts[]>;
  /** The stored new version of each changed path. It needs no repository. */
  versions: (paths: string[]) => Promise<(Version | undefined)[]>;
  /** How each path differs from the version that is given for it. */
  diffFrom: (earlier: Map<string, Version | undefined>) => Promise<ChangedFile[]>;
};

type SnapshotManifest = Omit<Collected, 'shown'> & {
  root: string;
  scope: Scope;
  files: StoredFile[];
  /** The changed paths that the scope's pathspecs leave out. They are stored all the same, to serve as evidence. */
  outside?: string[];
  leftOut?: string[];
};

const MANIFEST = 'manifest.json';

/** Records a change under a job's folder. Its content is redacted before any of it is written. */
export async function takeSnapshot(
  { root }: Workspace,
  scope: Scope,
  folder: string,
  document?: Version,
): Promise<Snapshot> {
  const repository = repositoryAt(root);
  const [{ shown, outside, ...change }, edited] = await Promise.all([
    collectInScope(repository, scope, document),
    editsBeyond(repository, scope),
  ]);
  if (outside.length === shown.length + change.hidden.length) throw nothingToReview(repository, scope);
  const leftOut = edited.length > 0 ? edited.filter(await pathFilter(repository, scope, change)) : [];
  if (repository.top !== root) change.hidden.push(REST_OF_REPOSITORY);

  const manifest = await buildAside(folder, async (aside) => {
    const files = await storeFiles(aside, shown);
    const built: SnapshotManifest = { ...change, root, scope, files, outside, leftOut };
    writeStored(join(aside, MANIFEST), built);
    removePath(join(folder, SNAPSHOT_FOLDER));
    retryWhileInUse(() => renameSync(aside, join(folder, SNAPSHOT_FOLDER)));
    return built;
  });
  return snapshotOf(folder, manifest, repository);
}

/** The snapshot under a job's folder, or `undefined` if it has none. */
export function openSnapshot(folder: string): Snapshot | undefined {
  const manifest = readStored<SnapshotManifest>(join(folder, SNAPSHOT_FOLDER, MANIFEST));
  return manifest && snapshotOf(folder, manifest);
}

const REST_OF_REPOSITORY: HiddenFile = {
  path: '..',
  reason: phrase('rest_of_repository'),
  excused: true,
};

const NOTHING: Record<Scope['type'], [cause: string, fix?: string]> = {
  uncommitted: ['There are no uncommitted changes to review'],
  staged: ['There are no staged changes to review', 'Stage them, or leave out `--staged`.'],
  base: [
    'The branch has no changes since that base',
    'To include uncommitted work, use `--since` in place of `--base`.',
  ],
  commit: ['That commit changes nothing', 'Name another.'],
};

function nothingToReview({ top, root }: Repository, scope: Scope): Failure {
  if (scope.audit) return new Failure('nothing_to_review', 'Those paths hold no file to audit.', 'Name others.');
  const isSince = scope.type === 'uncommitted' && scope.since !== undefined;
  const [cause, fix] = isSince
    ? ['Nothing has changed since that base', 'Name another with `--since`.']
    : NOTHING[scope.type];
  const part = top === root ? '' : ` Only ${root} was looked at, not the rest of its repository.`;
  return new Failure('nothing_to_review', `${cause}${scope.paths ? ' in those paths' : ''}.${part}`, fix);
}

function snapshotOf(folder: string, manifest: SnapshotManifest, repository?: Repository): Snapshot {
  const { root, scope, base, head, commits, changes, leftOut = [] } = manifest;
  const outside = new Set(manifest.outside);
  const isReviewed = ({ path }: { path: string }): boolean => !outside.has(path);
  const [files, hidden] = [manifest.files.filter(isReviewed), manifest.hidden.filter(isReviewed)];
  const store = storeOf(folder, manifest.files);

  const revision = { ...manifest, newTexts: (paths: string[]) => newTextsOf(store, paths), isReopened: !repository };
  let opened: Promise<RevisionView> | undefined;
  const view = async (): Promise<RevisionView> => (opened ??= revisionView(repository ?? repositoryAt(root), revision));

  const isPending = scope.type === 'uncommitted' || scope.type === 'staged';
  const code = changes.filter(isReviewed).map(({ path, after }) => `${path} ${after?.mode} ${after?.oid}`);
  return {
    scope,
    base,
    head,
    commits,
    files,
    changes,
    survey: surveyOf({ root, top: repositoryTop(root) ?? root }, manifest),
    tree: isPending ? stateOf(base, changes) : stateOf(head, []),
    fingerprint: digest(base, code.sort(), hidden.map(({ path, excused }) => `${path} ${excused}`).sort()),
    notShown: hidden.map((item) => ({ ...item, path: redact(item.path), reason: redactWording(item.reason) })),
    leftOut,
    view,
    evidence: evidenceFrom(view, manifest.files),
    texts: (paths) => textsOf(store, view, paths),
    versions: (paths) => versionsOf(store, changes, paths),
    diffFrom: async (earlier) => diffFromEarlier(store, await view(), earlier),
  };
}
