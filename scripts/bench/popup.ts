// What the popup and its badge cost.
import { setTimeout as sleep } from 'node:timers/promises';
import { holdJob, recordJob } from '../../test/popup/records.ts';
import { openPopup } from '../../test/popup/support.ts';
import { type Rig, startRig } from '../../test/support/browser.ts';
import { cpuMilliseconds, mebibytes, median, milliseconds } from './measure.ts';

const OPENINGS = 9;
const IDLE_MS = 10_000;

/** From the start of the popup's navigation to the paint of its largest text, which is in the list. */
async function medianPaint(rig: Rig): Promise<string> {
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
  return `${Math.round(median(times))} ms`;
}

/** Each is timed from the popup's call to the host's answer. A search for what no job holds reads every record. */
async function medianHistory(rig: Rig): Promise<string> {
  const popup = await openPopup(rig);
  const results: string[] = [];
  for (const [name, filter] of Object.entries({ 'last page': { page: 249 }, search: { search: 'absent', page: 0 } })) {
    const times: number[] = [];
    while (times.length < OPENINGS) times.push(await milliseconds(() => popup.call('job history', filter)));
    results.push(`${name} ${Math.round(median(times))} ms`);
  }
  await popup.close();
  return results.join(', ');
}

async function runJobs({ sandbox }: Rig, count: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    const job = await holdJob(sandbox);
    for (const stage of ['sending', 'awaiting_answer'] as const) await sleep(10).then(() => job.update({ stage }));
    job.finish({ answer: 'word '.repeat(2000) });
  }
}

export async function run(): Promise<void> {
  const rig = await startRig({ debug: true });
  const { sandbox } = rig;
  const host = (): number => rig.sandbox.processes('native')[0]!;
  const hostMemory = (): string => `${Math.round(mebibytes(host()))} MiB`;
  const recordJobs = (count: number): unknown => Array.from({ length: count }, () => recordJob(sandbox));

  try {
    recordJobs(50);
    console.log('Paint with 50 jobs:', await medianPaint(rig));
    console.log('Host at the start:', hostMemory());
    for (const total of [500, 1000, 1500])
      await runJobs(rig, 500).then(() => console.log(`After ${total} jobs:`, hostMemory()));
    recordJobs(10_000 - 1550);
    console.log('Paint with 10,000 jobs:', await medianPaint(rig));
    console.log('History of 10,000 jobs:', await medianHistory(rig));

    const waiting = await holdJob(sandbox);
    await sleep(IDLE_MS);
    const before = cpuMilliseconds(host());
    await sleep(IDLE_MS);
    console.log(
      `Host CPU in ${IDLE_MS / 1000} s with a waiting job: ${(cpuMilliseconds(host()) - before).toFixed(1)} ms`,
    );
    waiting.finish({});
  } finally {
    await rig.stop();
  }
}
