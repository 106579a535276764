import { mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { repositoryTop, type Workspace } from '../../guard/workspace.ts';
import { digest } from '../../system/digest.ts';
import { removePath, retryWhileInUse } from '../../system/files.ts';
import { privateFolder } from '../../system/paths.ts';
import { readStored, writeStored } from '../../system/stored.ts';
import { type ChangedFile, describeFile, type ShownFile, sourceFirst, type Version } from './changed-files.ts';
import type { Collected } from './collect.ts';
import type { Displayed, LineMap } from '../display/display.ts';
import { type Evidence, evidenceFrom } from '../evidence/evidence.ts';
import type { Repository } from '../git/git.ts';
import { sameEntry, SUBMODULE } from '../git/objects.ts';
import { joinRenames, type Pair } from './renames.ts';
import { type RevisionView, revisionView } from '../evidence/revision-view.ts';
import { editsBeyond, type Scope } from './scope.ts';
import { readStoredTexts, storeAndDiff } from './text-store.ts';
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

/** The maps lead from the lines of these texts to those of the file. */
type FileTexts = Pair<SafeText> & { oldLineMap?: LineMap; newLineMap?: LineMap };

/** `textIds` names a shown file's texts in the store, and `display` says how they differ from the file. */
type StoredFile = ChangedFile & { textIds: Pair<string>; display?: Pair<Omit<Displayed, 'text'>> };

type SnapshotManifest = Omit<Collected, 'shown'> & {
  root: string;
  scope: Scope;
  files: StoredFile[];
  /** The changed paths that the scope's pathspecs leave out. They are stored all the same, to serve as evidence. */
  outside?: string[];
  leftOut?: string[];
};

const FOLDER = 'snapshot';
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
    const files = await diffFiles(aside, shown);
    const built: SnapshotManifest = { ...change, root, scope, files, outside, leftOut };
    writeStored(join(aside, MANIFEST), built);
    removePath(join(folder, FOLDER));
    retryWhileInUse(() => renameSync(aside, join(folder, FOLDER)));
    return built;
  });
  return snapshotOf(folder, manifest, repository);
}

/** The snapshot under a job's folder, or `undefined` if it has none. */
export function openSnapshot(folder: string): Snapshot | undefined {
  const manifest = readStored<SnapshotManifest>(join(folder, FOLDER, MANIFEST));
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

/** isomorphic-git's writes are not atomic, so it works in a folder that no reader knows. */
async function buildAside<T>(folder: string, build: (aside: string) => Promise<T>): Promise<T> {
  const aside = mkdtempSync(join(privateFolder(folder), `.${FOLDER}-`));
  try {
    return await build(aside);
  } finally {
    removePath(aside);
  }
}

async function diffFiles(store: string, files: ShownFile[]): Promise<StoredFile[]> {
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
      const displayOf = ({ encoding, remarks, lineMap }: Partial<Version> = {}): Omit<Displayed, 'text'> => ({
        encoding,
        remarks,
        lineMap,
      });
      const display = { before: displayOf(file.before), after: displayOf(file.after) };
      return { ...describeFile(file, hunks), textIds, display };
    }),
  );
}

function snapshotOf(folder: string, manifest: SnapshotManifest, repository?: Repository): Snapshot {
  const { root, scope, base, head, commits, changes, leftOut = [] } = manifest;
  const outside = new Set(manifest.outside);
  const isReviewed = ({ path }: { path: string }): boolean => !outside.has(path);
  const [files, hidden] = [manifest.files.filter(isReviewed), manifest.hidden.filter(isReviewed)];
  const byNewPath = new Map(manifest.files.map((file) => [file.path, file]));
  const byOldPath = new Map(manifest.files.map((file) => [file.oldPath ?? file.path, file]));

  async function stored(ids: (string | undefined)[]): Promise<(SafeText | undefined)[]> {
    const texts = await readStoredTexts(
      join(folder, FOLDER),
      ids.filter((id) => id !== undefined),
    );
    return ids.map((id) => texts.get(id ?? ''));
  }
  async function newTexts(paths: string[]): Promise<(Displayed | undefined)[]> {
    const found = paths.map((path) => byNewPath.get(path));
    const texts = await stored(found.map((file) => file?.textIds.after));
    return texts.map((text, index) => (text === undefined ? undefined : { ...found[index]?.display?.after, text }));
  }
  let opened: Promise<RevisionView> | undefined;
  const view = async (): Promise<RevisionView> =>
    (opened ??= revisionView(repository ?? repositoryAt(root), { ...manifest, newTexts, isReopened: !repository }));
  const changedFile = (path: string): StoredFile | undefined => byNewPath.get(path) ?? byOldPath.get(path);

  async function texts(named: string[]): Promise<FileTexts[]> {
    const paths = await Promise.all(
      named.map(async (path) => {
        const found = changedFile(path) ? { path } : await (await view()).locate(path);
        return 'path' in found ? found.path : '';
      }),
    );
    const unchanged = paths.filter((path) => path !== '' && !changedFile(path));
    const [contents, sides] = await Promise.all([
      unchanged.length > 0 ? view().then((each) => each.read(unchanged)) : [],
      stored(paths.map(changedFile).flatMap((file) => [file?.textIds.before, file?.textIds.after])),
    ]);
    return paths.map((path, index) => {
      const content = contents[unchanged.indexOf(path)];
      if (content && 'text' in content)
        return {
          before: content.text,
          after: content.text,
          oldLineMap: content.lineMap,
          newLineMap: content.lineMap,
        };
      const { before, after } = changedFile(path)?.display ?? {};
      return {
        before: sides[2 * index],
        after: sides[2 * index + 1],
        oldLineMap: before?.lineMap,
        newLineMap: after?.lineMap,
      };
    });
  }

  async function versions(paths: string[]): Promise<(Version | undefined)[]> {
    const entries = new Map(changes.map(({ path, after }) => [path, after]));
    const displayed = await newTexts(paths);
    return paths.map((path, index) => {
      const entry = entries.get(path);
      // A summary tells of a whole edit, and is no version to compare with.
      const isVersion = byNewPath.get(path)?.kind !== 'summary' && entry?.mode !== SUBMODULE;
      return entry && { ...(isVersion && displayed[index]), ...entry, path };
    });
  }

  async function diffFrom(earlier: Map<string, Version | undefined>): Promise<ChangedFile[]> {
    const [paths, revision] = [[...earlier.keys()], await view()];
    const contents = await revision.read(paths);
    const pairs = paths.map((path, index): ShownFile => {
      const [entry, content] = [revision.entry(path), contents[index]];
      const after = entry && { ...(content && 'text' in content && content), ...entry, path };
      return { path, kind: changedFile(path)?.kind ?? 'source', before: earlier.get(path), after };
    });
    const differing = joinRenames(pairs.filter(({ before, after }) => !sameEntry(before, after)));
    return differing.length === 0 ? [] : buildAside(folder, (aside) => diffFiles(aside, differing));
  }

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
    texts,
    versions,
    diffFrom,
  };
}
