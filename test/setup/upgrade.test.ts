import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { listFolder } from '../../native-host/system/files.ts';
import { NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { startGateway } from '../support/gateway.ts';
import { run } from './run.ts';
import { otherRelease, readJson } from './support.ts';

describe('upgrades under a running browser, one after another', () => {
  let rig: Rig;
  const inState = (path: string) => join(rig.sandbox.state, path);
  const connected = () => readJson(inState('browsers'), listFolder(inState('browsers'))[0]!);
  const dualbrain = async (cli: string, ...args: string[]) =>
    JSON.parse((await run(process.execPath, [cli, '--json', ...args], rig.sandbox)).stdout);
  const install = (version: string, protocol?: string) =>
    dualbrain(
      otherRelease(join(rig.sandbox.dir, version), version, protocol),
      'setup',
      '--user-data-dir',
      rig.browser.profile,
      '--agents',
      'none',
    );
  const oldStatus = async () => (await rig.sandbox.json(['status'])).value.browser;

  beforeAll(async () => {
    rig = await startRig({ page: NO_DELAYS, extension: '../state/program/extension' });
  });
  afterAll(() => rig.stop());

  test('a fix release that was installed beside a live job takes effect next, and older commands still work', async ({
    onTestFinished,
  }) => {
    const gateway = await startGateway();
    onTestFinished(() => gateway.stop());
    gateway.hold();
    await rig.sandbox.run([
      'provider',
      'set',
      'test',
      '--base-url',
      gateway.url,
      '--model',
      'm',
      '--tool',
      'web_search',
    ]);
    const { id } = (await rig.sandbox.json(['search', 'q', '--detach'])).value;
    const before = connected();
    await install('98.0.0');
    expect(connected()).toEqual(before);
    await rig.sandbox.run(['cancel', id]);

    await oldStatus();
    await expect.poll(connected).toMatchObject({ hostVersion: '98.0.0', extensionVersion: '98.0.0' });
    expect(await oldStatus()).toMatchObject({ connected: true });
  });

  test('a new protocol replaces the host and the extension, and an older server cannot restart them', async () => {
    await install('99.0.0', 'dualbrain/99');
    await expect.poll(connected).toMatchObject({ hostVersion: '99.0.0', extensionVersion: '99.0.0' });
    const upgraded = connected();

    expect((await oldStatus()).error).toEqual({
      code: 'version_mismatch',
      message: expect.stringContaining('Restart your agent'),
    });
    expect((await dualbrain(inState('program/cli.js'), 'status')).browser.connected).toBe(true);
    expect(connected()).toEqual(upgraded);
  });

  test('an upgrade with the browser closed takes effect when it starts', async () => {
    await rig.browser.quit();
    await install('100.0.0', 'dualbrain/100');
    await rig.browser.restart();
    await expect.poll(connected).toMatchObject({ extensionVersion: '100.0.0', protocol: 'dualbrain/100' });
  });
});
