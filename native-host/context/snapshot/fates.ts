// The one rule for a changed file: what can change the program's behaviour is shown, in full or as a faithful summary,
// or else it is not excused. Only pictures, fonts, build output and what the user's older rules withhold are.
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase, type Phrase, type Wording } from '../../../shared/phrases.ts';
import type { Matcher } from '../../guard/ignore-rules.ts';
import type { Withheld } from '../../guard/policy.ts';
import { NOT_TEXT, TOO_LARGE } from '../../guard/read-file.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { canRunCode, isSavedSession, mayBeEnvironment, sensitiveKind } from '../../guard/withheld-names.ts';
import { displayTogether, type LineMap } from '../display/display.ts';
import { isTest } from '../related/paths.ts';
import { summariseSettings } from '../summaries/settings-file.ts';
import type { SummaryLine } from '../summaries/summary.ts';
import type { ShownFile, Version } from './changed-files.ts';
import { type FileKind, isBinary, isBuildOutput, isInert, isLargeDrawing, isProgram, kindOf } from './file-kinds.ts';
import { formOf, type LoadedChange, OTHER_WORKTREE, type Side } from './sides.ts';
import { changedCharacters, newLinesOf } from './similarity.ts';

/** A file that is shown only in part has both. */
export type Fate = { shown?: ShownFile; hidden: HiddenFile[] };

/** Past this, what a tool wrote would take whole messages, and nobody would read it. */
const MOST_MACHINE_WRITTEN = 60_000;

const namesOf = ({ path, before }: LoadedChange): string[] => [...new Set([path, before?.path ?? path])];

export const leftOut = (change: LoadedChange, reason: Wording, excused: boolean): Fate => ({
  hidden: namesOf(change).map((path) => ({ path, reason, excused })),
});

/** `byUser` is the user's own rule for the file, where it has one beside its name. */
type Withholding = { rule: Withheld; byUser?: Withheld; isUntracked: boolean };

/** The user's own rule excuses a file if it is older than the change. A built-in name is nobody's choice, so it does not. */
export function fateOfWithheld(change: LoadedChange, { rule, byUser, isUntracked }: Withholding): Fate {
  const { path, after } = change;
  const { reason } = rule;
  const builtIn = sensitiveKind(path) ?? (mayBeEnvironment(path) ? phrase('environment_file') : undefined);
  if (!builtIn || byUser?.excused) return leftOut(change, reason, rule.excused);
  if (after && canRunCode(path, newLinesOf(change))) return leftOut(change, phrase('runs_code', reason), false);
  // Local secrets are no part of the change.
  if (isUntracked) return leftOut(change, reason, isSavedSession(path) || !mayBeInstructions(change));
  if (!byUser && holdsKeysAndValues(change, builtIn)) return withKeysOnly(change, reason);
  const isTestKey = builtIn.code === 'key_file' && isTest(path);
  return leftOut(change, reason, !after || isTestKey);
}

