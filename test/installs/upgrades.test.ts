// Upgrades from each real release, with its extension loaded as a person loads it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../shared/identity.ts';
import { run } from '../setup/run.ts';
import { recordAsUnpacked } from '../setup/support.ts';
import { DEFAULT_ANSWER, NO_DELAYS } from '../stand-in/index.ts';
import { startRig } from '../support/browser.ts';
import { CLI } from '../support/sandbox.ts';
import { releaseCli, RELEASES } from './install.ts';

const [FIRST, SECOND] = Object.values(RELEASES).map(releaseCli) as [string, string];

/** A user of an earlier release, who has asked one question with it. */
async function userOf(old: string) {
  const rig = await startRig({ register: false, extension: false, page: NO_DELAYS });
  onTestFinished(() => rig.stop());
  await rig.browser.quit();
  // The rig's settings are of a format that an earlier release refuses.
  rmSync(join(rig.sandbox.state, 'settings.json'));
  const { root: cwd } = rig.sandbox.repository({ 'a.txt': 'a\n' });
  const dualbrain = async (cli: string, ...args: string[]) =>
    JSON.parse((await run(process.execPath, [cli, '--json', ...args], { env: rig.sandbox.env, cwd })).stdout);
  const profile = join(rig.sandbox.dir, 'profile-1');
  const setUp = (cli: string) => dualbrain(cli, 'setup', '--user-data-dir', profile, '--agents', 'none');
  const hostStarts = () => expect.poll(() => rig.sandbox.processes('native')).toHaveLength(1);
  const connects = (cli: string) =>
    expect.poll(async () => (await dualbrain(cli, 'status')).browser.connected).toBe(true);

  const { extension } = await setUp(old);
  await dualbrain(old, 'config', 'send_gap_seconds', '0');
  const browser = await rig.addBrowser({ extension, register: false });
  await connects(old);
  await browser.quit();
  recordAsUnpacked(profile);
  await browser.restart();
  await connects(old);
  const first = await dualbrain(old, 'ask', 'Before?', '--topic', 'kept');
  expect(first.state).toBe('completed');

  /** The very next job works, in the chat that the earlier release began. */
  async function expectUpgraded() {
    const next = await dualbrain(CLI, 'ask', 'After?', '--topic', 'kept');
    expect(next).toMatchObject({ state: 'completed', answer: DEFAULT_ANSWER, link: first.link });
    expect(await dualbrain(CLI, 'job', first.id)).toMatchObject({ answer: DEFAULT_ANSWER });
    const { checks } = await dualbrain(CLI, 'doctor');
    expect(JSON.stringify(checks.find(({ name }: any) => name === 'extension'))).toContain(`${VERSION}, connected`);
    expect(rig.site.messages).toHaveLength(2);
  }
  async function setUpWhileClosed(cli: string) {
    await browser.quit();
    await expect.poll(() => rig.sandbox.processes('native')).toEqual([]);
    await setUp(cli);
    await browser.restart();
    await hostStarts();
  }
  return { dualbrain, setUp, setUpWhileClosed, expectUpgraded };
}

describe.each(Object.entries(RELEASES))('from %s', (_, commit) => {
  test('with the browser open', async () => {
    const user = await userOf(releaseCli(commit));
    await user.setUp(CLI);
    await user.expectUpgraded();
  });

  test('with the browser closed', async () => {
    const user = await userOf(releaseCli(commit));
    await user.setUpWhileClosed(CLI);
    await user.expectUpgraded();
  });
});

test.each(['setUp', 'setUpWhileClosed'] as const)(
  "a browser that 0.2.0 left with 0.1.0's code is mended by %s",
  async (how) => {
    const user = await userOf(FIRST);
    await user.setUpWhileClosed(SECOND);
    await expect
      .poll(async () => (await user.dualbrain(SECOND, 'status')).browser.error?.code)
      .toBe('version_mismatch');
    await user[how](CLI);
    await user.expectUpgraded();
  },
);
