// A change as the ledger's rules see it: edits to content, with nothing of git left in it.
import type { Finding, HiddenFile } from '../../../shared/job.ts';
import type { SubjectKind } from '../../context/snapshot/scope.ts';
import { digest } from '../../system/digest.ts';
import type { Blob, Edit, Fact, Raised } from './facts.ts';

export type Change = {
  /** Equal for equal edits, whatever their base and wherever they are kept. */
  id: string;
  /** An audit or a document has its files as additions to nothing. */
  kind?: SubjectKind;
  base: string | null;
  edits: Map<string, Edit>;
  atBase(this: void, path: string): Blob;
  atTip(this: void, path: string): Blob;
  /** The path is outside the workspace, or has an edit that `--path` leaves out. */
  isOutside(this: void, path: string): boolean;
  /** What cannot be shown. */
  hidden: HiddenFile[];
  /** Files that are read like any other, though some of what they hold is not sent. */
  shownInPart: HiddenFile[];
  /** Hidden files that are excused only for as long as git does not track them. */
  untracked: string[];
  /** What dualbrain finds in these very edits. It is worked out each time, and no reviewer can close it. */
  ownFindings: Finding[];
  /** The text before and after each edit that a finding may be about, without its spacing. */
  texts: Map<string, { before: string; after: string }>;
  /** Versions that are staged, and are not those of the change. */
  staged: Edit[];
  /** The committed version of each file that has been edited since. */
  committed: Map<string, Blob>;
};

/** What was said of an audit or a document never counts for a change, nor the other way round. */
export const factsFor = (facts: Fact[], { kind }: Pick<Change, 'kind'>): Fact[] =>
  facts.filter((fact) => fact.type === 'reopened' || fact.kind === kind);

export function idOf(edits: Edit[]): string {
  const sorted = edits.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return digest(sorted.map(({ path, from, to }) => [path, from, to])).slice(0, 32);
}

/**
 * Stands for a finding with its file as the change has it, so that a reviewer is asked about that only once. For a
 * finding outside the changed files, the fix may be anywhere in the change.
 */
export const judgedId = ({ key, finding: { file } }: Raised, { id, edits }: Change): string =>
  `${key} ${edits.has(file) ? edits.get(file)?.to : id}`;
