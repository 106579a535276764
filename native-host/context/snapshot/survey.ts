// Which files a scope changes, and which of those cannot be shown. Nothing is stored or diffed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { Finding, HiddenFile } from '../../../shared/job.ts';
import { openRepository, type Repository } from '../git/git.ts';
import { type Change, SUBMODULE } from '../git/objects.ts';
import { checkPathspecs, matchingPaths } from '../git/pathspecs.ts';
import type { Version } from './changed-files.ts';
import type { Collected } from './collect.ts';
import type { OwnFinding } from './own-findings.ts';
import { type Range, resolveScope, type Scope, subjectKind, type SubjectKind } from './scope.ts';

export type Survey = Pick<Range, 'base' | 'head' | 'staged' | 'uncommitted'> & {
  root: string;
  top: string;
  kind?: SubjectKind;
  /** The changes in the scope's paths, and those outside them. */
  reviewed: Change[];
  beyond: Change[];
  /** Not redacted. */
  hidden: HiddenFile[];
  /** Files that are sent, though some of what they hold is not. */
  shownInPart: HiddenFile[];
  /** Those of `hidden` that git does not track. */
  untracked: string[];
  /** dualbrain's own. */
  findings: Finding[];
};

/** A file that can be shown, by its names. */
type Named = { path: string; oldPath?: string };

export function repositoryAt(root: string): Repository {
  const repository = openRepository(root);
  if (!repository) throw new Failure('not_a_repository', `${root} is not in a git repository.`);
  return repository;
}

/** It asks only git, and so takes every changed file to be one that can be shown. Nothing, where code may hide elsewhere. */
export async function quickSurvey(repository: Repository, scope: Scope): Promise<Survey | undefined> {
  const { root, top } = repository;
  if (scope.paths || scope.audit || existsSync(join(top, '.gitmodules'))) return undefined;
  const { unlisted, changes, ...range } = await resolveScope(repository, scope);
  const mayHideCode = [...changes.map(({ path }) => path), ...unlisted.ignored].some((path) =>
    path.endsWith('.gitignore'),
  );
  const hasSubmodule = changes.some(({ after }) => after?.mode === SUBMODULE);
  if (mayHideCode || hasSubmodule || unlisted.stagedOnly.length > 0) return undefined;
  return {
    ...range,
    root,
    top,
    reviewed: changes,
    beyond: [],
    hidden: [],
    shownInPart: [],
    untracked: [],
    findings: [],
  };
}

export async function guardedSurvey(repository: Repository, scope: Scope): Promise<Survey> {
  const collected = await collectInScope(repository, scope);
  return surveyOf(repository, { ...collected, scope, files: namesIn(collected) });
}

const namesIn = ({ shown }: Collected): Named[] => shown.map(({ path, before }) => ({ path, oldPath: before?.path }));

/** `outside` names what has changed, and is not under review. A scope with a document comes with its text. */
export async function collectInScope(
  repository: Repository,
  scope: Scope,
  document?: Version,
): Promise<Collected & { outside: string[] }> {
  const collected = await (await import('./collect.ts')).collect(repository, scope);
  if (subjectKind(scope)) {
    const { auditedFiles, withWholeFiles } = await import('./whole-files.ts');
    const audited = scope.audit && (await auditedFiles(repository, collected, scope.audit));
    return withWholeFiles(collected, audited ?? { versions: document ? [document] : [], hidden: [] });
  }
  const isReviewed = await pathFilter(repository, scope, collected);
  return { ...collected, outside: outsideOf(namesIn(collected), collected.hidden, isReviewed) };
}

/** The whole change passes the guard first: a file's origin may lie outside the reviewed paths. */
export async function pathFilter(
  repository: Repository,
  { paths }: Scope,
  { base, head, changes, hidden }: Omit<Collected, 'shown'>,
): Promise<(path: string) => boolean> {
  if (!paths) return () => true;
  const changed = new Set(changes.map(({ path }) => path));
  const withIgnored = hidden.some(({ path }) => !changed.has(path));
  const [matching] = await Promise.all([
    matchingPaths(repository, paths, [base, head], { withIgnored }),
    checkPathspecs(repository, paths, [base, head]),
  ]);
  const submodules = changes.filter(({ path, after }) => after?.mode === SUBMODULE && matching.has(path));
  const isInSubmodule = (path: string): boolean => submodules.some((each) => path.startsWith(`${each.path}/`));
  const holdsMatch = (path: string): boolean =>
    path.endsWith('/') && [...matching].some((file) => file.startsWith(path));
  return (path) => matching.has(path) || isInSubmodule(path) || holdsMatch(path);
}

/** A file that was moved out of the reviewed paths is gone from them, so it counts. */
function outsideOf(files: Named[], hidden: Named[], isReviewed: (path: string) => boolean): string[] {
  const isOutside = ({ path, oldPath = path }: Named): boolean => !isReviewed(path) && !isReviewed(oldPath);
  return [...files, ...hidden].filter(isOutside).map(({ path }) => path);
}

type Sorted = Partial<Range> &
  Pick<Collected, 'base' | 'head' | 'changes' | 'hidden'> & {
    scope: Scope;
    files: Named[];
    outside?: string[];
    untracked?: string[];
    findings?: OwnFinding[];
  };

/** A change that is neither shown nor hidden is none, as when an LFS file was only touched. */
export function surveyOf({ root, top }: Pick<Repository, 'root' | 'top'>, sorted: Sorted): Survey {
  const { base, head, changes, files, staged = [], uncommitted = [], untracked = [] } = sorted;
  const outside = new Set(sorted.outside);
  function changesThatAre(isOutside: boolean): Change[] {
    const own: Named[] = [...files, ...sorted.hidden].filter(({ path }) => outside.has(path) === isOutside);
    const names = new Set(own.flatMap(({ path, oldPath = path }) => [path, oldPath]));
    return changes.filter(({ path }) => names.has(path));
  }
  const isReviewed = ({ path }: Named): boolean => !outside.has(path);
  const shown = new Set(files.map(({ path }) => path));
  const notShown = sorted.hidden.filter(isReviewed);
  return {
    root,
    top,
    base,
    head,
    staged,
    uncommitted,
    untracked,
    kind: subjectKind(sorted.scope),
    reviewed: changesThatAre(false),
    beyond: changesThatAre(true),
    hidden: notShown.filter(({ path }) => !shown.has(path)),
    shownInPart: notShown.filter(({ path }) => shown.has(path)),
    findings: (sorted.findings ?? []).filter(isReviewed).map(({ finding }) => finding),
  };
}

/** The texts of changed files, not redacted. They are only for looking for a finding's code, and must never be shown. */
export async function plainTexts(
  repository: Repository,
  scope: Scope,
  { reviewed }: Survey,
  paths: string[],
): Promise<{ before?: string; after?: string }[]> {
  const { loadSides } = await import('./sides.ts');
  const changes = new Map(reviewed.map((change) => [change.path, change]));
  const wanted = paths.map((path) => changes.get(path) ?? { path });
  const loaded = await loadSides(repository, wanted, scope.type === 'uncommitted');
  const notebook = paths.some((path) => path.endsWith('.ipynb')) ? await import('../display/notebook.ts') : undefined;
  const asShown = (text = ''): string => notebook?.notebookCells(text, true)?.text ?? text;
  return loaded.map(({ before, after }) => ({ before: asShown(before?.text), after: asShown(after?.text) }));
}
