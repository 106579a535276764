// When two findings are the same one, and what has happened to the code at a finding.
import type { Finding, Severity } from '../../shared/job.ts';
import { redact } from '../guard/redact.ts';
import { digest } from '../system/digest.ts';
import { ABSENT, type ReviewedCode } from './locate.ts';
import type { OpenFinding } from './topic.ts';

/** The lines on each side of a finding that count as its code. */
const AROUND = 5;
/** Findings this many lines apart or fewer are in the same place, as patches move code about. */
const SAME_PLACE = 10;

/** A finding, or a reviewer's claim whose place has been checked. */
type Placed = Pick<Finding, 'file' | 'line' | 'quote' | 'title' | 'detail' | 'verified'> & { severity?: Severity };

export const isSerious = ({ severity }: Pick<Finding, 'severity'>): boolean => severity <= 'P1';
export const graver = (a: Severity, b: Severity): Severity => (a < b ? a : b);

const sameText = (a: string, b: string): boolean =>
  a.trim() !== '' && a.trim().toLowerCase() === b.trim().toLowerCase();

export function isNear(
  a: Pick<Finding, 'file' | 'line'>,
  b: Pick<Finding, 'file' | 'line'>,
  lines = SAME_PLACE,
): boolean {
  return a.file === b.file && a.line !== null && b.line !== null && Math.abs(a.line - b.line) <= lines;
}

/** Words by their stems, and Chinese and Japanese by their characters. */
const termsOf = (text: string): Set<string> =>
  new Set(
    text
      .toLowerCase()
      .match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[\p{L}\p{N}]{3,}|\d+/gu)
      ?.filter((word) => !FILLER.test(word))
      .map((word) => word.slice(0, 5)),
  );

const FILLER = /^(?:the|and|for|not|are|can|with|when|that|this|from|into|has|its)$/;

/** Most of the words of the shorter text stand in the other. */
export function isAlike(a: string, b: string): boolean {
  const [first, second] = [termsOf(a), termsOf(b)];
  const shared = [...first].filter((term) => second.has(term)).length;
  return sameText(a, b) || (shared >= 2 && shared > Math.min(first.size, second.size) / 2);
}

/** One reviewer gave it twice, as when it restates its reply. */
export function isRepeat(a: Placed, b: Placed): boolean {
  return a.file === b.file && sameText(a.title, b.title) && (a.line === b.line || (a.quote === b.quote && !a.verified));
}

/** Two reviewers word one defect differently, so the same line and a like severity are enough. Else their titles must agree. */
export function isSameDefect(a: Omit<Finding, 'id'>, b: Omit<Finding, 'id'>): boolean {
  const apart = Math.abs(Number(a.severity[1]) - Number(b.severity[1]));
  if (a.verified && b.verified && isNear(a, b, 0) && apart <= 1) return true;
  return a.file === b.file && (isNear(a, b) || a.line === null || b.line === null) && isAlike(a.title, b.title);
}

/**
 * Whether a claim that bears an open finding's id is about that finding. A reviewer may number new findings from F1
 * again. `open` is at its present place.
 */
export function bearsOutId(claim: Placed, open: Placed): boolean {
  if (isAlike(claim.title, open.title)) return true;
  if (claim.file !== '' && claim.file !== open.file) return claim.title === '';
  const isAtIt =
    !open.verified ||
    claim.line === null ||
    isNear({ ...claim, file: open.file }, open, claim.verified ? 0 : SAME_PLACE);
  return (
    claim.title === '' ||
    (isAtIt && ((claim.severity ?? open.severity) === open.severity || sameText(claim.quote, open.quote)))
  );
}

/** A reviewer that forgets the id has not fixed one finding and found its twin. */
export const hasSameTitle = (a: Placed, b: Placed): boolean => a.file === b.file && sameText(a.title, b.title);

/** Whether a finding is one that a person has dismissed. Another defect on the same line is not, and nor is a graver one. */
export function isRaisedAgain(finding: Omit<Finding, 'id'>, dismissed: OpenFinding, code: ReviewedCode): boolean {
  const then = dismissed.finding;
  if (finding.file !== then.file || finding.severity < then.severity) return false;
  const stands = dismissed.surroundings === undefined ? !hasFileChanged(dismissed, code) : !isEdited(dismissed, code);
  const isAtIt = then.verified ? dismissed.surroundings === undefined || isWithin(finding, dismissed, code) : true;
  const isWordedAlike =
    isAlike(finding.title, then.title) || (sameText(finding.quote, then.quote) && isAlike(finding.detail, then.detail));
  return stands && isAtIt && isWordedAlike;
}

