import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../shared/identity.ts';
import { approve, BUG, BUGGY, requestChanges, START } from '../review/replies.ts';
import { NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, type RigBrowser, startRig } from '../support/browser.ts';
import { reviewWithInstalled } from './first-review.ts';
import { run } from './run.ts';
import { contents, echo, otherRelease, read, writeFiles } from './support.ts';

const ROOT = join(import.meta.dirname, '../..');

/** These commands rebuild dist/, which other tests are running, so they get a copy. It borrows the installed packages. */
function copyCheckout(target: string) {
  const isSource = (name: string) => !['.git', 'dist', 'node_modules'].includes(name);
  for (const name of readdirSync(ROOT).filter(isSource))
    cpSync(join(ROOT, name), join(target, name), { recursive: true });
  mkdirSync(join(target, 'node_modules'));
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((name) => !/^\.(?!bin$)/.test(name))) {
    symlinkSync(join(ROOT, 'node_modules', name), join(target, 'node_modules', name));
  }
  const lockfileHash = createHash('sha256').update(read(target, 'package-lock.json')).digest('hex');
  writeFileSync(join(target, 'node_modules/.lockfile-hash'), lockfileHash);
}

// One user's story, in order.
describe.runIf(process.platform !== 'win32')('from a checkout', { timeout: 300_000 }, () => {
  let rig: Rig;
  let browser: RigBrowser;
  let env: NodeJS.ProcessEnv;
  const inScratch = (...path: string[]) => join(rig.sandbox.dir, ...path);
  const npm = (args: string[], cwd = inScratch('the checkout')) => run('npm', args, { env, cwd });
  const setupOptions = () => ['--user-data-dir', inScratch('profile-1'), '--agents', 'none'];

  beforeAll(async () => {
    rig = await startRig({ register: false, extension: false, page: NO_DELAYS });
    await rig.browser.quit();
    copyCheckout(inScratch('the checkout'));
    env = { ...rig.sandbox.env, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  });
  afterAll(() => rig.stop());

  test('npm start refuses a mistyped folder before it sets anything up', async () => {
    const { status, stderr } = await npm(['start', '--', '../nowhere', ...setupOptions()]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/nowhere.*npm start -- FOLDER/)]);
    expect(existsSync(join(rig.sandbox.state, 'install.json'))).toBe(false);
  });

  test('npm start builds, names the manual step, waits, and sends no code if the test message comes back altered', async () => {
    const repository = rig.sandbox.repository(START);
    repository.write(BUGGY);
    rig.site.reply((message) => echo(message).replaceAll('\t', ' '), approve);
    const start = spawn('npm', ['start', '--', repository.root, ...setupOptions()], {
      env,
      cwd: inScratch('the checkout'),
      detached: true,
    });
    const closed = once(start, 'close');
    onTestFinished(() => {
      if (start.exitCode === null) process.kill(-start.pid!);
    });
    let said = '';
    for (const output of [start.stdout, start.stderr]) output.setEncoding('utf8').on('data', (text) => (said += text));

    await expect.poll(() => said, { timeout: 200_000 }).toContain('Waiting for the extension');
    const extension = /Load unpacked.*\n\n +(.*)/.exec(said)![1]!;
    browser = await rig.addBrowser({ extension, register: false });
    expect([(await closed)[0], said]).toEqual([3, expect.stringMatching(/round_trip_failed[^]*`npm start` again/)]);
    expect(rig.site.messages).toHaveLength(1);
  });

  test('npm start then proves the path, and reviews the repository it is given', async () => {
    await rig.reset();
    const repository = rig.sandbox.repository(START, '项目 ');
    repository.write(BUGGY);
    rig.site.reply(echo, requestChanges(BUG));
    expect(await npm(['start', '--', repository.root, ...setupOptions()])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(new RegExp(`Everything works[^]*${BUG.title}`)),
    });
    expect(rig.site.messages).toHaveLength(2);
  });

  test('a later npm start sends no test message, and reviews the last commit of the clean repository it is started in', async () => {
    await rig.reset();
    const repository = rig.sandbox.repository(START);
    repository.commit(BUGGY);
    rig.site.reply(approve);
    const { status } = await npm(
      ['start', '--prefix', inScratch('the checkout'), '--', ...setupOptions()],
      repository.root,
    );
    expect([status, rig.site.messages]).toMatchObject([0, [{ text: expect.stringContaining(BUG.quote) }]]);
  });

  test('the release zip holds the built extension', async () => {
    await npm(['run', 'zip', '--ignore-scripts']);
    const zipped = unzipSync(readFileSync(inScratch(`the checkout/dualbrain-extension-${VERSION}.zip`)));
    const files = Object.entries(contents(inScratch('the checkout/dist/extension'))).filter(
      ([, content]) => content !== null,
    );
    expect(
      Object.fromEntries(Object.entries(zipped).map(([name, bytes]) => [name, Buffer.from(bytes).toString('latin1')])),
    ).toEqual(Object.fromEntries(files));
  });

  test("uninstall disconnects the browser, and npm pack's tarball then installs in under 10 MB and reviews", async () => {
    await rig.sandbox.run(['uninstall']);
    expect((await rig.sandbox.json(['status'])).value.browser.connected).toBe(false);
    await browser.quit();

    // `npm start` has built it. `test:installs` packs a clone with its scripts on.
    await npm(['pack', '--ignore-scripts', '--pack-destination', inScratch()]);
    rmSync(inScratch('the checkout'), { recursive: true });
    await npm(['install', '--global', '--prefix', inScratch('prefix'), `./dualbrain-${VERSION}.tgz`], inScratch());
    expect(Object.values(contents(inScratch('prefix'))).join('').length).toBeLessThan(10e6);
    // Load unpacked needs Developer mode, and so does an unpacked extension that reloads itself.
    writeFiles(inScratch('profile-2'), { 'Default/Preferences': '{"extensions":{"ui":{"developer_mode":true}}}' });
    expect(await reviewWithInstalled(rig, inScratch('prefix'), inScratch('profile-2'))).toMatchObject({
      verdict: 'approved',
    });
  });

  test('after an upgrade, the running host and extension become the new version by themselves', async () => {
    const next = otherRelease(inScratch('next'), '99.0.0');
    const dualbrain = async (...args: string[]) =>
      JSON.parse((await run(process.execPath, [next, '--json', ...args], { env })).stdout);
    await dualbrain('setup', '--user-data-dir', inScratch('profile-2'), '--agents', 'none');
    await expect
      .poll(() => dualbrain('status'), { interval: 500 })
      .toMatchObject({ version: '99.0.0', browser: { connected: true } });
  });
});
