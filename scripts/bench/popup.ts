// What the popup and its badge cost. It reads /proc, so it runs on Linux.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesOf } from '../../test/browser/asking.ts';
import { holdJob, recordJob } from '../../test/popup/records.ts';
import { openPopup } from '../../test/popup/support.ts';
import { startRig } from '../../test/support/browser.ts';

const OPENINGS = 9;
const IDLE_MS = 10_000;

const rig = await startRig({ debug: true });
const { sandbox } = rig;

const hostFile = (name: string): string => readFileSync(`/proc/${processesOf(rig, 'native')[0]}/${name}`, 'utf8');
const hostMemory = (): string => `${Math.round(Number(/VmRSS:\s+(\d+)/.exec(hostFile('status'))?.[1]) / 1024)} MiB`;
const hostCpuMs = (): number => Number(hostFile('schedstat').split(' ')[0]) / 1e6;

/** From the start of the popup's navigation to the paint of its largest text, which is in the list. */
async function medianPaint(): Promise<string> {
  const times: number[] = [];
  for (let opening = 0; opening < OPENINGS; opening++) {
    const popup = await openPopup(rig);
    await popup.page.waitForSelector('.job');
    const painted = `new Promise((resolve) => new PerformanceObserver((list) => {
      const entry = list.getEntries().find(({ element }) => element?.closest('.jobs'));
      if (entry) resolve(entry.startTime);
    }).observe({ type: 'largest-contentful-paint', buffered: true }))`;
    times.push(Number(await popup.page.evaluate(painted)));
    await popup.close();
  }
  return `${Math.round(times.sort((a, b) => a - b)[OPENINGS >> 1] ?? NaN)} ms`;
}

async function runJobs(count: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    const job = await holdJob(sandbox);
    for (const stage of ['Sending', 'Waiting for the answer']) await sleep(10).then(() => job.update({ stage }));
    job.finish({ answer: 'word '.repeat(2000) });
  }
}

const recordJobs = (count: number): unknown => Array.from({ length: count }, () => recordJob(sandbox));

try {
  recordJobs(50);
  console.log('Paint with 50 jobs:', await medianPaint());
  console.log('Host at the start:', hostMemory());
  for (const total of [500, 1000, 1500])
    await runJobs(500).then(() => console.log(`After ${total} jobs:`, hostMemory()));
  recordJobs(10_000 - 1550);
  console.log('Paint with 10,000 jobs:', await medianPaint());

  const waiting = await holdJob(sandbox);
  await sleep(IDLE_MS);
  const before = hostCpuMs();
  await sleep(IDLE_MS);
  console.log(`Host CPU in ${IDLE_MS / 1000} s with a waiting job: ${(hostCpuMs() - before).toFixed(1)} ms`);
  waiting.finish({});
} finally {
  await rig.stop();
}
