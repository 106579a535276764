import { Failure } from '../../../shared/errors/index.ts';
import type { Settings } from '../../system/settings.ts';
import { startTimer, type Timer } from '../../system/timer.ts';

/** Codex retries an unreachable endpoint without end, so the limits are ours. */
type Deadline = {
  signal: AbortSignal;
  /** Starts the wait for progress anew. */
  progressed(): void;
  /** Expects no progress until there is some. */
  rest(): void;
  clear(): void;
};

export function startDeadline({ codex_timeout_minutes: total, codex_idle_minutes: idle }: Settings): Deadline {
  const expiry = new AbortController();
  const expireIn = (minutes: number, cause: string): Timer =>
    startTimer(minutes * 60_000, () => expiry.abort(new Failure('codex_timeout', cause))).unref();
  const totalTimer = expireIn(total, `Codex was stopped after ${total} minutes (codex_timeout_minutes).`);
  const idleTimer = expireIn(idle, `Codex was stopped after ${idle} minutes without progress (codex_idle_minutes).`);
  return {
    signal: expiry.signal,
    progressed: () => idleTimer.refresh(),
    rest: () => idleTimer.clear(),
    clear() {
      idleTimer.clear();
      totalTimer.clear();
    },
  };
}
