import type { Finding, ReviewerName } from './job.ts';

/** Those that both reviewers found come first, and then the gravest. */
export const inReadingOrder = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => b.by.length - a.by.length || a.severity.localeCompare(b.severity));

export const placeOf = ({ file, line }: Finding): string =>
  file === '' ? 'no file' : line === null ? file : `${file}:${line}`;

/** What a reader must know before trusting a finding's place. */
export function placeCaveat({ verified, removed, quote }: Finding): string | undefined {
  if (!verified) return quote ? 'unverified: the quote is not in the code' : 'unverified: it quotes no code';
  return removed && 'removed code: the line counts in the old file';
}

export const REVIEWER_NAMES: Record<ReviewerName, string> = { chatgpt: 'ChatGPT', codex: 'Codex' };

export const finderOf = ({ by }: Finding): string => `by ${by.map((name) => REVIEWER_NAMES[name]).join(' and ')}`;
