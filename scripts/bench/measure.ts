import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../../test/support/sandbox.ts';

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export async function milliseconds(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** Each measurement's median. They take turns, so that load on the machine weighs on all alike. */
export async function medians(rounds: number, ...measurements: (() => Promise<number>)[]): Promise<number[]> {
  const results = measurements.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) results[index]!.push(await measure());
  }
  return results.map(median);
}

/** A job that goes on in the background must not weigh on the next measurement. */
export async function untilWorkersEnd(sandbox: Sandbox): Promise<void> {
  while (sandbox.processes('worker').length > 0) await sleep(100);
}

// These read /proc, so they work on Linux.

/** Resident memory. */
export function mebibytes(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

export function cpuMilliseconds(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;
}
