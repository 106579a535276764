import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HOST_NAME, VERSION } from '../../shared/identity.ts';
import { approve, MENDED, START } from '../review/replies.ts';
import { speakProtocol } from '../setup/support.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { startRig } from '../support/browser.ts';
import { createSandbox, DIST } from '../support/sandbox.ts';
import { badge, openPopup } from './support.ts';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const patchJson = (path: string, change: object) =>
  writeFileSync(path, JSON.stringify({ ...readJson(path), ...change }));

test('each way in which the host can be missing gets its own next step, and mending it needs no restart', async () => {
  const rig = await startRig({ debug: true, register: false });
  onTestFinished(() => rig.stop());
  await expect.poll(() => badge(rig)).toEqual(['?', expect.stringContaining('Not connected')]);
  const popup = await openPopup(rig);
  await popup.shows('One step is left');
  expect(await popup.copy('Copy')).toBe('dualbrain setup');

  const other = join(rig.sandbox.dir, 'other');
  await rig.sandbox.run(['setup', '--user-data-dir', other, '--agents', 'none']);
  const manifestIn = (profile: string) => join(profile, 'NativeMessagingHosts', `${HOST_NAME}.json`);
  const working = readJson(manifestIn(other));
  async function register(change: object) {
    patchJson(manifestIn(other), { ...working, ...change });
    cpSync(manifestIn(other), manifestIn(rig.browser.profile));
    // As Check again does, which may be gone already: the extension also retries by itself.
    await popup.page.reload();
  }

  await register({ allowed_origins: [`chrome-extension://${'a'.repeat(32)}/`] });
  await popup.shows('The browser may not start dualbrain');
  const launcher = join(rig.sandbox.dir, 'broken.sh');
  writeFileSync(launcher, '#!/bin/sh\nexit 127\n', { mode: 0o755 });
  await register({ path: launcher });
  await popup.shows('dualbrain doctor', '.command');
  await register({});
  await popup.shows('Ready for a first job');
  expect(await badge(rig)).toEqual(['', 'dualbrain']);
});

test('a new user finds out that the browser is signed out before any job, and then that it is signed in', async () => {
  const rig = await startRig({ debug: true, page: { ...NO_DELAYS, blocker: 'signed-out' } });
  onTestFinished(() => rig.stop());
  const popup = await openPopup(rig);
  // Headless Chromium's screen is too low for the popup, which must not cost it a second scroll bar.
  expect(await popup.page.evaluate('innerWidth - document.documentElement.clientWidth')).toBe(0);
  await popup.press('Check sign-in');
  await popup.shows('This browser is signed out of ChatGPT', '.notice');
  rig.site.set({ blocker: null });
  await popup.press('Check sign-in');
  await popup.shows('Signed in to ChatGPT');
  expect([await popup.texts('.notice'), rig.site.messages]).toEqual([[], []]);
});

test('a wrong version is named with its fix, in Chinese too, and the page follows the dark theme', async () => {
  // Chromium takes its language from packs that may not be installed, so this copy has Chinese alone.
  const { dir: extension, dispose } = createSandbox();
  onTestFinished(dispose);
  cpSync(join(DIST, 'extension'), extension, { recursive: true });
  rmSync(join(extension, '_locales/en'), { recursive: true });
  speakProtocol(extension, 'dualbrain/99');
  patchJson(join(extension, 'manifest.json'), { version: '99.0.0', default_locale: 'zh_CN' });
  const rig = await startRig({ debug: true, extension, connect: false });
  onTestFinished(() => rig.stop());

  await expect.poll(() => badge(rig)).toEqual(['?', expect.stringContaining('未连接')]);
  const popup = await openPopup(rig);
  await popup.shows(`扩展的版本是 99.0.0，本机程序的版本是 ${VERSION}。`);
  expect(await popup.text('.command code')).toBe('dualbrain setup');
  expect(await popup.page.evaluate('document.documentElement.lang')).toBe('zh-CN');

  const groundIn = async (value: string) => {
    await popup.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
    return popup.page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  };
  expect([await groundIn('light'), await groundIn('dark')]).toEqual(['rgb(255, 255, 255)', 'rgb(23, 25, 28)']);
});

test.runIf(process.platform !== 'win32')(
  "a review is sent though the browser's PATH has neither git nor Node",
  async () => {
    const rig = await startRig({ debug: true, page: NO_DELAYS });
    onTestFinished(() => rig.stop());
    const launcher = join(rig.sandbox.state, 'program/bin/dualbrain-host');
    const bare = readFileSync(launcher, 'utf8').replace(/PATH=\S+ exec/, 'PATH=/nowhere exec');
    expect(bare).toContain('/nowhere');
    writeFileSync(launcher, bare);
    await rig.browser.restart();
    const repository = rig.sandbox.repository(START);
    repository.write(MENDED);
    await rig.sandbox.run(['project', 'add', repository.root]);
    rig.site.reply(approve);
    const popup = await openPopup(rig);
    await popup.press('Review');
    await popup.press('Send to ChatGPT');
    await popup.shows('Approved', '.status.good');
  },
);
