import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { type Displayed, isNotebook, remarksOn } from '../display/display.ts';
import type { Pair } from './renames.ts';
import type { FileKind } from './file-kinds.ts';
import type { TextForm } from './sides.ts';
import { type Entry, SUBMODULE, SYMLINK } from '../git/objects.ts';
import { listing, rowsOf } from '../pack/listing.ts';
import type { Section } from '../pack/pack.ts';

/** A file on one side of a change. `text` was redacted whole, and is missing where that side is not text. */
export type Version = Entry & Partial<Displayed> & { path: string; form?: TextForm };

export type ShownFile = Pair<Version> & Pick<ChangedFile, 'path' | 'kind' | 'submodule'> & { conflict?: string };

export type ChangedFile = {
  /** From the repository's top folder. Not redacted: `title` is what a model sees. */
  path: string;
  /** The name before a rename. */
  oldPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: FileKind;
  /** The submodule that it lies in. That is what git, and so the ledger, knows to have changed. */
  submodule?: string;
  /** One line: the name, and what happened to the file. */
  title: SafeText;
  /** The hunks of a unified diff. Empty where only the name, the mode or the line ends changed. */
  diff: SafeText;
};

export function describeFile(file: ShownFile, diff: SafeText): ChangedFile {
  const { path, kind, submodule, before, after } = file;
  const oldPath = before && before.path !== path ? before.path : undefined;
  const status = oldPath ? 'renamed' : before && after ? 'modified' : after ? 'added' : 'deleted';
  const what = oldPath ? safe`renamed from ${safeName(oldPath)}` : safeName(status);
  const title = safe`${safeName(path)} (${joinSafe([what, ...remarks(file, diff)], safe`; `)})`;
  return { path, oldPath, status, kind, submodule, title, diff };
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
  if (before && after) found.push(...differences(before, after, diff));
  return found.filter((remark) => typeof remark === 'string');
}

/** What the diff itself does not show. */
function differences(before: Version, after: Version, diff: SafeText): (SafeText | false | undefined)[] {
  const isRewritten = before.oid !== after.oid;
  const hadText = before.text !== undefined;
  const ofForm = [
    hadText && before.encoding !== after.encoding && safe`converted from ${safeName(before.encoding ?? 'UTF-8')}`,
    ...(before.form && after.form ? formChanges(before.form, after.form) : []),
  ];
  const isUnexplained = isRewritten && hadText && diff === '' && !ofForm.some(Boolean);
  return [
    before.mode !== after.mode && safe`mode ${Number(before.mode)} to ${Number(after.mode)}`,
    isRewritten && !hadText && safe`the old version cannot be shown`,
    isUnexplained && onlyUnshown(after),
    ...ofForm,
  ];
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
  const rank = ({ kind }: T): number => ['source', 'summary', 'lock', 'generated'].indexOf(kind);
  return files.toSorted((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1));
}

/** A changed file for `pack`. Only build output is excused. */
export function diffSection({ path, kind, title, diff }: ChangedFile): Section {
  return { path, title, body: listing(rowsOf(diff)), excused: kind === 'generated' };
}

export function namesOf({ path, oldPath = path, submodule = path }: ChangedFile): string[] {
  return [...new Set([path, oldPath, submodule])];
}
