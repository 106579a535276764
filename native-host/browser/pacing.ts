// The tabs of one profile share a rate limit, a saved draft and the account's choice of model, so only one job at a
// time may type, pick or send.
import { setTimeout as sleep } from 'node:timers/promises';
import { exclusively } from '../jobs/tickets.ts';
import { statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';

type Times = {
  sentAt?: number;
  /** When a job last changed the model or put a draft back. A tab that loaded before then does not know of it. */
  changedAt?: number;
  /** When a job last began to work the picker. What the picker shows after that may be that job's doing. */
  pickedAt?: number;
};

export type Pacing = {
  times: Times;
  record(event: keyof Times): void;
  awaitGap(seconds: number, onWait: () => void): Promise<void>;
};

const pathOf = (profile: string): string => statePath('chatgpt', `${profile}-pacing.json`);

export const pacingTimes = (profile: string): Times => peekStored<Times>(pathOf(profile)) ?? {};

export function withSendLock<T>(
  profile: string,
  signal: AbortSignal,
  work: (pacing: Pacing) => Promise<T>,
): Promise<T> {
  const start = (): Promise<T> => {
    const times = pacingTimes(profile);
    return work({
      times,
      record: (event) => writeStored(pathOf(profile), Object.assign(times, { [event]: Date.now() })),
      async awaitGap(seconds, onWait) {
        // The clock may have been set back since.
        const wait = seconds * 1000 - Math.max(0, Date.now() - (times.sentAt ?? 0));
        if (wait <= 0) return;
        onWait();
        await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
      },
    });
  };
  return exclusively(['chatgpt-send', profile], start, signal);
}
