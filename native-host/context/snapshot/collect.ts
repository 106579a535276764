import { join } from 'node:path';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase, type Phrase } from '../../../shared/phrases.ts';
import { readRules } from '../../guard/brainignore.ts';
import { folderOf, type Matcher } from '../../guard/ignore-rules.ts';
import { RULES_FILE, type Withheld } from '../../guard/policy.ts';
import { NOT_TEXT, TOO_LARGE } from '../../guard/read-file.ts';
import { redact } from '../../guard/redact.ts';
import { canRunCode, mayBeEnvironment, sensitiveKind } from '../../guard/withheld-names.ts';
import { type Displayed, displayTogether, isNotebook } from '../display/display.ts';
import { findCopies } from './copies.ts';
import { type FileKind, isBinary, isLargeDrawing, kindOf } from './file-kinds.ts';
import type { Repository } from '../git/git.ts';
import { type Entry, findCommit, listTree } from '../git/objects.ts';
import { checkFileCount, checkPairedCount } from '../git/limits.ts';
import { attributeOf } from './filters.ts';
import { newlyIgnored } from './newly-ignored.ts';
import { joinRenames, type Pair } from './renames.ts';
import { isNamed, loadRules } from './rules.ts';
import { type Range, resolveScope, type Scope } from './scope.ts';
import { linesOf } from './similarity.ts';
import { formOf, type LoadedChange, loadSides, OTHER_WORKTREE, type Side, type TextForm } from './sides.ts';
import { dirtySubmodules, isUnchangedLfsFile } from '../git/status-gaps.ts';

/** A file on one side of a change. `text` was redacted whole, and is missing where that side is not text. */
export type Version = Entry & Partial<Displayed> & { path: string; form?: TextForm };

export type ShownFile = Pair<Version> & { path: string; kind: FileKind; conflict?: string };

/** A change after the guard: what may be shown, and what may not. */
export type Collected = Range & {
  shown: ShownFile[];
  hidden: HiddenFile[];
  /** The `.brainignore` files as the change writes them. */
  rulesAfter: [folder: string, text: string][];
};

export async function collect(repository: Repository, scope: Scope): Promise<Collected> {
  const { unlisted, ...range } = await resolveScope(repository, scope);
  checkFileCount(range.changes.length);
  const onDisk = scope.type === 'uncommitted';
  const [base, baseTime, suspects] = await Promise.all([
    listTree(repository.git, range.base),
    timeOf(repository, range.base),
    loadSides(repository, range.changes, onDisk),
  ]);
  const unchanged = await Promise.all(suspects.map(async (change) => onDisk && isUnchangedLfsFile(repository, change)));
  const changes = suspects.filter((_, index) => !unchanged[index]);

  const rulesAfter = changes
    .filter(({ path }) => isNamed(path, RULES_FILE))
    .map(({ path, after }): [string, string] => [
      folderOf(path),
      after ? readRules(join(repository.top, path), after.bytes) : '',
    ]);
  const rules = await loadRules(repository, base, new Map(rulesAfter), baseTime);
  const { policy } = rules;
  const paths = changes.map(({ path }) => path);
  const [withheld, filteredNotebooks, ...unseen] = await Promise.all([
    rules.withheld(paths),
    attributeOf(repository, 'filter', onDisk ? paths.filter(isNotebook) : []),
    onDisk ? dirtySubmodules(repository, base, changes) : [],
    newlyIgnored({ repository, policy, base, baseTime }, changes, unlisted.ignored),
  ]);
  const { vanished } = unlisted;
  const copies = await findCopies({ repository, commit: range.base, base, policy, withheld, vanished }, changes);

  const hidden = changes.flatMap((change): HiddenFile[] => {
    const rule = withheld.get(change.path) ?? copies.get(change.path);
    return rule ? [{ path: change.path, ...(mayRunCode(change) ? runsCode(rule) : rule) }] : [];
  });
  hidden.push(...unlisted.stagedOnly.map(({ path }) => ({ path, ...(policy(path) ?? STAGED_ONLY) })));
  const shown: ShownFile[] = [];
  const paired = joinRenames(changes.filter(({ path }) => !withheld.has(path) && !copies.has(path)));
  checkPairedCount(paired.length + hidden.length);
  for (const change of paired) {
    const kind = kindAcross(change, rules.isGenerated);
    const omission = change.conflict && !onDisk ? UNMERGED : unreadable(change, kind);
    if (omission) hidden.push(...namesOf(change).map((path) => ({ path, ...omission })));
    else
      shown.push({
        path: change.path,
        kind,
        conflict: change.conflict,
        ...displayPair(change, !filteredNotebooks.has(change.path)),
      });
  }
  // Secrets that only git's history holds were not yet known when these were read.
  const commits = range.commits.map((message) => redact(message));
  return { ...range, commits, shown, hidden: [...hidden, ...unseen.flat()], rulesAfter };
}

