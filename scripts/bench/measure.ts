import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunOptions, Sandbox } from '../../test/support/sandbox.ts';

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

/** Code that was reviewed is not sent again, so a review that is to be repeated must be forgotten. */
export async function forgetReviews(sandbox: Sandbox): Promise<void> {
  await untilWorkersEnd(sandbox);
  for (const name of ['ledgers', 'topics']) rmSync(join(sandbox.state, name), { recursive: true, force: true });
}

// These read /proc, so they work on Linux.

/** Resident memory. */
export function mebibytes(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

export function cpuMilliseconds(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;
}

/** It reads /proc, since `maxRSS` is never less than that of the parent process. */
const REPORT_MEMORY = `data:text/javascript,import { readFileSync } from 'node:fs';
process.on('exit', () => console.error(/VmHWM:\\s+(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]));`;

export type Cost = { time: number; mebibytes: number };

/** One run of the CLI, which must print what is `expected`, so that a quick failure is not taken for speed. */
export async function costOf(sandbox: Sandbox, args: string[], options: RunOptions, expected: RegExp): Promise<Cost> {
  const start = performance.now();
  const env = { NODE_OPTIONS: `--import=${encodeURI(REPORT_MEMORY)}` };
  const { stdout, stderr } = await sandbox.run(args, { ...options, env });
  const time = performance.now() - start;
  const [, complaint, kibibytes] = /^([^]*?)(\d+)\n$/.exec(stderr) ?? [];
  if (!expected.test(stdout + complaint)) throw new Error(`\`${args.join(' ')}\` printed: ${stdout}${stderr}`);
  return { time, mebibytes: Number(kibibytes) / 1024 };
}

/** The median time and the highest peak of memory, as a table's cell. */
export async function cell(rounds: number, measure: () => Promise<Partial<Cost>>): Promise<string> {
  const costs = [];
  for (let round = 0; round < rounds; round++) costs.push(await measure());
  const peak = Math.max(...costs.map(({ mebibytes = 0 }) => mebibytes));
  const time = `${Math.round(median(costs.map((cost) => cost.time ?? 0)))} ms`;
  return peak > 0 ? `${time}, ${Math.round(peak)} MiB` : time;
}
