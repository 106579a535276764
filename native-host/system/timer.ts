// Time limits that do not count sleep. On macOS and Windows, Node's clock runs on while the lid is closed, so a plain
// `setTimeout` would fire on waking, before whatever it waits for has had a chance to answer.

/** Time is counted in steps, and a step counts as no more than this however long it took. */
const STEP_MS = 1000;

export type Timer = {
  /** The milliseconds that remain, and 0 once the timer has fired. */
  left(): number;
  /** Starts again from the full time, also after it has fired or been cleared. */
  refresh(): void;
  clear(): void;
  /** Lets the process exit while the timer runs. */
  unref(): Timer;
};

/** Like `setTimeout`, but it counts only the time in which this process could run. */
export function startTimer(ms: number, onExpiry: () => void = () => {}): Timer {
  let leftAfterStep = 0;
  let stepEnds = 0;
  let step: NodeJS.Timeout | undefined;
  let keepsAlive = true;

  function count(left: number): void {
    const length = Math.min(left, STEP_MS);
    leftAfterStep = left - length;
    stepEnds = performance.now() + length;
    clearTimeout(step);
    step = setTimeout(endStep, length);
    if (!keepsAlive) step.unref();
  }

  function endStep(): void {
    if (leftAfterStep > 0) return count(leftAfterStep);
    stepEnds = 0;
    onExpiry();
  }

  const timer: Timer = {
    left: () => leftAfterStep + Math.max(0, stepEnds - performance.now()),
    refresh: () => count(ms),
    clear: () => clearTimeout(step),
    unref() {
      keepsAlive = false;
      step?.unref();
      return timer;
    },
  };
  count(ms);
  return timer;
}

/** Like `AbortSignal.timeout`, but it does not count sleep. */
export function timeoutSignal(ms: number): AbortSignal {
  const expiry = new AbortController();
  startTimer(ms, () => expiry.abort(new DOMException('The time limit was reached.', 'TimeoutError'))).unref();
  return expiry.signal;
}