/** A date in the future would make every rule look old. */
async function timeOf({ git }: Repository, commit: string | null): Promise<number> {
  const time = (commit && (await findCommit(git, commit))?.time) || 0;
  return time <= Date.now() ? time : 0;
}

/** A built-in name is nobody's choice, so it must not be a place to hide code. */
function mayRunCode({ path, before, after }: LoadedChange): boolean {
  if (!after || !(sensitiveKind(path) || mayBeEnvironment(path))) return false;
  const old = new Set(linesOf(before?.text));
  return canRunCode(
    path,
    linesOf(after.text).filter((line) => !old.has(line)),
  );
}

const runsCode = ({ reason }: Withheld): Withheld => ({
  reason: phrase('runs_code', reason),
  excused: false,
});

const STAGED_ONLY = { reason: phrase('staged_only'), excused: false };
const UNMERGED = { reason: phrase('unmerged'), excused: false };

const namesOf = ({ path, before }: LoadedChange): string[] => [...new Set([path, before?.path ?? path])];

/** Source stays source when it is renamed to look generated, and the other way round. */
function kindAcross(change: LoadedChange, isGenerated: Matcher): FileKind {
  const kinds = namesOf(change).map((path) => (isGenerated(path) ? 'generated' : kindOf(path, change.before?.text)));
  if (isLargeDrawing(change.path, (change.after ?? change.before)?.text)) return 'generated';
  return kinds.includes('source') ? 'source' : (kinds[0] as FileKind);
}

/** Why a file has no diff, unless it needs none, having only a new name or mode. */
function unreadable({ before, after }: LoadedChange, kind: FileKind): Withheld | undefined {
  const problem = (after ?? before)?.problem;
  if (problem === undefined || (before?.oid === after?.oid && isAboutContent(problem))) return undefined;
  const looksBinary = (side: Side | undefined): boolean => !side || isBinary(side.path, side.bytes);
  if (!isAboutContent(problem)) return { reason: problem, excused: problem === OTHER_WORKTREE };
  const binary = looksBinary(before) && looksBinary(after);
  const reason = binary ? phrase('binary') : problem;
  // Nothing unseen is left of a file that is deleted.
  return after
    ? { reason, excused: binary || kind !== 'source' }
    : { reason: phrase('deleted_and', reason), excused: true };
}

const isAboutContent = (problem: Phrase): boolean => problem === NOT_TEXT || problem === TOO_LARGE;

function displayPair({ path, before, after }: LoadedChange, withOutputs: boolean): Pair<Version> {
  const displayed = displayTogether(
    path,
    [before, after].map((side) => ({ text: side?.text ?? '', encoding: side?.encoding })),
    withOutputs,
  );
  const forms = before && after && [formOf(before), formOf(after)];
  const version = (side: Side | undefined, index: number): Version | undefined =>
    side && {
      path: side.path,
      mode: side.mode,
      oid: side.oid,
      form: forms?.[index],
      ...(side.text !== undefined && displayed[index]),
    };
  return { before: version(before, 0), after: version(after, 1) };
}
