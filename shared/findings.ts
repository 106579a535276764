import type { Finding, Reviewer, ReviewerName } from './job.ts';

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

export const findersOf = ({ by }: Finding): string[] =>
  by.map((name) => (name === 'dualbrain' ? name : REVIEWER_NAMES[name]));

export const finderOf = (finding: Finding): string => `by ${findersOf(finding).join(' and ')}`;

export const isSerious = ({ severity }: Pick<Finding, 'severity'>): boolean => severity <= 'P1';

/** dualbrain's own finding that a file cannot be shown. It makes a review incomplete, and requests no change. */
export const isAboutUnseen = ({ own }: Finding): boolean => own?.title.code === 'cannot_show';

/** Reads the value of `--reviewer`. */
export const reviewersNamed = (option: string): ReviewerName[] =>
  option === 'both' ? ['chatgpt', 'codex'] : (option.split(',') as ReviewerName[]);

export function reviewerOption(reviewers: Reviewer[]): string {
  const names = reviewers.map(({ name }) => name).join(',');
  return names === 'chatgpt,codex' ? 'both' : names;
}