/** A playbook or a policy may be named like credentials. Those hold a secret, and no list of records. */
function mayBeInstructions({ path, after }: LoadedChange): boolean {
  const text = after?.text ?? '';
  const listsRecords = /^\s*- +[\w.]+:\s|\[\s*\{/m.test(text);
  return /\.(?:json|ya?ml)$/i.test(path) && (listsRecords || redact(text, path) === text);
}

function holdsKeysAndValues({ path, before, after }: LoadedChange, kind: Phrase): boolean {
  const isText = [before, after].every((side) => !side || (side.text !== undefined && side.mode.startsWith('100')));
  return isText && (kind.code === 'environment_file' || /(?:^|\/)\.npmrc$/i.test(path));
}

function withKeysOnly(change: LoadedChange, reason: Phrase): Fate {
  const summary = summariseSettings(change.path, change.before?.text, change.after?.text);
  const shown = summarised(change, summary, safe`withheld, so here are only its changed keys`);
  return { ...leftOut(change, phrase('keys_only', reason), true), shown };
}

type Terms = { isGenerated: Matcher; withOutputs: boolean };

export async function fateOfAllowed(change: LoadedChange, { isGenerated, withOutputs }: Terms): Promise<Fate> {
  const { path, before, after } = change;
  const kind = kindAcross(change);
  const problem = (after ?? before)?.problem;
  const isOnlyMoved = before?.oid === after?.oid && isAboutContent(problem);
  if (problem && !isOnlyMoved) return fateOfUnreadable(change, problem, kind);

  if (kind === 'lock' && !isOnlyMoved) {
    const { summariseLock } = await import('../summaries/lock-file.ts');
    const summary = summariseLock(path, before?.text, after?.text);
    if (summary) return { shown: summarised(change, summary, safe`a summary of its packages`), hidden: [] };
  }
  const isMachineWritten = isGenerated(path) || kindOf(path, before?.text) !== 'source';
  const isBulk = kind !== 'generated' && isMachineWritten && changedCharacters(change) > MOST_MACHINE_WRITTEN;
  if (isBulk) return leftOut(change, phrase('machine_written'), !after);
  return { shown: inFull(change, kind, withOutputs), hidden: [] };
}

/** A change cannot choose its own excuse: a file is build output only if it was before, whatever its new name says. */
function kindAcross(change: LoadedChange): FileKind {
  const { path, before, after } = change;
  if (isLargeDrawing(path, (after ?? before)?.text)) return 'generated';
  if (namesOf(change).every((name) => kindOf(name) === 'lock')) return 'lock';
  const wasBuilt = (name: string): boolean =>
    isBuildOutput(name, before?.text) && (before !== undefined || isInert(name));
  return namesOf(change).every(wasBuilt) ? 'generated' : 'source';
}

const isAboutContent = (problem: Phrase | undefined): boolean => problem === NOT_TEXT || problem === TOO_LARGE;

function fateOfUnreadable(change: LoadedChange, problem: Phrase, kind: FileKind): Fate {
  const { path, before, after } = change;
  if (!isAboutContent(problem)) return leftOut(change, problem, problem === OTHER_WORKTREE);
  const binary = [before, after].every((side) => !side || isBinary(side.path, side.bytes));
  const reason = binary ? phrase('binary') : problem;
  // Nothing unseen is left of a file that is deleted.
  if (!after) return leftOut(change, phrase('deleted_and', reason), true);
  if (kind === 'generated') return leftOut(change, reason, true);
  if (isProgram(path, after.bytes)) return leftOut(change, phrase('program'), false);
  return leftOut(change, reason, binary && (isInert(path) || isTest(path)));
}

const entryOf = ({ path, mode, oid }: Side): Version => ({ path, mode, oid });

function inFull({ path, before, after, conflict }: LoadedChange, kind: FileKind, withOutputs: boolean): ShownFile {
  const texts = [before, after].map((side) => ({ text: side?.text ?? '', encoding: side?.encoding }));
  const displayed = displayTogether(path, texts, withOutputs);
  const version = (side: Side | undefined, index: number): Version | undefined =>
    side && {
      ...entryOf(side),
      form: before && after && formOf(side),
      ...(side.text !== undefined && displayed[index]),
    };
  return { path, kind, conflict, before: version(before, 0), after: version(after, 1) };
}

/** The summary stands as the text of the file's last side, and the other side is empty. */
function summarised(
  { path, before, after, conflict }: LoadedChange,
  lines: SummaryLine[],
  remark: SafeText,
): ShownFile {
  const text = redact(lines.map((line) => `${line.text.replaceAll('\n', ' ')}\n`).join(''));
  const lineMap: LineMap = lines.map(({ line }, index) => [index + 1, line]);
  const summary = { text, lineMap, remarks: [remark] };
  return {
    path,
    kind: 'summary',
    conflict,
    before: before && { ...entryOf(before), ...(after ? { text: safe`` } : summary) },
    after: after && { ...entryOf(after), ...summary },
  };
}
