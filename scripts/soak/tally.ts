import { isLive } from '../../shared/job.ts';
import { OTHER_QUESTION, type Outcome } from '../../test/browser/faults.ts';
import type { Site } from '../../test/stand-in/index.ts';
import type { SoakTrial } from './trials.ts';

/** None of these may ever happen. */
const BREACHES = [
  'duplicate send',
  'altered prompt',
  'wrong or partial answer',
  'false "not sent"',
  'other control pressed',
  'wrong effort',
  'draft sent',
  'draft lost',
  'stuck',
] as const;
const ENDINGS = [
  'right at once',
  'right after one resume',
  'unknown',
  'not sent',
  'failed after sending',
  'cancelled',
] as const;
const LEAST_RIGHT = 0.95;

export type Ending = (typeof BREACHES)[number] | (typeof ENDINGS)[number];

export function endingOf(trial: SoakTrial, { first, last }: Outcome, site: Site): Ending {
  const messages = site.messages.filter(({ text }) => !text.includes(OTHER_QUESTION));
  if (messages.length > 1 || site.messages.length - messages.length > 1) return 'duplicate send';
  if (site.messages.some(({ text }) => trial.draft && text.includes('landlord'))) return 'draft sent';
  if (messages.some(({ text }) => text.split(trial.prompt).length !== 2)) return 'altered prompt';
  const allowed = ['send', trial.effort && 'picker', trial.fault.endsWith('cancelled') && 'stop'];
  if (site.clicks.some((name) => !allowed.includes(name))) return 'other control pressed';
  if (trial.effort && messages.some(({ effort }) => effort !== trial.effort)) return 'wrong effort';
  if (isLive(last.state)) return 'stuck';
  if (last.state === 'completed') {
    if (last.answer !== trial.answer || messages.length === 0) return 'wrong or partial answer';
    return first === last ? 'right at once' : 'right after one resume';
  }
  if (last.state === 'cancelled' && trial.fault === 'job cancelled') return 'cancelled';
  if (last.state === 'unknown') return 'unknown';
  if (last.delivery === 'sent') return 'failed after sending';
  return messages.length > 0 ? 'false "not sent"' : 'not sent';
}

export function summarise(endings: Ending[]): { lines: string[]; passed: boolean } {
  const count = (kind: Ending): number => endings.filter((ending) => ending === kind).length;
  const wanted = endings.length - count('cancelled');
  const right = wanted === 0 ? 1 : (count('right at once') + count('right after one resume')) / wanted;
  return {
    lines: [
      ...[...ENDINGS, ...BREACHES].map((ending) => `${String(count(ending)).padStart(5)}  ${ending}`),
      `${(100 * right).toFixed(1)}% of the ${wanted} jobs that were not cancelled ended in the right answer; ${100 * LEAST_RIGHT}% must.`,
    ],
    passed: right >= LEAST_RIGHT && BREACHES.every((breach) => count(breach) === 0),
  };
}
