// Writes a snapshot's redacted texts, and reads them back: as texts, as versions, or as a diff from earlier versions.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { removePath } from '../../system/files.ts';
import { privateFolder } from '../../system/paths.ts';
import type { Displayed, LineMap } from '../display/display.ts';
import type { RevisionView } from '../evidence/revision-view.ts';
import { type Change, sameEntry, SUBMODULE } from '../git/objects.ts';
import { type ChangedFile, describeFile, type ShownFile, sourceFirst, type Version } from './changed-files.ts';
import { joinRenames, type Pair } from './renames.ts';
import { readStoredTexts, storeAndDiff } from './text-store.ts';

/** Within a job's folder. */
export const SNAPSHOT_FOLDER = 'snapshot';

type Display = Omit<Displayed, 'text'>;

/** `textIds` names a shown file's texts in the store, and `display` says how they differ from the file. */
export type StoredFile = ChangedFile & { textIds: Pair<string>; display?: Pair<Display> };

/** The maps lead from the lines of these texts to those of the file. */
export type FileTexts = Pair<SafeText> & { oldLineMap?: LineMap; newLineMap?: LineMap };

/** The shown files of the snapshot in a job's `folder`, by their paths after and before the change. */
export type Store = { folder: string; byNewPath: Map<string, StoredFile>; byOldPath: Map<string, StoredFile> };

export function storeOf(folder: string, files: StoredFile[]): Store {
  return {
    folder,
    byNewPath: new Map(files.map((file) => [file.path, file])),
    byOldPath: new Map(files.map((file) => [file.oldPath ?? file.path, file])),
  };
}

const fileAt = ({ byNewPath, byOldPath }: Store, path: string): StoredFile | undefined =>
  byNewPath.get(path) ?? byOldPath.get(path);

/** isomorphic-git's writes are not atomic, so it works in a folder that no reader knows. */
export async function buildAside<T>(folder: string, build: (aside: string) => Promise<T>): Promise<T> {
  const aside = mkdtempSync(join(privateFolder(folder), `.${SNAPSHOT_FOLDER}-`));
  try {
    return await build(aside);
  } finally {
    removePath(aside);
  }
}

/** Stores both sides of each file in a new repository at `gitdir`, and compares them there. */
export async function storeFiles(gitdir: string, files: ShownFile[]): Promise<StoredFile[]> {
  const stored = await storeAndDiff(
    gitdir,
    files.map(({ before, after }) => [before?.text ?? safe``, after?.text ?? safe``]),
  );
  const described = stored.map(({ before, after, hunks }, index): StoredFile => {
    const file = files[index] as ShownFile;
    const textIds = {
      before: file.before?.text === undefined ? undefined : before,
      after: file.after?.text === undefined ? undefined : after,
    };
    const display = { before: displayOf(file.before), after: displayOf(file.after) };
    return { ...describeFile(file, hunks), textIds, display };
  });
  return sourceFirst(described);
}

const displayOf = ({ encoding, remarks, lineMap }: Partial<Version> = {}): Display => ({ encoding, remarks, lineMap });

async function readTexts({ folder }: Store, ids: (string | undefined)[]): Promise<Map<string | undefined, SafeText>> {
  const present = ids.filter((id) => id !== undefined);
  return readStoredTexts(join(folder, SNAPSHOT_FOLDER), present);
}

export async function newTextsOf(store: Store, paths: string[]): Promise<(Displayed | undefined)[]> {
  const files = paths.map((path) => store.byNewPath.get(path));
  const ids = files.map((file) => file?.textIds.after);
  const texts = await readTexts(store, ids);
  return files.map((file) => {
    const text = texts.get(file?.textIds.after);
    return text === undefined ? undefined : { ...file?.display?.after, text };
  });
}

export async function versionsOf(store: Store, changes: Change[], paths: string[]): Promise<(Version | undefined)[]> {
  const entries = new Map(changes.map(({ path, after }) => [path, after]));
  const displayed = await newTextsOf(store, paths);
  return paths.map((path, index) => {
    const entry = entries.get(path);
    // A summary tells of a whole edit, and is no version to compare with.
    const isVersion = store.byNewPath.get(path)?.kind !== 'summary' && entry?.mode !== SUBMODULE;
    return entry && { ...(isVersion && displayed[index]), ...entry, path };
  });
}

/** The repository is opened only for a name that is not that of a changed file. */
export async function textsOf(store: Store, view: () => Promise<RevisionView>, names: string[]): Promise<FileTexts[]> {
  async function pathOf(name: string): Promise<string | undefined> {
    if (fileAt(store, name)) return name;
    const found = await (await view()).locate(name);
    return 'path' in found ? found.path : undefined;
  }
  const paths = await Promise.all(names.map(pathOf));
  const found = paths.filter((path) => path !== undefined);
  const others = found.filter((path) => !fileAt(store, path));
  const [changed, unchanged] = await Promise.all([
    changedTexts(store, found),
    others.length > 0 ? view().then((opened) => unchangedTexts(opened, others)) : [],
  ]);
  const byPath = new Map<string | undefined, FileTexts>([...changed, ...unchanged]);
  return paths.map((path) => byPath.get(path) ?? {});
}

async function changedTexts(store: Store, paths: string[]): Promise<[string, FileTexts][]> {
  const files = paths.flatMap((path) => {
    const file = fileAt(store, path);
    return file ? { ...file, path } : [];
  });
  const ids = files.flatMap(({ textIds }) => [textIds.before, textIds.after]);
  const texts = await readTexts(store, ids);
  return files.map(({ path, textIds, display }) => {
    const lineMaps = { oldLineMap: display?.before?.lineMap, newLineMap: display?.after?.lineMap };
    return [path, { before: texts.get(textIds.before), after: texts.get(textIds.after), ...lineMaps }];
  });
}

async function unchangedTexts(view: RevisionView, paths: string[]): Promise<[string, FileTexts][]> {
  const contents = await view.read(paths);
  return paths.map((path, index) => {
    const content = contents[index];
    if (!content || !('text' in content)) return [path, {}];
    const { text, lineMap } = content;
    return [path, { before: text, after: text, oldLineMap: lineMap, newLineMap: lineMap }];
  });
}

export async function diffFromEarlier(
  store: Store,
  view: RevisionView,
  earlier: Map<string, Version | undefined>,
): Promise<ChangedFile[]> {
  const paths = [...earlier.keys()];
  const contents = await view.read(paths);
  const pairs = paths.map((path, index): ShownFile => {
    const [entry, content] = [view.entry(path), contents[index]];
    const after = entry && { ...(content && 'text' in content && content), ...entry, path };
    return { path, kind: fileAt(store, path)?.kind ?? 'source', before: earlier.get(path), after };
  });
  const differing = joinRenames(pairs.filter(({ before, after }) => !sameEntry(before, after)));
  return differing.length === 0 ? [] : buildAside(store.folder, (aside) => storeFiles(aside, differing));
}
