import type { NotShown } from '../../shared/job.ts';
import { decodeRules, folderOf } from '../guard/ignore-rules.ts';
import { RULES_FILE, type Withheld } from '../guard/policy.ts';
import { NOT_TEXT, TOO_LARGE } from '../guard/read-file.ts';
import { redactTogether } from '../guard/redact.ts';
import type { SafeText } from '../guard/safe-text.ts';
import { findCopies } from './copies.ts';
import { type FileKind, isBinary, kindOf } from './file-kinds.ts';
import type { Repository } from './git.ts';
import { type Entry, listTree } from './git-objects.ts';
import { checkFileCount } from './limits.ts';
import { joinRenames, type Pair } from './renames.ts';
import { isNamed, loadRules, type Rules } from './rules.ts';
import { type Range, resolveScope, type Scope } from './scope.ts';
import { type LoadedChange, loadSides, type Side } from './sides.ts';
import { dirtySubmodules, isUnchangedLfsFile, newlyIgnored } from './unlisted.ts';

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
  const range = await resolveScope(repository, scope);
  checkFileCount(range.changes.length);
  const onDisk = scope.type === 'uncommitted';
  const [base, suspects] = await Promise.all([
    listTree(repository.git, range.base),
    loadSides(repository, range.changes, onDisk),
  ]);
  const unchanged = await Promise.all(suspects.map(async (change) => onDisk && isUnchangedLfsFile(repository, change)));
  const changes = suspects.filter((_, index) => !unchanged[index]);

  const rulesAfter = changes
    .filter(({ path }) => isNamed(path, RULES_FILE))
    .map(({ path, after }): [string, string] => [folderOf(path), after ? decodeRules(path, after.bytes) : '']);
  const rules = await loadRules(repository, base, new Map(rulesAfter));
  const [withheld, ...unlisted] = await Promise.all([
    withheldPaths(
      rules,
      changes.map(({ path }) => path),
    ),
    onDisk ? dirtySubmodules(repository, base, changes) : [],
    onDisk ? newlyIgnored(repository, rules.policy, changes) : [],
  ]);
  const copies = await findCopies({ repository, base, policy: rules.policy, withheld }, changes);

  const hidden: NotShown[] = [...withheld, ...copies].map(([path, rule]) => ({ path, ...rule }));
  const shown: ShownFile[] = [];
  for (const change of joinRenames(changes.filter(({ path }) => !withheld.has(path) && !copies.has(path)))) {
    const kind = kindAcross(change, rules);
    const omission = change.conflict && !onDisk ? UNMERGED : unreadable(change, kind);
    if (omission) hidden.push(...namesOf(change).map((path) => ({ path, ...omission })));
    else shown.push({ path: change.path, kind, conflict: change.conflict, ...redactPair(change) });
  }
  return { ...range, shown, hidden: [...hidden, ...unlisted.flat()], rulesAfter };
}

/** Those of the paths that a rule or a git filter withholds. */
export async function withheldPaths(rules: Rules, paths: string[]): Promise<Map<string, Withheld>> {
  const withheld = await rules.filtered(paths);
  for (const path of paths) {
    const rule = rules.policy(path);
    if (rule) withheld.set(path, rule);
  }
  return withheld;
}

const UNMERGED = { reason: 'an unresolved conflict, so nothing is staged for it', excused: false };

const namesOf = ({ path, before }: LoadedChange): string[] => [...new Set([path, before?.path ?? path])];

/** Source stays source when it is renamed to look generated, and the other way round. */
function kindAcross(change: LoadedChange, rules: Rules): FileKind {
  const kinds = namesOf(change).map((path) =>
    rules.isGenerated(path) ? 'generated' : kindOf(path, change.before?.text),
  );
  return kinds.includes('source') ? 'source' : (kinds[0] as FileKind);
}

/** Why a file has no diff, unless it needs none, having only a new name or mode. */
function unreadable({ before, after }: LoadedChange, kind: FileKind): Withheld | undefined {
  const problem = (after ?? before)?.problem;
  if (problem === undefined || (before?.oid === after?.oid && isAboutContent(problem))) return undefined;
  const looksBinary = (side: Side | undefined): boolean => !side || isBinary(side.path, side.bytes);
  if (!isAboutContent(problem)) return { reason: problem, excused: false };
  if (looksBinary(before) && looksBinary(after)) return { reason: 'binary', excused: true };
  return { reason: problem, excused: kind !== 'source' };
}

const isAboutContent = (problem: string): boolean => problem === NOT_TEXT || problem === TOO_LARGE;

function redactPair({ path, before, after }: LoadedChange): Pair<Version> {
  const texts = redactTogether([before?.text ?? '', after?.text ?? ''], path);
  const version = (side: Side | undefined, text: SafeText | undefined): Version | undefined =>
    side && { path: side.path, mode: side.mode, oid: side.oid, text: side.text === undefined ? undefined : text };
  return { before: version(before, texts[0]), after: version(after, texts[1]) };
}
