import { afterAll, beforeAll, test } from 'vitest';
import { type Rig, type RigOptions, startRig } from '../support/browser.ts';

/**
 * Gives a `test` for tests that mostly wait, and each need a browser to themselves. They run side by side in a few
 * browsers, so they must poll with the `expect` of their context.
 */
export function testWithRigs(count: number, options: RigOptions) {
  const rigs: Rig[] = [];
  const idle: Rig[] = [];
  const waiting: ((rig: Rig) => void)[] = [];
  beforeAll(async () => {
    while (rigs.length < count) rigs.push(await startRig(options));
    idle.push(...rigs);
  });
  afterAll(() => Promise.all(rigs.map((rig) => rig.stop())));

  return test.extend<{ rig: Rig }>({
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's dependencies from this pattern.
    async rig({}, use) {
      const rig = idle.pop() ?? (await new Promise<Rig>((resolve) => waiting.push(resolve)));
      await use(rig);
      const next = waiting.shift();
      if (next) next(rig);
      else idle.push(rig);
    },
  }).concurrent;
}
