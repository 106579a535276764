import { isLive, type Job } from '../../shared/job.ts';
import { stageLabel, t } from './i18n.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'quiet' | 'busy';

export type Status = { label: string; tone: Tone; icon: string };

type Standing = Pick<Job, 'kind' | 'state' | 'stageInfo' | 'verdict' | 'incomplete'>;

/** Only an approval, or a whole answer, looks like success. */
export function statusOf({ kind, state, stageInfo, verdict, incomplete }: Standing): Status {
  if (state === 'awaiting_approval') return { label: t('state_awaiting_approval'), tone: 'warn', icon: 'pause' };
  if (isLive(state))
    return {
      label: stageLabel(stageInfo ?? { code: 'starting' }),
      tone: 'busy',
      icon: state === 'running' ? 'spinner' : 'clock',
    };
  if (state === 'cancelled') return { label: t('state_cancelled'), tone: 'quiet', icon: 'minus' };
  if (state === 'failed') return { label: t('state_failed'), tone: 'bad', icon: 'cross' };
  if (state !== 'completed') return { label: t(`state_${state}`), tone: 'warn', icon: 'alert' };
  if (incomplete) return { label: t('cutOff'), tone: 'warn', icon: 'alert' };
  if (kind !== 'review') return { label: t('state_completed'), tone: 'good', icon: 'check' };
  const label = t(`verdict_${verdict ?? 'incomplete'}`);
  return verdict === 'approved' ? { label, tone: 'good', icon: 'check' } : { label, tone: 'warn', icon: 'flag' };
}
