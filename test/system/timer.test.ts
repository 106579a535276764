import { afterEach, expect, test, vi } from 'vitest';
import { startTimer, timeoutSignal } from '../../native-host/system/timer.ts';

afterEach(() => void vi.useRealTimers());

test.each([0, 300, 1000, 2500, 900_000])('a limit of %i ms ends on time, and once', (ms) => {
  vi.useFakeTimers();
  const start = performance.now();
  const ends: number[] = [];
  const timer = startTimer(ms, () => ends.push(performance.now() - start));
  expect(timer.left()).toBe(ms);
  vi.runAllTimers();
  expect([ends, timer.left()]).toEqual([[ms], 0]);
});

test('a refreshed timer starts again, and a cleared one never ends', () => {
  vi.useFakeTimers();
  const expire = vi.fn();
  const timer = startTimer(5000, expire);
  vi.advanceTimersByTime(4500);
  expect(timer.left()).toBe(500);
  timer.refresh();
  vi.advanceTimersByTime(4500);
  timer.clear();
  vi.runAllTimers();
  expect(expire).not.toHaveBeenCalled();
});

test('time in which the process cannot run does not use up a limit', async () => {
  const plain = AbortSignal.timeout(1200);
  const signal = timeoutSignal(1200);
  // As in sleep, the clock runs on and no code does.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1300);
  await new Promise((resolve) => plain.addEventListener('abort', resolve));

  expect(signal.aborted).toBe(false);
  await expect.poll(() => signal.reason?.name).toBe('TimeoutError');
});
