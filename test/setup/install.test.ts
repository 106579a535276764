import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { EXTENSION_ID, VERSION } from '../../shared/identity.ts';
import { DIST } from '../support/sandbox.ts';
import { startSearchJobs } from '../support/search-jobs.ts';
import { run } from './run.ts';
import { contents, MANIFEST, newUser, otherRelease, pathWith, read, readJson, writeFiles } from './support.ts';

const statusOf = (doctor: any, name: string) => doctor.value.checks.find((check: any) => check.name === name).status;
const actions = (result: any) => [...new Set(result.value.changes.map((change: any) => change.action))];

/** Has a process run `code` before dualbrain's own. */
function preload(dir: string, code: string) {
  writeFileSync(join(dir, 'preload.cjs'), code);
  return { NODE_OPTIONS: `--require ${join(dir, 'preload.cjs')}` };
}

describe.runIf(process.platform === 'linux')('setup', () => {
  test('registers the host for every browser, and for a preview channel that is there', async () => {
    const user = newUser({ '.config/google-chrome-beta/Local State': '{}' });
    expect((await user.run(['setup'])).status).toBe(0);

    const browsers = [
      'BraveSoftware/Brave-Browser',
      'chromium',
      'google-chrome',
      'google-chrome-beta',
      'microsoft-edge',
      'vivaldi',
    ];
    const manifests = Object.keys(contents(user.home)).filter((path) => path.endsWith(MANIFEST));
    expect(new Set(manifests)).toEqual(new Set(browsers.map((browser) => `.config/${browser}/${MANIFEST}`)));
    expect(readJson(user.home, manifests[0]!)).toMatchObject({
      type: 'stdio',
      path: join(user.program, 'bin/dualbrain-host'),
      allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
    });
    expect(contents(user.program)).toMatchObject(contents(DIST));
  });

  test('with --user-data-dir registers in that folder alone, and a plain setup later mends it', async () => {
    const user = newUser();
    const before = contents(user.home);
    await user.run(['setup', '--user-data-dir', 'my profile', '--agents', 'none']);
    expect(contents(user.home)).toEqual(before);

    rmSync(join(user.dir, 'my profile', MANIFEST));
    await user.run(['setup']);
    expect(existsSync(join(user.dir, 'my profile', MANIFEST))).toBe(true);
  });

  test('--dry-run names what a real run then does, and writes nothing', async () => {
    const user = newUser({ '.cursor/mcp.json': '{}' });
    const before = contents(user.dir);
    const dry = await user.json(['setup', '--dry-run']);
    expect(contents(user.dir)).toEqual(before);
    expect((await user.json(['setup'])).value.changes).toEqual(dry.value.changes);

    const installed = contents(user.dir);
    expect(actions(await user.json(['uninstall', '--dry-run']))).toEqual(['removed']);
    expect(contents(user.dir)).toEqual(installed);
  });

  test('says what the user agrees to once, and a second run changes nothing', async () => {
    const user = newUser({ '.cursor/mcp.json': '{}', '.codex/config.toml': '' });
    const { stdout } = await user.run(['setup']);
    expect(stdout).toMatch(/redacted code[^]*memory, connectors and training[^]*temporary chats[^]*project[^]*profile/);
    expect(stdout).toContain(join(user.program, 'extension'));

    const before = contents(user.dir);
    const again = await user.json(['setup']);
    expect([actions(again), again.value.notice]).toEqual([['unchanged'], null]);
    expect(contents(user.dir)).toEqual(before);
  });

  test('records where git and Codex are, but not over a path that the user has set', async () => {
    const user = newUser();
    const PATH = pathWith(user, 'git', 'sh');
    writeFileSync(join(PATH, 'codex'), '', { mode: 0o755 });
    writeFiles(user.state, { 'settings.json': '{ "git_path": "/opt/my/git" }' });
    await user.run(['setup', '--agents', 'none'], { env: { PATH } });
    expect(readJson(user.state, 'settings.json')).toEqual({ git_path: '/opt/my/git', codex_path: join(PATH, 'codex') });
    await user.run(['uninstall']);
    expect(read(user.state, 'settings.json')).toBe('{ "git_path": "/opt/my/git" }');
  });

  test('explains and stops under sudo', async () => {
    const user = newUser();
    const before = contents(user.dir);
    const { status, value } = await user.json(['setup'], { env: { SUDO_USER: 'someone' } });
    expect([status, value.error.code]).toEqual([2, 'run_as_sudo']);
    expect(contents(user.dir)).toEqual(before);
  });

  test.each([
    [
      'WSL',
      { WSL_DISTRO_NAME: 'Ubuntu-24.04', USER: 'me' },
      {},
      / link --save Ubuntu-24.04 -- wsl.exe -d Ubuntu-24.04 -u me -e ".*\/program\/bin\/dualbrain"$/m,
    ],
    ['SSH', { SSH_CONNECTION: '::1 1 ::1 22' }, {}, / link --save HOST -- ssh HOST "'.*\/program\/bin\/dualbrain'"$/m],
    ['Snap', {}, { 'snap/chromium/common/x': '' }, /Chromium \(Snap\) will not connect.*sandbox/],
    ['Flatpak', {}, { '.var/app/com.google.Chrome/x': '' }, /Chrome \(Flatpak\) will not connect.*sandbox/],
  ])('under %s, setup and doctor say what will not work, and what will', async (_, env, files, why) => {
    const user = newUser(files);
    expect((await user.run(['setup'], { env })).stdout).toMatch(why);
    expect(await user.run(['doctor'], { env })).toMatchObject({ status: 3, stdout: expect.stringMatching(why) });
  });

  test("succeeds where the system denies a look at the browser's profile", async () => {
    const user = newUser();
    const env = preload(
      user.dir,
      `const fs = require('node:fs');
      for (const name of ['statSync', 'readdirSync']) {
        const real = fs[name];
        fs[name] = (path, ...rest) => {
          if (/google-chrome(-beta)?$/.test(path)) throw Object.assign(new Error('Denied'), { code: 'EPERM' });
          return real(path, ...rest);
        };
      }
      require('node:module').syncBuiltinESMExports();`,
    );
    expect((await user.run(['setup'], { env })).status).toBe(0);
    expect(existsSync(join(user.home, '.config/google-chrome-beta', MANIFEST))).toBe(true);
  });

  test('leaves a read-only config alone, and doctor names a state folder that the host cannot write', async () => {
    const user = newUser({ '.cursor/mcp.json': '{}' });
    await user.run(['setup', '--agents', 'none']);
    // Root may write anything, so root gives the files and the process to nobody.
    const isRoot = process.getuid!() === 0;
    if (isRoot) execFileSync('chown', ['-Rh', '65534', user.dir]);
    const env = { ...user.env, ...(isRoot && preload(user.dir, 'process.setuid(65534);')) };
    const dualbrain = async (...args: string[]) =>
      JSON.parse(
        (await run(process.execPath, [join(user.program, 'cli.js'), '--json', ...args], { env, cwd: user.dir })).stdout,
      );

    chmodSync(join(user.home, '.cursor/mcp.json'), 0o444);
    expect((await dualbrain('setup', '--dry-run')).error.code).toBe('permission_denied');
    expect((await dualbrain('setup')).error.code).toBe('permission_denied');
    expect(read(user.home, '.cursor/mcp.json')).toBe('{}');
    mkdirSync(join(user.state, 'run'), { mode: 0o500 });
    expect((await dualbrain('doctor')).error).toMatchObject({
      code: 'permission_denied',
      message: expect.stringContaining('/run'),
    });
  });

  test('the host starts after the package is deleted and Node has moved, and writes nothing where it is installed', async () => {
    const user = newUser();
    const cli = otherRelease(join(user.dir, 'package'), VERSION);
    await run(process.execPath, [cli, 'setup'], { env: user.env });
    rmSync(dirname(cli), { recursive: true });

    const launcher = join(user.program, 'bin/dualbrain-host');
    const nodeIn = (version: string) => join(user.home, '.nvm/versions/node', version, 'bin/node');
    writeFiles('/', {
      [nodeIn('v18.0.0')]: '#!/bin/sh\necho v18.0.0',
      [nodeIn('v24.0.0')]: `#!/bin/sh\nexec '${process.execPath}' "$@"`,
    });
    for (const version of ['v18.0.0', 'v24.0.0']) chmodSync(nodeIn(version), 0o755);
    // This hides the machine's own copies of Node too.
    writeFileSync(
      launcher,
      read(launcher)
        .replace(/^node=.*/m, 'node=/gone/node')
        .replace(/\/opt\/homebrew.*node |\$PATH(?=; do)/g, ''),
    );

    const before = contents(user.program);
    expect(statusOf(await user.json(['doctor']), 'host')).toBe('ok');
    expect(contents(user.program)).toEqual(before);

    rmSync(nodeIn('v24.0.0'));
    expect((await user.json(['doctor'])).value.error.message).toContain('Node has moved');
  });

  test('an upgrade keeps a running server working, and drops the old chunks a month later', async () => {
    const user = newUser({ '.cursor/mcp.json': '{}' });
    await user.run(['setup']);
    const agent = new Client({ name: 'agent', version: '1' });
    await agent.connect(new StdioClientTransport(readJson(user.home, '.cursor/mcp.json').mcpServers.dualbrain));
    onTestFinished(() => agent.close());

    const upgrade = [otherRelease(join(user.dir, 'next'), '99.0.0'), 'setup'];
    await run(process.execPath, upgrade, { env: user.env });
    expect(readJson(user.program, 'extension/manifest.json').version).toBe('99.0.0');
    const { content } = await agent.callTool({ name: 'status', arguments: {} });
    expect(content).toMatchObject([{ text: expect.stringContaining(`dualbrain ${VERSION}`) }]);
    expect((await user.json(['doctor'])).value.error.code).toBe('version_mismatch');

    const later = preload(user.dir, 'const now = Date.now; Date.now = () => now() + 31 * 24 * 3600e3;');
    await run(process.execPath, upgrade, { env: { ...user.env, ...later } });
    expect(readdirSync(join(user.program, 'host'))).toEqual(readdirSync(join(user.dir, 'next/host')));
  });

  test('runs from the stable copy, which can also uninstall itself and leaves job history', async () => {
    const user = newUser();
    const before = contents(user.home);
    await user.run(['setup']);
    writeFiles(user.state, { 'jobs/earlier/job.json': '{}' });
    const dualbrain = (command: string) =>
      run(join(user.program, 'bin/dualbrain'), [command], { env: { HOME: user.home } });

    rmSync(join(user.home, '.config/chromium', MANIFEST));
    expect((await dualbrain('setup')).stdout).toMatch(/added +Chromium/);
    expect((await dualbrain('uninstall')).status).toBe(0);
    expect(contents(user.home)).toEqual(before);
    expect(existsSync(user.program)).toBe(false);
    expect(read(user.state, 'jobs/earlier/job.json')).toBe('{}');
    expect((await user.json(['status'])).value.browser.error.code).toBe('not_set_up');
    expect(await user.run(['uninstall'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('nothing to remove'),
    });
  });

  test('an uninstall that broken settings have stopped can be finished once they are mended', async () => {
    const user = newUser();
    await user.run(['setup']);
    const settings = read(user.state, 'settings.json');
    writeFiles(user.state, { 'settings.json': `${settings}}` });
    expect([(await user.run(['uninstall'])).status, existsSync(user.program)]).toEqual([2, true]);
    writeFiles(user.state, { 'settings.json': settings });
    expect([(await user.run(['uninstall'])).status, existsSync(user.program)]).toEqual([0, false]);
    expect(readJson(user.state, 'settings.json')).not.toHaveProperty('git_path');
  });

  test('uninstall does not take the program from under a live job', async () => {
    const { sandbox, gateway } = await startSearchJobs();
    await sandbox.run(['setup', '--agents', 'none']);
    gateway.hold();
    await sandbox.run(['search', 'q', '--detach']);
    expect((await sandbox.json(['uninstall'])).value.error.code).toBe('jobs_live');
    expect(existsSync(join(sandbox.state, 'program/cli.js'))).toBe(true);
  });

  test('uninstall leaves what a setup with another state folder has taken over', async () => {
    const user = newUser({ '.claude/settings.json': '{}' });
    await user.run(['setup', '--notify']);
    await user.run(['setup', '--notify'], { env: { DUALBRAIN_HOME: join(user.dir, 'other') } });
    const kept = ['.claude.json', '.claude/settings.json', `.config/chromium/${MANIFEST}`];
    await user.run(['uninstall']);
    for (const file of kept) expect(read(user.home, file)).toContain(join(user.dir, 'other/program'));
  });
});
