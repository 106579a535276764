// Turns what git says of a change into what the ledger's rules take.
import { join } from 'node:path';
import { type Change as GitChange, type Entry, listTree, type Tree } from '../../context/git/objects.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { repositoryAt, type Survey } from '../../context/snapshot/survey.ts';
import { isWithin } from '../../system/paths.ts';
import { type Change, idOf } from '../ledger/change.ts';
import type { Blob, Edit, Fact } from '../ledger/facts.ts';
import { isRaised } from '../ledger/findings.ts';
import { editsAt, withoutSpacing } from '../ledger/traces.ts';

/** git's ids of a file with nothing in it, in SHA-1 and in SHA-256. */
const EMPTY =
  /^(?:e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813)$/;

export type Sources = {
  /** The files of the base commit. */
  tree: Tree;
  texts(this: void, paths: string[]): Promise<{ before?: string; after?: string }[]>;
};

export const blobOf = (entry: Entry | undefined): Blob => (entry ? `${entry.mode} ${entry.oid}` : null);

const editOf = ({ path, before, after, conflict }: GitChange): Edit => ({
  path,
  from: blobOf(before),
  to: conflict && !after ? 'unmerged' : blobOf(after),
});

/** An agent's sandbox puts empty dotfiles into the project while a command runs, and takes them away again. */
const isPlaceholder = ({ path, before, after }: GitChange): boolean =>
  !before && EMPTY.test(after?.oid ?? '') && /(?:^|\/)\.[^/]*$/.test(path);

export const editsIn = ({ reviewed }: Survey): Edit[] => reviewed.filter((each) => !isPlaceholder(each)).map(editOf);

export async function changeOf(survey: Survey, { tree, texts }: Sources, facts: Fact[]): Promise<Change> {
  const { root, top, kind, base, hidden, shownInPart, untracked, findings } = survey;
  const list = editsIn(survey);
  const edits = new Map(list.map((edit) => [edit.path, edit]));
  const beyond = new Map(survey.beyond.map((each) => [each.path, editOf(each)]));
  const atBase = (path: string): Blob => (kind ? null : blobOf(tree.get(path)));
  const atTip = (path: string): Blob => (edits.get(path) ?? beyond.get(path) ?? { to: atBase(path) }).to;

  function isOutside(path: string): boolean {
    // A file that has been deleted since is no more a part of an audit than any other.
    if (kind) return !edits.has(path);
    return beyond.has(path) || (root !== top && !isWithin(root, join(top, path)));
  }

  const named = new Set(facts.filter(isRaised).map(({ finding }) => finding.file));
  const paths = [...new Set([...named].flatMap((path) => editsAt(path, { edits, atTip })).map(({ path }) => path))];
  const found = paths.length > 0 ? await texts(paths) : [];
  return {
    id: idOf(list),
    kind,
    base,
    edits,
    atBase,
    atTip,
    isOutside,
    hidden,
    shownInPart,
    untracked,
    ownFindings: findings,
    texts: new Map(
      paths.map((path, index) => [
        path,
        { before: withoutSpacing(found[index]?.before), after: withoutSpacing(found[index]?.after) },
      ]),
    ),
    staged: survey.staged.filter(({ path }) => edits.has(path)).map(editOf),
    committed: new Map(survey.uncommitted.map(({ path, before }) => [path, blobOf(before)])),
  };
}

const baseTrees = new WeakMap<Snapshot, Promise<Tree>>();

export async function changeIn(snapshot: Snapshot, facts: Fact[]): Promise<Change> {
  const { survey, texts } = snapshot;
  if (!baseTrees.has(snapshot)) baseTrees.set(snapshot, listTree(repositoryAt(survey.root).git, survey.base));
  return changeOf(survey, { tree: (await baseTrees.get(snapshot)) as Tree, texts }, facts);
}
