import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { checkCodex } from '../../native-host/setup/doctor/programs.ts';
import { thisMachine } from '../../native-host/setup/machine.ts';
import { EXTENSION_ID } from '../../shared/identity.ts';
import { installCodex } from '../codex/offline-codex.ts';
import { NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { echo, MANIFEST, newUser, pathWith, read, writeFiles } from './support.ts';

type Check = { name: string; status: string; detail: string };
const having = (checks: Check[], wanted: string) =>
  checks.filter(({ status }) => status === wanted).map(({ name }) => name);

describe.runIf(process.platform !== 'win32')('doctor, up to the browser', () => {
  const LAUNCHER = 'program/bin/dualbrain-host';
  const IN_PROFILE = `../profile/${MANIFEST}`;
  const remove = (path: string) => rmSync(path);
  const edit = (from: string | RegExp, to: string) => (path: string) =>
    writeFileSync(path, read(path).replace(from, to));

  test.each([
    ['program', 'program/extension/manifest.json', remove, /manifest.json is missing/],
    ['manifest', IN_PROFILE, remove, /is missing/],
    ['manifest', IN_PROFILE, edit('{', ''), /not valid JSON/],
    ['manifest', IN_PROFILE, edit(EXTENSION_ID, 'a'.repeat(32)), /does not allow the extension/],
    ['manifest', IN_PROFILE, edit('/bin/', '/old/'), /not this installation's launcher/],
    ['launcher', LAUNCHER, remove, /is missing/],
    ['launcher', LAUNCHER, (path: string) => chmodSync(path, 0o600), /not executable/],
    ['host', LAUNCHER, edit('\n', '\necho Welcome back\n'), /printed other text/],
    ['host', LAUNCHER, edit('cli.js', 'gone.js'), /Cannot find module/],
  ])('names a broken %s (%#), and the fix that it gives works', async (hop, file, damage, why) => {
    const user = newUser();
    await user.run(['setup', '--user-data-dir', 'profile']);
    damage(join(user.state, file));
    const { status, value } = await user.json(['doctor']);
    expect([status, having(value.checks, 'failed')]).toEqual([3, [hop]]);
    expect(value.error.message).toMatch(why);
    expect(value.error.message).toContain('`dualbrain setup`');

    await user.run(['setup']);
    // Doctor's own call on the host does not count as a browser.
    expect((await user.json(['doctor'])).value.error.code).toBe('extension_missing');
  });

  test('before setup it says so, and a missing git is a failure where a missing Codex is a remark', async () => {
    const user = newUser();
    const { status, value } = await user.json(['doctor'], { env: { PATH: pathWith(user) } });
    expect([status, value.error.code, having(value.checks, 'failed')]).toEqual([3, 'not_set_up', ['program', 'git']]);
    expect(having(value.checks, 'remark')).toContain('codex');
  });

  test("names an agent's entry that has gone, until the user says to do without it", async () => {
    const user = newUser({ '.cursor/mcp.json': '{}' });
    const agents = async () => (await user.json(['doctor'])).value.checks.at(-1);
    await user.run(['setup']);
    expect(await agents()).toMatchObject({ name: 'agents', status: 'ok' });
    writeFiles(user.home, { '.cursor/mcp.json': '{}' });
    expect(await agents()).toMatchObject({ status: 'failed', detail: expect.stringContaining('Cursor MCP server') });
    await user.run(['setup', '--agents', 'none']);
    expect(await agents()).toMatchObject({ status: 'remark', detail: expect.stringContaining('--agents cursor') });
  });
});

test('on Windows, doctor names a Codex whose sandbox is not set up', async ({ onTestFinished }) => {
  // The real Codex has no Windows sandbox on any other system either.
  const codex = await installCodex({ home: process.env.HOME!, env: process.env as Record<string, string> });
  onTestFinished(codex.close);
  expect(await checkCodex({ ...thisMachine(), platform: 'win32' })).toEqual({
    remark: expect.stringMatching(/Windows sandbox is not set up.*Start `codex` in a terminal/),
  });
});

describe('doctor, with a browser', () => {
  let rig: Rig;
  const doctor = (...args: string[]) => rig.sandbox.json(['doctor', ...args]);
  beforeAll(async () => void (rig = await startRig({ page: NO_DELAYS })));
  afterAll(() => rig.stop());
  beforeEach(() => rig.reset());

  test('passes every hop without sending', async () => {
    const { status, value } = await doctor();
    expect([status, value.error]).toEqual([0, null]);
    const hops = ['program', 'manifest', 'launcher', 'host', 'extension', 'tab', 'sign-in', 'probes', 'git'];
    expect(having(value.checks, 'ok')).toEqual(expect.arrayContaining(hops));
    expect(value.probes).toContainEqual(expect.objectContaining({ name: 'editor', matches: 1 }));
    expect([rig.site.messages, rig.site.clicks]).toEqual([[], []]);
  });

  test.each([
    ['sign-in', 'signed_out', { markup: 'lite' }],
    ['tab', 'work_mode', { mode: 'work' }],
    ['probes', 'page_changed', { markup: 'unknown' }],
  ] as const)('names %s for %s, and --live then sends nothing', async (hop, code, page) => {
    rig.site.set(page);
    const { status, value } = await doctor('--live');
    expect([status, value.error.code, having(value.checks, 'failed')]).toEqual([3, code, [hop]]);
    expect(rig.site.messages).toEqual([]);
  });

  test('--live sends one awkward message, and passes when its code comes back exactly', async () => {
    rig.site.reply(echo);
    const { status, value } = await doctor('--live');
    expect([status, having(value.checks, 'ok')]).toEqual([0, expect.arrayContaining(['round trip'])]);
    expect(rig.site.messages).toMatchObject([{ text: expect.stringMatching(/ {4}# https:\/\/[^]*\t\treturn "你好/) }]);
  });

  test('--live passes with a remark where the address had to be defused', async () => {
    rig.site.set({ autoLink: 'everywhere' });
    rig.site.reply(echo);
    const { status, value } = await doctor('--live');
    expect([status, having(value.checks, 'remark')]).toEqual([0, expect.arrayContaining(['round trip'])]);
  });

  test.each([
    ['tabs come back as spaces', {}, (message: any) => echo(message).replaceAll('\t', '    '), /Line 5 .*\\t\\treturn/],
    ['no code comes back', {}, 'Done.', /no code block/],
    ['the page escapes what it sends', { escapeOnSend: 'always' }, 'Done.', /Markdown escapes/],
  ] as const)('--live fails when %s', async (_, page, script, why) => {
    rig.site.set(page);
    rig.site.reply(script);
    expect(await doctor('--live')).toMatchObject({
      status: 3,
      value: { error: { code: 'round_trip_failed', message: expect.stringMatching(why) } },
    });
  });

  test("--report writes the page's structure, without its words or ids", async () => {
    const { status, value } = await doctor('--report');
    const report = read(value.path);
    expect([status, report]).toEqual([0, expect.stringMatching(/form .*data-chatgpt-composer/)]);
    expect(report).toMatch(/^editor matches 1: \S/m);
    for (const { id, title } of rig.site.chats.values()) expect(report).not.toMatch(new RegExp(`${id}|${title}`));
  });

  test('tells a closed browser from a missing extension', async () => {
    await rig.browser.quit();
    const { value } = await doctor();
    expect([value.error.code, having(value.checks, 'failed')]).toEqual(['no_browser', ['extension']]);
  });
});
