import type { Finding } from '../../shared/job.ts';

/** What a reader must know before trusting a finding's `file:line`. */
export function placeCaveat({ verified, removed }: Finding): string | undefined {
  if (!verified) return 'unverified: the quote is not in the code';
  return removed && 'removed code: the line counts in the old file';
}
