// What has happened to the code at a finding.
import type { Finding } from '../../../shared/job.ts';
import { redact } from '../../guard/redact.ts';
import { digest } from '../../system/digest.ts';
import { ABSENT, type ReviewedCode } from './locate.ts';
import type { Reported } from '../ledger/facts.ts';
import { isAlike, type Placed, sameText } from './likeness.ts';

/** The lines on each side of a finding that count as its code. */
const AROUND = 5;

/** Whether a finding is one that a person has dismissed. Another defect on the same line is not, and nor is a graver one. */
export function isRaisedAgain(finding: Omit<Finding, 'id'>, dismissed: Reported, code: ReviewedCode): boolean {
  const then = dismissed.finding;
  if (finding.file !== then.file || finding.severity < then.severity) return false;
  const stands = dismissed.surroundings === undefined ? !hasFileChanged(dismissed, code) : !isEdited(dismissed, code);
  const isAtIt = then.verified ? dismissed.surroundings === undefined || isWithin(finding, dismissed, code) : true;
  const isWordedAlike =
    isAlike(finding.title, then.title) || (sameText(finding.quote, then.quote) && isAlike(finding.detail, then.detail));
  return stands && isAtIt && isWordedAlike;
}

function isWithin({ file, line }: Placed, { surroundings = '' }: Reported, code: ReviewedCode): boolean {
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

/** The line that a finding points at, if its quote was found. */
export function lineAt({ file, line, verified, removed }: Finding, code: ReviewedCode): string | undefined {
  const text = code.files.get(file)?.[removed ? 'before' : 'after'];
  return verified && line !== null ? text?.split('\n')[line - 1] : undefined;
}

function isEdited({ finding, surroundings }: Reported, code: ReviewedCode): boolean {
  return surroundings !== undefined && !textOf(finding.file, code).includes(surroundings);
}

/** What a finding keeps of its file, to tell later whether that has changed. */
export function fileState(path: string, code: ReviewedCode): Pick<Reported, 'version' | 'text'> {
  const { version, after } = code.files.get(path) ?? {};
  return { version, text: after === undefined ? undefined : digest(after) };
}

/** Its text must differ: a new mode, a BOM or other line ends fix no code. */
export function hasFileChanged(known: Reported, code: ReviewedCode): boolean {
  // Format 1 kept no version of a file outside the change.
  if (known.version === undefined) return isEdited(known, code);
  const { version, text } = fileState(known.finding.file, code);
  return known.version !== version && (text === undefined || known.text !== text);
}

/** A finding follows its file to a new name, so that a move counts neither as a fix nor as an attempt at one. */
export function afterRenames<Known extends Reported>(known: Known, code: ReviewedCode): Known {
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
export function isAttempted(known: Reported, all: Reported[], code: ReviewedCode): boolean {
  if (!hasFileChanged(known, code)) return false;
  if (known.surroundings !== undefined) return isEdited(known, code);
  return all.every((other) => other === known || other.finding.file !== known.finding.file);
}
