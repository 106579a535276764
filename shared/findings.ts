import type { Finding, Job, Reviewer, ReviewerName } from './job.ts';

/** Those that several reviewers found come first, and then the gravest. */
export const inReadingOrder = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => b.by.length - a.by.length || a.severity.localeCompare(b.severity));

export const placeOf = ({ file, line }: Finding): string =>
  file === '' ? 'no file' : line === null ? file : `${file}:${line}`;

/** What a reader must know before trusting a finding's place. */
export function placeCaveat({ verified, removed, quote }: Finding): string | undefined {
  if (!verified) return quote ? 'unverified: the quote is not in the code' : 'unverified: it quotes no code';
  return removed && 'removed code: the line counts in the old file';
}

const LABELS = new Map([
  ['chatgpt', 'ChatGPT'],
  ['codex', 'Codex'],
]);

export const reviewerLabel = (name: ReviewerName): string => LABELS.get(name) ?? name;

export const isProvider = (name: ReviewerName): boolean => !LABELS.has(name);

/** Who found what is worth saying once anyone but ChatGPT has taken part. */
export function namesFinders({ findings, chats = [] }: Pick<Job, 'findings' | 'chats'>): boolean {
  const names = [...findings.flatMap(({ by, own }) => (own ? [] : by)), ...chats.map(({ reviewer }) => reviewer)];
  return names.some((name) => name !== 'chatgpt');
}

export const findersOf = ({ by }: Finding): string[] => by.map(reviewerLabel);

export const finderOf = (finding: Finding): string => `by ${findersOf(finding).join(' and ')}`;

export const isSerious = ({ severity }: Pick<Finding, 'severity'>): boolean => severity <= 'P1';

/** dualbrain's own finding that a file cannot be shown. It makes a review incomplete, and requests no change. */
export const isAboutUnseen = ({ own }: Finding): boolean => own?.title.code === 'cannot_show';

/** Reads the value of `--reviewer`. */
export function reviewersNamed(option: string): ReviewerName[] {
  const names = option.split(',').map((name) => name.trim());
  return [...new Set(names.flatMap((name) => (name === 'both' ? ['chatgpt', 'codex'] : name)))];
}

export function reviewerOption(reviewers: Reviewer[]): string {
  const names = reviewers.map(({ name }) => name).join(',');
  return names === 'chatgpt,codex' ? 'both' : names;
}
