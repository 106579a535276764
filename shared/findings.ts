import type { Finding } from './job.ts';

export const bySeverity = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => a.severity.localeCompare(b.severity));

export const placeOf = ({ file, line }: Finding): string => (line === null ? file : `${file}:${line}`);

/** What a reader must know before trusting a finding's place. */
export function placeCaveat({ verified, removed }: Finding): string | undefined {
  if (!verified) return 'unverified: the quote is not in the code';
  return removed && 'removed code: the line counts in the old file';
}
