import { mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { NotShown } from '../../../shared/job.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { digest } from '../../system/digest.ts';
import { removePath, retryWhileInUse } from '../../system/files.ts';
import { privateFolder } from '../../system/paths.ts';
import { readStored, writeStored } from '../../system/stored.ts';
import { type ChangedFile, describeFile, sourceFirst } from './changed-files.ts';
import { collect, type Collected, type ShownFile } from './collect.ts';
import { type Evidence, evidenceFrom } from '../evidence/evidence.ts';
import { openRepository, type Repository } from '../git/git.ts';
import type { Pair } from './renames.ts';
import { type RevisionView, revisionView } from '../evidence/revision-view.ts';
import { changesSince, type Round } from './rounds.ts';
import type { Scope } from './scope.ts';
import { type Freshness, freshnessOf, isStale } from './staleness.ts';
import { readStoredTexts, storeAndDiff } from './text-store.ts';
import type { TreeState } from '../git/tree-state.ts';

export type { Scope } from './scope.ts';

/** A change as it was when a job began. Paths start at the repository's top folder. */
export type Snapshot = Pick<Collected, 'base' | 'head' | 'commits'> & {
  scope: Scope;
  /** Equal for equal changes on the same base. */
  fingerprint: string;
  /** The state of the files with the change applied. */
  tree: TreeState;
  /** Source first. May be empty, when all of the change is in `notShown`. */
  files: ChangedFile[];
  notShown: NotShown[];
  evidence: Evidence;
  /** The redacted text of a path, changed or not, before and after the change. A side that cannot be shown is missing. */
  texts: (path: string) => Promise<Pair<SafeText>>;
  /** What differs from an earlier round's snapshot, files that were reverted included. */
  since: (earlier: Snapshot) => Promise<ChangedFile[]>;
  isStale: () => Promise<boolean>;
  /** For `since`. */
  round: Round;
};

/** `textIds` names each shown file's texts in the store. */
type Manifest = Omit<Collected, 'shown'> & {
  root: string;
  scope: Scope;
  freshness: Freshness;
  files: (ChangedFile & { textIds: Pair<string> })[];
};

const FOLDER = 'snapshot';
const MANIFEST = 'manifest.json';

/** Records a change under a job's folder. Its content is redacted before any of it is written. */
export async function takeSnapshot({ root }: Workspace, scope: Scope, folder: string): Promise<Snapshot> {
  const repository = repositoryAt(root);
  const { shown, ...change } = await collect(repository, scope);
  const isPart = repository.top !== root;
  if (shown.length + change.hidden.length === 0) {
    const [cause, fix] = NOTHING[scope.type];
    throw new Failure(
      'nothing_to_review',
      isPart ? `${cause} Only ${root} was looked at, not the rest of its repository.` : cause,
      fix,
    );
  }
  if (isPart) change.hidden.push(REST_OF_REPOSITORY);
  const manifest = await buildAside(folder, async (aside) => {
    const freshness = freshnessOf(repository, scope, change);
    const built: Manifest = { ...change, root, scope, freshness, files: await diffFiles(aside, shown) };
    writeStored(join(aside, MANIFEST), built);
    removePath(join(folder, FOLDER));
    retryWhileInUse(() => renameSync(aside, join(folder, FOLDER)));
    return built;
  });
  return snapshotOf(folder, manifest);
}

/** The snapshot under a job's folder, or `undefined` if it has none. */
export function openSnapshot(folder: string): Snapshot | undefined {
  const manifest = readStored<Manifest>(join(folder, FOLDER, MANIFEST));
  return manifest && snapshotOf(folder, manifest);
}

const REST_OF_REPOSITORY: NotShown = {
  path: '..',
  reason: 'the rest of the repository is outside the workspace, and was not looked at',
  excused: true,
};

const NOTHING: Record<Scope['type'], [cause: string, fix?: string]> = {
  uncommitted: ['There are no uncommitted changes to review.'],
  staged: ['There are no staged changes to review.', 'Stage them, or leave out `--staged`.'],
  base: ['HEAD has no changes since that base.', 'Commit your work, or leave out `--base` to review it uncommitted.'],
  commit: ['That commit changes nothing.', 'Name another.'],
};

function repositoryAt(root: string): Repository {
  const repository = openRepository(root);
  if (!repository) throw new Failure('not_a_repository', `${root} is not in a git repository.`);
  return repository;
}

/** isomorphic-git's writes are not atomic, so it works in a folder that no reader knows. */
async function buildAside<T>(folder: string, build: (aside: string) => Promise<T>): Promise<T> {
  const aside = mkdtempSync(join(privateFolder(folder), `.${FOLDER}-`));
  try {
    return await build(aside);
  } finally {
    removePath(aside);
  }
}

async function diffFiles(store: string, files: ShownFile[]): Promise<Manifest['files']> {
  const stored = await storeAndDiff(
    store,
    files.map(({ before, after }) => [before?.text ?? safe``, after?.text ?? safe``]),
  );
  return sourceFirst(
    stored.map(({ before, after, hunks }, index) => {
      const file = files[index] as ShownFile;
      const textIds = {
        before: file.before?.text === undefined ? undefined : before,
        after: file.after?.text === undefined ? undefined : after,
      };
      return { ...describeFile(file, hunks), textIds };
    }),
  );
}

function snapshotOf(folder: string, manifest: Manifest): Snapshot {
  const { root, scope, base, head, commits, changes, files, hidden } = manifest;
  const byNewPath = new Map(files.map((file) => [file.path, file]));
  const byOldPath = new Map(files.map((file) => [file.oldPath ?? file.path, file]));

  async function stored(ids: (string | undefined)[]): Promise<(SafeText | undefined)[]> {
    const texts = await readStoredTexts(
      join(folder, FOLDER),
      ids.filter((id) => id !== undefined),
    );
    return ids.map((id) => texts.get(id ?? ''));
  }
  const newTexts = (paths: string[]): Promise<(SafeText | undefined)[]> =>
    stored(paths.map((path) => byNewPath.get(path)?.textIds.after));
  const oldTexts = (paths: string[]): Promise<(SafeText | undefined)[]> =>
    stored(paths.map((path) => byOldPath.get(path)?.textIds.before));
  let opened: Promise<RevisionView> | undefined;
  const view = async (): Promise<RevisionView> =>
    (opened ??= revisionView(repositoryAt(root), { ...manifest, newTexts }));
  const round: Round = { changes, files, hidden, view, oldTexts };

  async function texts(path: string): Promise<Pair<SafeText>> {
    const file = byNewPath.get(path) ?? byOldPath.get(path);
    if (file) {
      const [before, after] = await stored([file.textIds.before, file.textIds.after]);
      return { before, after };
    }
    const found = await (await view()).locate(path);
    if ('refused' in found) return {};
    if (found.path !== path) return texts(found.path);
    const [content] = await (await view()).read([path]);
    return content && 'text' in content ? { before: content.text, after: content.text } : {};
  }

  return {
    scope,
    base,
    head,
    commits,
    files,
    round,
    tree: manifest.freshness.reviewed,
    fingerprint: digest(base, changes, commits, hidden),
    notShown: hidden.map((item) => ({ ...item, path: redact(item.path), reason: redact(item.reason) })),
    evidence: evidenceFrom(view, files),
    texts,
    since: async (earlier) => {
      const differing = await changesSince(earlier.round, round);
      return differing.length === 0 ? [] : buildAside(folder, (aside) => diffFiles(aside, differing));
    },
    isStale: () => isStale(root, scope, manifest, manifest.freshness),
  };
}
