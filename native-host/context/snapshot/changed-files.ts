import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { isNotebook, remarksOn } from '../display/display.ts';
import type { ShownFile, Version } from './collect.ts';
import type { FileKind } from './file-kinds.ts';
import type { TextForm } from './sides.ts';
import { SUBMODULE, SYMLINK } from '../git/objects.ts';
import { listing, rowsOf } from '../pack/listing.ts';
import type { Section } from '../pack/pack.ts';

export type ChangedFile = {
  /** From the repository's top folder. Not redacted: `title` is what a model sees. */
  path: string;
  /** The name before a rename. */
  oldPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: FileKind;
  /** One line: the name, and what happened to the file. */
  title: SafeText;
  /** The hunks of a unified diff. Empty where only the name, the mode or the line ends changed. */
  diff: SafeText;
};

export function describeFile(file: ShownFile, diff: SafeText): ChangedFile {
  const { path, kind, before, after } = file;
  const oldPath = before && before.path !== path ? before.path : undefined;
  const status = oldPath ? 'renamed' : before && after ? 'modified' : after ? 'added' : 'deleted';
  const what = oldPath ? safe`renamed from ${safeName(oldPath)}` : safeName(status);
  const title = safe`${safeName(path)} (${joinSafe([what, ...remarks(file, diff)], safe`; `)})`;
  return { path, oldPath, status, kind, title, diff };
}

function remarks({ before, after, conflict }: ShownFile, diff: SafeText): SafeText[] {
  const mode = (after ?? before)?.mode;
  const found: (SafeText | false | undefined)[] = [
    conflict !== undefined && safe`unresolved conflict: ${safeName(conflict)}`,
    mode === SYMLINK && safe`a symbolic link, shown as its target`,
    mode === SUBMODULE && safe`a submodule`,
    !before && mode === '100755' && safe`executable`,
    ...remarksOn(after ?? before ?? {}),
  ];
  if (before && after) {
    const rewritten = before.oid !== after.oid;
    const converted = before.text !== undefined && before.encoding !== after.encoding;
    const reformed = before.form && after.form ? formChanges(before.form, after.form) : [];
    found.push(
      before.mode !== after.mode && safe`mode ${Number(before.mode)} to ${Number(after.mode)}`,
      rewritten && before.text === undefined && safe`the old version cannot be shown`,
      converted && safe`converted from ${safeName(before.encoding ?? 'UTF-8')}`,
      rewritten &&
        before.text !== undefined &&
        diff === '' &&
        !converted &&
        !reformed.some(Boolean) &&
        onlyUnshown(after),
      ...reformed,
    );
  }
  return found.filter((remark) => typeof remark === 'string');
}

function formChanges(before: TextForm, after: TextForm): (SafeText | false | undefined)[] {
  const [from, to] = [before.lineEnds, after.lineEnds];
  return [
    from && to && from !== to && safe`line ends changed from ${safeName(from)} to ${safeName(to)}`,
    before.hasBom !== after.hasBom && (after.hasBom ? safe`a BOM was added` : safe`its BOM was removed`),
  ];
}

const onlyUnshown = ({ path }: Version): SafeText =>
  isNotebook(path) ? safe`no cell changed` : safe`only line ends, a BOM or masked text changed`;

export function sourceFirst<T extends { path: string; kind: FileKind }>(files: T[]): T[] {
  const rank = ({ kind }: T): number => ['source', 'generated', 'lock'].indexOf(kind);
  return files.toSorted((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1));
}

/** A changed file for `pack`. Generated and lock files are excused. */
export function diffSection({ path, kind, title, diff }: ChangedFile): Section {
  return { path, title, body: listing(rowsOf(diff)), excused: kind !== 'source' };
}

export const namesOf = ({ path, oldPath }: ChangedFile): string[] => [path, oldPath ?? path];
