// Passes a change through the guard, and sorts its files into what is shown and what is not.
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { isDataFile } from '../../guard/data-files.ts';
import type { Withheld } from '../../guard/policy.ts';
import { redact } from '../../guard/redact.ts';
import { sensitiveKind } from '../../guard/withheld-names.ts';
import { isNotebook } from '../display/display.ts';
import { fields, type Repository } from '../git/git.ts';
import { checkFileCount, checkPairedCount } from '../git/limits.ts';
import { type Change, findCommit, listTree, SUBMODULE } from '../git/objects.ts';
import type { ShownFile } from './changed-files.ts';
import { findCopies } from './copies.ts';
import { type Fate, fateOfAllowed, fateOfWithheld, leftOut } from './fates.ts';
import { attributeOf } from './filters.ts';
import { isUnchangedLfsFile } from './lfs.ts';
import { newlyIgnored } from './newly-ignored.ts';
import { type OwnFinding, secretFindings, unseenFinding } from './own-findings.ts';
import { joinRenames } from './renames.ts';
import { loadRules, type Rules, rulesWrittenBy } from './rules.ts';
import { type Range, resolveScope, type Scope, type Unlisted } from './scope.ts';
import { type LoadedChange, loadSides } from './sides.ts';
import { changesInSubmodules, dirtySubmodules, isAtOrIn, submodulesLeftOut } from './submodules.ts';

/** A change after the guard: what may be shown, and what may not. A file that is shown in part is among both. */
export type Collected = Range & {
  shown: ShownFile[];
  hidden: HiddenFile[];
  findings: OwnFinding[];
  /** The withheld files and the data files that git does not track. */
  untracked: string[];
  /** The `.brainignore` files as the change writes them. */
  rulesAfter: [folder: string, text: string][];
};

/** A change's files, with those inside submodules, and the rules that withhold some of them. */
type Guarded = {
  repository: Repository;
  onDisk: boolean;
  rules: Rules;
  rulesAfter: Collected['rulesAfter'];
  changes: LoadedChange[];
  withheld: Map<string, Withheld>;
  copies: Map<string, Withheld>;
  untracked: Set<string>;
  /** What is left out and is no file of `changes`: submodules, and what a new rule has git ignore. */
  others: HiddenFile[];
};

export async function collect(repository: Repository, scope: Scope): Promise<Collected> {
  const { unlisted, ...range } = await resolveScope(repository, scope);
  checkFileCount(range.changes.length);
  const guarded = await guard(repository, range, unlisted, scope.type === 'uncommitted');
  const fates = await fatesOf(guarded);
  const shown = fates.flatMap((fate) => fate.shown ?? []);
  const missing = [...fates.flatMap((fate) => fate.hidden), ...guarded.others];
  const { hidden, findings } = await withFindings(missing, range.changes, guarded);
  const stagedOnly = unlisted.stagedOnly.map(({ path }) => ({ path, ...(guarded.rules.policy(path) ?? STAGED_ONLY) }));
  return {
    ...range,
    // Secrets that only git's history holds were not yet known when these were read.
    commits: range.commits.map((message) => redact(message)),
    shown: withSubmodules(shown, range.changes),
    hidden: [...hidden, ...stagedOnly],
    findings,
    untracked: [...guarded.untracked],
    rulesAfter: guarded.rulesAfter,
  };
}

async function guard(repository: Repository, range: Range, unlisted: Unlisted, onDisk: boolean): Promise<Guarded> {
  const [base, baseTime, own] = await Promise.all([
    listTree(repository.git, range.base),
    timeOf(repository, range.base),
    loadChanges(repository, range.changes, onDisk),
  ]);
  const rulesAfter = rulesWrittenBy(repository, own);
  const rules = await loadRules(repository, base, new Map(rulesAfter), baseTime);
  const { policy } = rules;
  const [byRule, inner, dirty, ignored] = await Promise.all([
    rules.withheld(own.map(({ path }) => path)),
    changesInSubmodules(repository, policy, own),
    onDisk ? dirtySubmodules(repository, base, own) : [],
    newlyIgnored({ repository, policy, base, baseTime }, own, unlisted.ignored),
  ]);

  const all = [...own, ...inner.changes];
  const withheld = new Map([...byRule, ...inner.withheld]);
  const [copies, untracked] = await Promise.all([
    findCopies({ repository, commit: range.base, base, policy, withheld, vanished: unlisted.vanished }, all),
    onDisk ? untrackedAmong(repository, own, byRule) : new Set<string>(),
  ]);

  const submodules = submodulesLeftOut(own, [...inner.hidden, ...unexcusedAmong(withheld), ...unexcusedAmong(copies)]);
  const isKept = ({ path }: { path: string }): boolean => !submodules.some((each) => isAtOrIn(path, each.path));
  const others = [...submodules, ...dirty.filter(isKept), ...ignored];
  return { repository, onDisk, rules, rulesAfter, changes: all.filter(isKept), withheld, copies, untracked, others };
}

