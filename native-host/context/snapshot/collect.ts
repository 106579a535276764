import type { NotShown } from '../../../shared/job.ts';
import { decodeRules, folderOf, type Matcher } from '../../guard/ignore-rules.ts';
import { RULES_FILE, type Withheld } from '../../guard/policy.ts';
import { NOT_TEXT, TOO_LARGE } from '../../guard/read-file.ts';
import { redactTogether } from '../../guard/redact.ts';
import type { SafeText } from '../../guard/safe-text.ts';
import { findCopies } from './copies.ts';
import { type FileKind, isBinary, kindOf } from './file-kinds.ts';
import type { Repository } from '../git/git.ts';
import { type Entry, findCommit, listTree } from '../git/objects.ts';
import { checkFileCount } from '../git/limits.ts';
import { newlyIgnored } from './newly-ignored.ts';
import { joinRenames, type Pair } from './renames.ts';
import { isNamed, loadRules } from './rules.ts';
import { type Range, resolveScope, type Scope } from './scope.ts';
import { type LoadedChange, loadSides, OTHER_WORKTREE, type Side } from './sides.ts';
import { dirtySubmodules, isUnchangedLfsFile } from '../git/status-gaps.ts';

/** A file on one side of a change. `text` was redacted whole, and is missing where that side is not text. */
export type Version = Entry & { path: string; text?: SafeText };

export type ShownFile = Pair<Version> & { path: string; kind: FileKind; conflict?: string };

/** A change after the guard: what may be shown, and what may not. */
export type Collected = Range & {
  shown: ShownFile[];
  hidden: NotShown[];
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
    .map(({ path, after }): [string, string] => [folderOf(path), after ? decodeRules(path, after.bytes) : '']);
  const rules = await loadRules(repository, base, new Map(rulesAfter), baseTime);
  const { policy } = rules;
  const [withheld, ...unseen] = await Promise.all([
    rules.withheld(changes.map(({ path }) => path)),
    onDisk ? dirtySubmodules(repository, base, changes) : [],
    newlyIgnored({ repository, policy, base, baseTime }, changes, unlisted.ignored),
  ]);
  const { vanished } = unlisted;
  const copies = await findCopies({ repository, commit: range.base, base, policy, withheld, vanished }, changes);

  const hidden: NotShown[] = [...withheld, ...copies].map(([path, rule]) => ({ path, ...rule }));
  hidden.push(...unlisted.stagedOnly.map(({ path }) => ({ path, ...(policy(path) ?? STAGED_ONLY) })));
  const shown: ShownFile[] = [];
  for (const change of joinRenames(changes.filter(({ path }) => !withheld.has(path) && !copies.has(path)))) {
    const kind = kindAcross(change, rules.isGenerated);
    const omission = change.conflict && !onDisk ? UNMERGED : unreadable(change, kind);
    if (omission) hidden.push(...namesOf(change).map((path) => ({ path, ...omission })));
    else shown.push({ path: change.path, kind, conflict: change.conflict, ...redactPair(change) });
  }
  return { ...range, shown, hidden: [...hidden, ...unseen.flat()], rulesAfter };
}

/** A date in the future would make every rule look old. */
async function timeOf({ git }: Repository, commit: string | null): Promise<number> {
  const time = (commit && (await findCommit(git, commit))?.time) || 0;
  return time <= Date.now() ? time : 0;
}

const STAGED_ONLY = { reason: 'staged, then undone on disk: stage it again, or review with --staged', excused: false };
const UNMERGED = { reason: 'an unresolved conflict, so nothing is staged for it', excused: false };

const namesOf = ({ path, before }: LoadedChange): string[] => [...new Set([path, before?.path ?? path])];

/** Source stays source when it is renamed to look generated, and the other way round. */
function kindAcross(change: LoadedChange, isGenerated: Matcher): FileKind {
  const kinds = namesOf(change).map((path) => (isGenerated(path) ? 'generated' : kindOf(path, change.before?.text)));
  return kinds.includes('source') ? 'source' : (kinds[0] as FileKind);
}

/** Why a file has no diff, unless it needs none, having only a new name or mode. */
function unreadable({ before, after }: LoadedChange, kind: FileKind): Withheld | undefined {
  const problem = (after ?? before)?.problem;
  if (problem === undefined || (before?.oid === after?.oid && isAboutContent(problem))) return undefined;
  const looksBinary = (side: Side | undefined): boolean => !side || isBinary(side.path, side.bytes);
  if (!isAboutContent(problem)) return { reason: problem, excused: problem === OTHER_WORKTREE };
  const binary = looksBinary(before) && looksBinary(after);
  const reason = binary ? 'binary' : problem;
  // Nothing unseen is left of a file that is deleted.
  return after ? { reason, excused: binary || kind !== 'source' } : { reason: `deleted, and ${reason}`, excused: true };
}

const isAboutContent = (problem: string): boolean => problem === NOT_TEXT || problem === TOO_LARGE;

function redactPair({ path, before, after }: LoadedChange): Pair<Version> {
  const texts = redactTogether([before?.text ?? '', after?.text ?? ''], path);
  const version = (side: Side | undefined, text: SafeText | undefined): Version | undefined =>
    side && { path: side.path, mode: side.mode, oid: side.oid, text: side.text === undefined ? undefined : text };
  return { before: version(before, texts[0]), after: version(after, texts[1]) };
}