function isWithin({ file, line }: Placed, { surroundings = '' }: OpenFinding, code: ReviewedCode): boolean {
  const text = textOf(file, code);
  const first = text.slice(0, text.indexOf(surroundings) + 1).split('\n').length - 1;
  return line === null || (first <= line && line <= first + surroundings.split('\n').length - 3);
}

const textOf = (file: string, code: ReviewedCode): string => `\n${code.files.get(file)?.after ?? ''}\n`;

/** The whole lines at a finding, short of those that are as near to another: fixing that one is no attempt at this one. */
export function surroundingsOf(finding: Finding, all: Finding[], code: ReviewedCode): string | undefined {
  const { file, line } = finding;
  if (line === null || !finding.verified || finding.removed) return undefined;
  const others = all.flatMap((other) => (other.file === file && other.line !== line ? (other.line ?? []) : []));
  const isOwn = (number: number): boolean =>
    Math.abs(number - line) <= AROUND && others.every((other) => Math.abs(number - other) > Math.abs(number - line));
  const lines = code.files.get(file)?.after?.split('\n') ?? [];
  return `\n${lines.filter((_, index) => isOwn(index + 1)).join('\n')}\n`;
}

function isEdited({ finding, surroundings }: OpenFinding, code: ReviewedCode): boolean {
  return surroundings !== undefined && !textOf(finding.file, code).includes(surroundings);
}

/** What a finding keeps of its file, to tell later whether that has changed. */
export function fileState(path: string, code: ReviewedCode): Pick<OpenFinding, 'version' | 'text'> {
  const { version, after } = code.files.get(path) ?? {};
  return { version, text: after === undefined ? undefined : digest(after) };
}

/** Its text must differ: a new mode, a BOM or other line ends fix no code. */
export function hasFileChanged(known: OpenFinding, code: ReviewedCode): boolean {
  // Format 1 kept no version of a file outside the change.
  if (known.version === undefined) return isEdited(known, code);
  const { version, text } = fileState(known.finding.file, code);
  return known.version !== version && (text === undefined || known.text !== text);
}

/** A finding follows its file to a new name, so that a move counts neither as a fix nor as an attempt at one. */
export function afterRenames<Known extends OpenFinding>(known: Known, code: ReviewedCode): Known {
  const { finding, text, surroundings } = known;
  const isGone = code.files.get(finding.file)?.version === ABSENT;
  const added = isGone ? code.changed.filter(({ status }) => status === 'added' || status === 'renamed') : [];
  const moved =
    code.changed.find(({ oldPath }) => oldPath === finding.file) ??
    added.find(({ path }) => text !== undefined && fileState(path, code).text === text) ??
    added.find(({ path }) => surroundings !== undefined && textOf(path, code).includes(surroundings));
  return moved ? { ...known, finding: { ...finding, file: redact(moved.path) } } : known;
}

/** Whether the author has tried to fix this very finding. One with no lines of its own goes by its file, if it is alone there. */
export function isAttempted(known: OpenFinding, all: OpenFinding[], code: ReviewedCode): boolean {
  if (!hasFileChanged(known, code)) return false;
  if (known.surroundings !== undefined) return isEdited(known, code);
  return all.every((other) => other === known || other.finding.file !== known.finding.file);
}

/** A reply that names findings by their ids answers those. One that names none answers all. */
export function answeredBy(reply: string | undefined, ids: string[]): Set<string> {
  const known = ids.map((id) => id.toLowerCase());
  const tokens = reply?.toLowerCase().match(/\w(?:[\w.-]*\w)?/g) ?? [];
  // An id may hold a dot or a dash, which may also join it to the next word.
  const words = tokens.flatMap((token) => (known.includes(token) ? token : token.split(/[.-]/)));
  const named = ids.filter((id) => words.includes(id.toLowerCase()));
  const namesAny = named.length > 0 || /\bF\d+\b/.test(reply ?? '');
  return new Set(reply === undefined || namesAny ? named : ids);
}

/** The reviewer's own id is kept where it is plain and free, since that is the one it will use again. */
export function idSource(usedIds: string[]): (wanted?: string) => string {
  const used = new Set(usedIds.map((id) => id.toLowerCase()));
  let count = 0;
  return (wanted) => {
    let id = wanted && /^\w[\w.-]{0,31}$/.test(wanted) ? wanted : `F${++count}`;
    while (used.has(id.toLowerCase())) id = `F${++count}`;
    used.add(id.toLowerCase());
    return id;
  };
}
