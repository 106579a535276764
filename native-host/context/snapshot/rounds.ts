import type { HiddenFile } from '../../../shared/job.ts';
import type { Displayed } from '../display/display.ts';
import type { ChangedFile } from './changed-files.ts';
import type { ShownFile, Version } from './collect.ts';
import { type Change, sameEntry } from '../git/objects.ts';
import { joinRenames } from './renames.ts';
import type { RevisionView } from '../evidence/revision-view.ts';

/** What it takes to compare one round's snapshot with another's. */
export type Comparable = {
  changes: Change[];
  files: ChangedFile[];
  hidden: HiddenFile[];
  view(): Promise<RevisionView>;
  /** The redacted base text of changed paths. */
  oldTexts(paths: string[]): Promise<(Displayed | undefined)[]>;
};

/** The files that a reviewer of the earlier round must see to know the later one. */
export async function changesSince(earlier: Comparable, later: Comparable): Promise<ShownFile[]> {
  const hiddenNow = new Set(later.hidden.map(({ path }) => path));
  const view = await later.view();
  const kinds = new Map<string, ChangedFile['kind']>();
  for (const { path, oldPath, kind } of [...earlier.files, ...later.files])
    kinds.set(path, kind).set(oldPath ?? path, kind);
  const paths = [...kinds.keys()].filter((path) => !hiddenNow.has(path) && view.allows(path));

  const [before, after] = await Promise.all([asReviewed(earlier, later, paths), versions(later, paths)]);
  const differing = paths
    .map((path, index) => ({ path, kind: kinds.get(path) ?? 'source', before: before[index], after: after[index] }))
    .filter((file) => !sameEntry(file.before, file.after));
  return joinRenames(differing);
}

/** What the reviewer knows of each path: the earlier round's version, or the base's where that round did not show it. */
async function asReviewed(earlier: Comparable, later: Comparable, paths: string[]): Promise<(Version | undefined)[]> {
  const shown = new Set(earlier.files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const changes = new Map(later.changes.map((change) => [change.path, change]));
  const [then, oldTexts] = await Promise.all([versions(earlier, paths), later.oldTexts(paths)]);
  return paths.map((path, index) => {
    if (shown.has(path)) return then[index];
    const entry = changes.get(path)?.before;
    return entry && { ...oldTexts[index], ...entry, path };
  });
}

async function versions(round: Comparable, paths: string[]): Promise<(Version | undefined)[]> {
  const view = await round.view();
  const contents = await view.read(paths);
  return paths.map((path, index) => {
    const [entry, content] = [view.entry(path), contents[index]];
    return entry && { ...(content && 'text' in content && content), ...entry, path };
  });
}
