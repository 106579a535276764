import { setTimeout as sleep } from 'node:timers/promises';
import { type Rig, type RigOptions, startRig } from '../../test/support/browser.ts';

let lastStart: Promise<unknown> = Promise.resolve();

/** Browsers start one at a time. A dozen at once would starve each other. */
export async function withRig<T>(options: RigOptions, use: (rig: Rig) => Promise<T>): Promise<T> {
  const starting = lastStart.then(() => startRig(options));
  lastStart = starting;
  const rig = await starting;
  return use(rig).finally(() => rig.stop());
}

/** A fault at a job's very end can outlast the job. An idle service worker takes up to 30 s to come back. */
export async function untilRecovered(rig: Rig): Promise<void> {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(1000)) {
    const status = (await rig.sandbox.json(['status'])).value as { browser: { connected: boolean } };
    if (status.browser.connected) return;
  }
  throw new Error('The extension did not connect again after a fault.');
}