const unexcusedAmong = (rules: Map<string, Withheld>): HiddenFile[] =>
  [...rules].flatMap(([path, rule]) => (rule.excused ? [] : { path, ...rule }));

// One git command mends either of these, so neither needs a person.
const STAGED_ONLY = { reason: phrase('staged_only'), excused: false };
const UNMERGED = phrase('unmerged');

/** A date in the future would make every rule look old. */
async function timeOf({ git }: Repository, commit: string | null): Promise<number> {
  const time = (commit && (await findCommit(git, commit))?.time) || 0;
  return time <= Date.now() ? time : 0;
}

async function loadChanges(repository: Repository, changes: Change[], onDisk: boolean): Promise<LoadedChange[]> {
  const loaded = await loadSides(repository, changes, onDisk);
  if (!onDisk) return loaded;
  const unchanged = await Promise.all(loaded.map((change) => isUnchangedLfsFile(repository, change)));
  return loaded.filter((_, index) => !unchanged[index]);
}

async function untrackedAmong(
  { git, pathspec }: Repository,
  changes: LoadedChange[],
  withheld: Map<string, Withheld>,
): Promise<Set<string>> {
  const added = changes
    .filter(({ path, before, after }) => !before && (withheld.has(path) || isDataFile(path, after?.text)))
    .map(({ path }) => path);
  const tracked = new Set(added.length > 0 ? fields(await git(['ls-files', '-z', ...pathspec])) : []);
  return new Set(added.filter((path) => !tracked.has(path)));
}

async function fatesOf({ repository, onDisk, rules, changes, withheld, copies, untracked }: Guarded): Promise<Fate[]> {
  const fates: Fate[] = [];
  const allowed: LoadedChange[] = [];
  for (const change of changes) {
    const { path } = change;
    const [rule, copy] = [withheld.get(path), copies.get(path)];
    if (rule)
      fates.push(fateOfWithheld(change, { rule, byUser: rules.byUser(path), isUntracked: untracked.has(path) }));
    else if (copy) fates.push(leftOut(change, copy.reason, false));
    else allowed.push(change);
  }
  const paired = joinRenames(allowed);
  checkPairedCount(paired.length + fates.length);

  const notebooks = onDisk ? paired.map(({ path }) => path).filter(isNotebook) : [];
  const filtered = await attributeOf(repository, 'filter', notebooks);
  for (const change of paired) {
    const terms = { isGenerated: rules.isGenerated, withOutputs: !filtered.has(change.path) };
    if (change.conflict && !onDisk) fates.push(leftOut(change, UNMERGED, false));
    else if (!change.before && untracked.has(change.path)) fates.push(leftOut(change, phrase('untracked_data'), true));
    else fates.push(await fateOfAllowed(change, terms));
  }
  return fates;
}

/** Raises a finding for each secret that is added, and for each file that is neither shown nor excused. */
async function withFindings(
  items: HiddenFile[],
  listed: Change[],
  { repository, onDisk, rules, changes, withheld, untracked }: Guarded,
): Promise<Pick<Collected, 'hidden' | 'findings'>> {
  // What the user has chosen to withhold is not looked into.
  const searched = changes.filter(({ path }) => !withheld.has(path) || (sensitiveKind(path) && !rules.byUser(path)));
  const findings = secretFindings(searched, untracked);
  const edits = new Map([...listed, ...changes].map((change) => [change.path, change]));
  const hidden: HiddenFile[] = [];
  for (const item of items) {
    const needsPerson = !item.excused && item.reason !== UNMERGED;
    const raised = needsPerson && (await unseenFinding(repository, item, edits.get(item.path), onDisk));
    if (raised) findings.push(raised);
    hidden.push(raised ? { ...item, key: raised.finding.key } : item);
  }
  return { hidden, findings };
}

function withSubmodules(files: ShownFile[], own: Change[]): ShownFile[] {
  const folders = own.filter(({ after }) => after?.mode === SUBMODULE).map(({ path }) => path);
  const paths = new Set(own.map(({ path }) => path));
  return files.map((file) =>
    paths.has(file.path) ? file : { ...file, submodule: folders.find((folder) => isAtOrIn(file.path, folder)) },
  );
}
