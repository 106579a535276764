// When two findings are the same one.
import type { Finding, Severity } from '../../../shared/job.ts';

/** Findings this many lines apart or fewer are in the same place, as patches move code about. */
const SAME_PLACE = 10;

/** A finding, or a reviewer's claim whose place has been checked. */
export type Placed = Pick<Finding, 'file' | 'line' | 'quote' | 'title' | 'detail' | 'verified'> & {
  severity?: Severity;
};

export const graver = (a: Severity, b: Severity): Severity => (a < b ? a : b);

export const sameText = (a: string, b: string): boolean =>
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
