import { isLive, type Job, type Verdict } from '../../shared/job.ts';
import type { JobSummary } from '../../shared/popup-messages.ts';
import { stageLabel, t } from './i18n.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'quiet' | 'busy';

export type JobStatus = { label: string; tone: Tone; icon: string };

type StatusFacts = Pick<Job, 'kind' | 'state' | 'stageInfo' | 'verdict' | 'incomplete'> &
  Pick<JobSummary, 'errorCode'> & { stale?: boolean | null };

/** Only an approval that still holds, or a whole answer, looks like success. */
export function statusOf({ kind, state, stageInfo, verdict, incomplete, errorCode, stale }: StatusFacts): JobStatus {
  if (state === 'awaiting_approval') return { label: t('state_awaiting_approval'), tone: 'warn', icon: 'pause' };
  if (isLive(state))
    return {
      label: stageLabel(stageInfo ?? { code: 'starting' }),
      tone: 'busy',
      icon: state === 'running' ? 'spinner' : 'clock',
    };
  if (state === 'cancelled')
    return { label: t(errorCode === 'rejected' ? 'rejected' : 'state_cancelled'), tone: 'quiet', icon: 'minus' };
  if (errorCode === 'send_by_hand') return { label: t('waitsForHand'), tone: 'warn', icon: 'pause' };
  if (state === 'failed') return { label: t('state_failed'), tone: 'bad', icon: 'cross' };
  if (state !== 'completed') return { label: t(`state_${state}`), tone: 'warn', icon: 'alert' };
  if (incomplete) return { label: t('cutOff'), tone: 'warn', icon: 'alert' };
  if (kind !== 'review') return { label: t('state_completed'), tone: 'good', icon: 'check' };
  return verdictStatus(verdict ?? 'incomplete', stale);
}

/** Without `stale`, nobody has compared the files with those that were reviewed. */
export function verdictStatus(verdict: Verdict, stale?: boolean | null): JobStatus {
  const label = t(`verdict_${verdict}`);
  if (verdict !== 'approved') return { label, tone: 'warn', icon: 'flag' };
  if (stale) return { label: t('staleApproval'), tone: 'warn', icon: 'alert' };
  return stale === false
    ? { label, tone: 'good', icon: 'check' }
    : { label: t('pastApproval'), tone: 'quiet', icon: 'clock' };
}
