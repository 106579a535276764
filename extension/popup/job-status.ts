import { FINAL_STATES, isLive, type Job, JOB_KINDS, VERDICTS, type Verdict } from '../../shared/job.ts';
import type { JobSummary } from '../../shared/popup-messages.ts';
import { joined } from './format.ts';
import { type MessageKey, stageLabel, t } from './i18n.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'quiet' | 'busy';

export type JobStatus = { label: string; tone: Tone; icon: string };

type StatusFacts = Pick<Job, 'kind' | 'state' | 'stageInfo' | 'verdict' | 'incomplete'> &
  Pick<JobSummary, 'errorCode'> & { stale?: boolean | null };

/** Only an approval that still holds, or a whole answer, looks like success. */
export function statusOf({ kind, state, stageInfo, verdict, incomplete, errorCode, stale }: StatusFacts): JobStatus {
  if (state === 'awaiting_approval') return { label: waitingLabel(stageInfo), tone: 'warn', icon: 'pause' };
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

/** Several messages may wait to be sent by hand at once, so only an approval names its message. */
function waitingLabel(stage: Job['stageInfo']): string {
  if (stage?.code === 'awaiting_paste') return t('stage_awaiting_paste');
  return joined(t('state_awaiting_approval'), ...(stage?.about ?? []).map(stageLabel));
}

/** The words that a list shows for each code, so that a search finds what the person reads. */
export function statusLabels(): Record<string, string> {
  const keys: [code: string, key: MessageKey][] = [
    ...JOB_KINDS.map((kind): [string, MessageKey] => [kind, `kind_${kind}`]),
    ...FINAL_STATES.map((state): [string, MessageKey] => [state, `state_${state}`]),
    ...VERDICTS.map((verdict): [string, MessageKey] => [verdict, `verdict_${verdict}`]),
    ['awaiting_approval', 'state_awaiting_approval'],
    ['running', 'running'],
    ['rejected', 'rejected'],
    ['cut_off', 'cutOff'],
  ];
  return Object.fromEntries(keys.map(([code, key]) => [code, t(key)]));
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
