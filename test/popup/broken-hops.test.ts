import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { EXTENSION_ID, HOST_NAME, VERSION } from '../../shared/identity.ts';
import { coverNewWindows } from '../browser/devtools.ts';
import { approve, MENDED, START } from '../review/replies.ts';
import { speakProtocol } from '../setup/support.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { createSandbox, DIST } from '../support/sandbox.ts';
import { recordJob } from './records.ts';
import { badge, closePopups, openJob, openPopup } from './support.ts';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const patchJson = (path: string, change: object) =>
  writeFileSync(path, JSON.stringify({ ...readJson(path), ...change }));

// The second test goes on where the first has left this user.
describe('a new user', () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig({ debug: true, register: false, page: NO_DELAYS });
  });
  afterEach(() => closePopups(rig));
  afterAll(() => rig.stop());

  test('each way in which the host can be missing gets its own next step, and mending it needs no restart', async () => {
    await expect.poll(() => badge(rig)).toEqual(['?', expect.stringContaining('Not connected')]);
    const popup = await openPopup(rig);
    await popup.shows('One step is left');
    expect(await popup.copy('Copy')).toBe('npm install\nnode dist/cli.js setup');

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
    await popup.shows('The browser is not allowed to start dualbrain');
    const launcher = join(rig.sandbox.dir, 'broken.sh');
    writeFileSync(launcher, '#!/bin/sh\nexit 127\n', { mode: 0o755 });
    await register({ path: launcher });
    await popup.shows('node dist/cli.js doctor', '.command');
    await register({});
    await popup.shows('Ready for a first job');
    expect(await badge(rig)).toEqual(['', 'dualbrain']);
  });

  test('finds out that the browser is signed out or its window covered before any job, and then that it is signed in', async () => {
    rig.site.set({ blocker: 'signed-out' });
    const popup = await openPopup(rig);
    // Headless Chromium's screen is too low for the popup, which must not cost it a second scroll bar.
    expect(await popup.page.evaluate('innerWidth - document.documentElement.clientWidth')).toBe(0);
    await popup.press('Check sign-in');
    await popup.shows('This browser is signed out of ChatGPT', '.notice');
    rig.site.set({ blocker: null, needsFrames: ['mount'] });
    await coverNewWindows(rig);
    await popup.press('Check sign-in');
    await popup.shows('while its window is covered', '.notice');
    rig.site.set({ needsFrames: [] });
    await popup.press('Check sign-in');
    await popup.shows('Signed in to ChatGPT');
    expect([await popup.texts('.notice'), rig.site.messages]).toEqual([[], []]);
  });
});

test("after set-up the popup's commands work with nothing on PATH, and a damaged script cache mends itself", async () => {
  const rig = await startRig({ debug: true, extension: '../state/program/extension', connect: false });
  onTestFinished(() => rig.stop());
  const { sandbox, browser } = rig;
  const run = (command: string) =>
    execFileSync('/bin/sh', ['-c', command], { env: { ...sandbox.env, PATH: '/nowhere' }, encoding: 'utf8' });
  const connected = () =>
    expect.poll(async () => (await sandbox.json(['status'])).value.browser.profiles).toHaveLength(1);
  await connected();
  const error = { code: 'no_provider', message: '' } as const;
  const popup = await openJob(rig, recordJob(sandbox, { kind: 'search', state: 'failed', error }).id);
  expect(run(await popup.text('.notice p code'))).toContain('provider');

  rmSync(join(browser.profile, 'NativeMessagingHosts'), { recursive: true });
  process.kill(sandbox.processes('native')[0]!);
  await popup.shows('One step is left');
  run(await popup.copy('Copy'));
  await popup.page.reload();
  await popup.page.waitForSelector('.status');

  await browser.quit();
  const cache = join(browser.profile, 'Default/Service Worker/ScriptCache');
  for (const name of readdirSync(cache)) if (name.endsWith('_0')) truncateSync(join(cache, name));
  await browser.restart();
  const tab = await browser.puppeteer.newPage();
  await tab.goto(`chrome-extension://${EXTENSION_ID}/popup/index.html`);
  await tab.waitForSelector('::-p-text(The extension does not answer)');
  await connected();
});

/** Chromium takes its language from packs that may not be installed, so this copy has Chinese alone. */
function chineseExtension() {
  const { dir, dispose } = createSandbox();
  onTestFinished(dispose);
  cpSync(join(DIST, 'extension'), dir, { recursive: true });
  rmSync(join(dir, '_locales/en'), { recursive: true });
  patchJson(join(dir, 'manifest.json'), { default_locale: 'zh_CN' });
  return dir;
}

test('a wrong version is named with its fix, in Chinese too, and the page follows the dark theme', async () => {
  const extension = chineseExtension();
  speakProtocol(extension, 'dualbrain/99');
  patchJson(join(extension, 'manifest.json'), { version: '99.0.0' });
  const rig = await startRig({ debug: true, extension, connect: false });
  onTestFinished(() => rig.stop());

  await expect.poll(() => badge(rig)).toEqual(['?', expect.stringContaining('未连接')]);
  const popup = await openPopup(rig);
  await popup.shows(`扩展的版本是 99.0.0，本机程序的版本是 ${VERSION}。`);
  expect(await popup.text('.command code')).toContain('node dist/cli.js setup');
  expect(await popup.page.evaluate('document.documentElement.lang')).toBe('zh-CN');

  const groundIn = async (value: string) => {
    await popup.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
    return popup.page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  };
  expect([await groundIn('light'), await groundIn('dark')]).toEqual(['rgb(255, 255, 255)', 'rgb(23, 25, 28)']);
});

test.runIf(process.platform !== 'win32')(
  "a review is sent though the browser's PATH has neither git nor Node, and its title, reasons and notes are in Chinese",
  async () => {
    const rig = await startRig({ debug: true, page: NO_DELAYS, extension: chineseExtension() });
    onTestFinished(() => rig.stop());
    const launcher = join(rig.sandbox.state, 'program/bin/dualbrain-host');
    const bare = readFileSync(launcher, 'utf8').replace(/PATH=\S+ exec/, 'PATH=/nowhere exec');
    expect(bare).toContain('/nowhere');
    writeFileSync(launcher, bare);
    await rig.browser.restart();
    const repository = rig.sandbox.repository(START);
    repository.write({ ...MENDED, '.env': 'PORT=1\n' });
    repository.git('add', '.');
    repository.write({ 'loose.js': '1;\n' });
    await rig.sandbox.run(['project', 'add', repository.root]);
    rig.site.reply(approve);
    const popup = await openPopup(rig);
    for (const label of ['审查', '已暂存', '发送给 ChatGPT']) await popup.press(label);
    await popup.shows('审查通过', '.status.good');
    expect(await popup.texts('.job-title, .rows li')).toEqual([
      '已暂存的改动',
      '.env已排除：环境变量文件，因此只发送了有改动的键名',
      '不包括未暂存的改动：loose.js。暂存后才会审查。',
    ]);
    for (const label of ['审查', '分支']) await popup.press(label);
    await popup.type('#base', 'main');
    await popup.shows('main 之后的提交和未提交的改动', '.occasion');
  },
);
