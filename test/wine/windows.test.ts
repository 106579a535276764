// One Windows user from set-up to uninstall, in order. The host, the workers and git are Windows programs under Wine.
// The extension runs in Linux Chromium, which starts the host's batch file with the command line of Chrome on Windows.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { EXTENSION_ID, HOST_NAME } from '../../shared/identity.ts';
import { shellQuote } from '../../shared/text.ts';
import { openPopup } from '../popup/support.ts';
import { approve, BUG, BUGGY, cart, MENDED, requestChanges, START } from '../review/replies.ts';
import { contents, echo, MANIFEST, readJson, writeFiles } from '../setup/support.ts';
import { Gate, NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { startGateway } from '../support/gateway.ts';
import { connectAgent } from '../support/mcp.ts';
import { HOME, NODE, PACKAGE, startWindows, STATE, type Windows } from './windows.ts';

const REGISTRY_KEY = `HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts\\${HOST_NAME}`;
const CONFIGS = { '.claude.json': '{}', '.claude/settings.json': '{\r\n}\r\n', '.codex/config.toml': '# Mine.\r\n' };

let rig: Rig;
let windows: Windows;
let projects = 0;

beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS, extension: false, register: false });
  windows = await startWindows(rig.sandbox);
  writeFiles(windows.onLinux(HOME), CONFIGS);
});
afterAll(async () => {
  await windows.stop();
  await rig.stop();
});
beforeEach(() => rig.site.reset());

const dualbrain = async (args: string[], cwd?: string) => (await windows.dualbrain(args, { cwd })).value;
const inHome = (path: string) => windows.onLinux(`${HOME}\\${path}`);

/** A repository with a bug, checked out with CRLF as git for Windows does. */
function buggyProject() {
  const made = rig.sandbox.repository(START);
  made.git('config', 'core.autocrlf', 'true');
  made.git('config', 'core.filemode', 'false');
  made.git('checkout', '-qb', 'work');
  const cwd = `${HOME}\\my 项目 ${++projects}`;
  renameSync(made.root, windows.onLinux(cwd));
  const write = (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files))
      writeFiles(windows.onLinux(cwd), { [path]: text.replaceAll('\n', '\r\n') });
  };
  write({ ...START, ...BUGGY });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: windows.onLinux(cwd), env: rig.sandbox.env, stdio: 'pipe' })
      .toString()
      .trim();
  return { cwd, write, git };
}

/** Wine shows each Windows process as a Linux one. */
function killWorkers() {
  const rows = execFileSync('ps', ['axeww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: 2 ** 28 }).split(
    '\n',
  );
  const ours = rows.filter((row) => row.includes('cli.js worker') && row.includes(`WINEPREFIX=${rig.sandbox.dir}/`));
  expect(ours).not.toEqual([]);
  for (const row of ours) process.kill(Number.parseInt(row), 'SIGKILL');
}

async function agentIn(cwd: string, { inJobObject = false } = {}) {
  const { command, args, env } = readJson(inHome('.claude.json')).mcpServers.dualbrain;
  const IN_JOB = [command, ...args].map((word) => `"${word}"`).join(' ');
  const server = windows.commandFor(inJobObject ? ['C:\\in-job-object.exe'] : [command, ...args], {
    cwd,
    env: { ...env, IN_JOB },
  });
  const agent = await connectAgent(rig.sandbox, { server });
  onTestFinished(() => agent.close());
  return agent;
}

test('inside a packaged app, setup and doctor stop and say where to run', async () => {
  const LOCALAPPDATA = `${HOME}\\AppData\\Local\\Packages\\Claude_abc\\LocalCache\\Local`;
  mkdirSync(windows.onLinux(LOCALAPPDATA), { recursive: true });
  for (const command of ['setup', 'doctor']) {
    expect((await windows.dualbrain([command], { env: { LOCALAPPDATA } })).value.error).toEqual({
      code: 'inside_app_package',
      message: expect.stringMatching(/Claude_abc.*PowerShell/),
    });
  }
  expect(contents(windows.onLinux(LOCALAPPDATA))).toEqual({});
});

test('setup registers the host, and a second run finds everything in place', async () => {
  expect(await dualbrain(['setup', '--notify'])).toMatchObject({ error: null });
  const { changes } = await dualbrain(['setup']);
  expect(changes).toContainEqual(expect.objectContaining({ path: REGISTRY_KEY }));
  expect(changes.filter(({ action }: any) => action !== 'unchanged')).toEqual([]);
  await dualbrain(['config', 'send_gap_seconds', '0']);
});

test('the browser starts the batch file, and doctor passes with a live message', async () => {
  const manifest = readJson(windows.onLinux(`${STATE}\\program\\${HOST_NAME}.json`));
  const line = `""${manifest.path}" chrome-extension://${EXTENSION_ID}/ --parent-window=0"`;
  const { command, args } = windows.commandFor(['cmd.exe', '/d', '/s', '/c', line], { windowsVerbatimArguments: true });
  const path = join(rig.sandbox.dir, 'host.sh');
  writeFileSync(path, `#!/bin/sh\nexec ${[command, ...args].map(shellQuote).join(' ')}\n`, { mode: 0o755 });
  writeFiles(rig.sandbox.dir, { [`profile-1/${MANIFEST}`]: JSON.stringify({ ...manifest, path }) });
  rig.browser = await rig.addBrowser({
    debug: true,
    register: false,
    extension: windows.onLinux(`${STATE}\\program\\extension`),
  });
  await expect.poll(async () => (await dualbrain(['status'])).browser.connected).toBe(true);

  rig.site.reply(echo);
  expect(await dualbrain(['doctor', '--live'])).toMatchObject({ ok: true, error: null });
});

test('20 reviews, four at a time, all complete while another program keeps opening their records', async () => {
  const scanner = `const fs = require('fs'), jobs = process.argv[1];
    setInterval(() => {
      for (const id of fs.existsSync(jobs) ? fs.readdirSync(jobs) : [])
        fs.open(jobs + '/' + id + '/job.json', (error, file) => error || setTimeout(() => fs.closeSync(file), 40));
    }, 100).unref();
    const end = setInterval(() => fs.existsSync('done') && process.exit(), 100);`;
  const scanning = windows.start([NODE, '-e', scanner, `${STATE}\\jobs`]);
  rig.site.replyAlways(requestChanges(BUG));
  const lane = async () => {
    const jobs = [];
    for (let count = 0; count < 5; count++) jobs.push(await dualbrain(['review'], buggyProject().cwd));
    return jobs;
  };
  const jobs = (await Promise.all([lane(), lane(), lane(), lane()])).flat();
  writeFileSync(inHome('done'), '');
  expect(await scanning).toMatchObject({ status: 0, stderr: '' });

  const wanted = { state: 'completed', error: null, findings: [{ file: 'src/cart.js', line: 5, verified: true }] };
  expect(jobs).toMatchObject(Array(20).fill(wanted));
  expect(rig.site.messages).toHaveLength(20);
}, 600_000);

test('a file whose line ends alone differ from the commit is no change', async () => {
  const { files } = await dualbrain(['review', '--dry-run'], buggyProject().cwd);
  expect(files.filter(({ role }: any) => role === 'change')).toMatchObject([{ path: 'src/cart.js' }]);
});

test('a topic goes from a finding to an approval in one chat', async () => {
  const { cwd, write } = buggyProject();
  rig.site.reply(requestChanges(BUG), approve);
  expect(await dualbrain(['review', '--topic', '税'], cwd)).toMatchObject({ verdict: 'changes_requested' });
  write(MENDED);
  const second = await dualbrain(['review', '--topic', '税'], cwd.toUpperCase());
  expect(second).toMatchObject({ verdict: 'approved', round: 2, stale: false, fixed: [{ title: BUG.title }] });
  expect(new Set(rig.site.messages.map(({ chatId }) => chatId)).size).toBe(1);
});

test('cancel stops the answer', async () => {
  const gate = new Gate();
  rig.site.reply(['So far', gate]);
  const { id } = await dualbrain(['review', '--detach'], buggyProject().cwd);
  await gate.reached;
  expect(await dualbrain(['cancel', id])).toMatchObject({ state: 'cancelled' });
  await expect.poll(() => rig.site.messages[0]!.stoppedAt).toBeDefined();
});

test('resume collects the answer of a killed worker, and sends nothing again', async () => {
  const gate = new Gate();
  rig.site.reply((message) => [gate, approve(message)]);
  const { id } = await dualbrain(['review', '--detach'], buggyProject().cwd);
  await gate.reached;
  killWorkers();
  await expect.poll(async () => (await dualbrain(['job', id])).state).toBe('unknown');
  gate.open();
  expect(await dualbrain(['resume', id])).toMatchObject({ verdict: 'approved' });
  expect(rig.site.messages).toHaveLength(1);
});

test('the MCP server that setup registered reviews, and the hook wakes its agent with no shell', async () => {
  const { cwd, write } = buggyProject();
  const agent = await agentIn(cwd);
  rig.site.reply(requestChanges(BUG), approve);
  expect((await agent.finish('review')).text).toContain(`P1 src/cart.js:5 ${BUG.title}`);

  write(cart('return net;'));
  const { id, text } = await agent.call('review', { detach: true });
  const [hook] = readJson(inHome('.claude\\settings.json')).hooks.PostToolUse[0].hooks;
  const woken = await windows.start(
    [hook.command, ...hook.args],
    { env: { LOCALAPPDATA: 'C:\\' } },
    JSON.stringify({ tool_response: text }),
  );
  expect(woken).toMatchObject({ status: 2, stderr: expect.stringContaining(id) });
});

test('a job outlives an agent whose job object kills all that its MCP server started', async () => {
  const gate = new Gate();
  rig.site.reply((message) => [gate, approve(message)]);
  const agent = await agentIn(buggyProject().cwd, { inJobObject: true });
  const { id } = await agent.call('review', { detach: true });
  await gate.reached;
  await agent.close();
  gate.open();
  expect(await dualbrain(['job', id, '--wait'])).toMatchObject({ state: 'completed', verdict: 'approved' });
});

test("the stop gate's hooks run as Claude Code and Codex start them, and block until the work is approved", async () => {
  const { cwd, write } = buggyProject();
  expect(await dualbrain(['hook', 'install', 'stop', '--agents', 'claude,codex'], cwd)).toMatchObject({ error: null });
  async function fire(file: string, event: string) {
    const { command, args } = readJson(inHome(file)).hooks[event][0].hooks[0];
    const words = args ? [command, ...args] : ['cmd.exe', '/d', '/s', '/c', `"${command}"`];
    const options = { env: { LOCALAPPDATA: 'C:\\' }, windowsVerbatimArguments: !args };
    const { status, stdout, stderr } = await windows.start(words, options, JSON.stringify({ session_id: file, cwd }));
    expect([status, stderr]).toEqual([0, '']);
    return stdout;
  }

  for (const [index, file] of ['.claude\\settings.json', '.codex\\hooks.json'].entries()) {
    expect(await fire(file, 'UserPromptSubmit')).toBe('');
    expect(await fire(file, 'Stop')).toBe('');
    write(cart(`return net + ${index};`));
    expect(JSON.parse(await fire(file, 'Stop')).reason).toContain('Unread:\n  src/cart.js');
  }
  write(MENDED);
  rig.site.reply(approve);
  await dualbrain(['review', '--branch'], cwd);
  expect(await fire('.claude\\settings.json', 'Stop')).toBe('');
});

// This git has no shell to run hooks in, so the test starts the command that the script would.
test('the pre-push gate stops a commit until its CRLF files were approved', async () => {
  const { cwd, git } = buggyProject();
  expect(await dualbrain(['hook', 'install', 'pre-push'], cwd)).toMatchObject({ error: null });
  expect(readFileSync(windows.onLinux(`${cwd}\\.git\\hooks\\pre-push`), 'utf8')).toMatch(/^#!\/bin\/sh\n[^\r]*$/);
  const script = `printf '%s\\n' ${git('config', 'dualbrain.command')}`;
  const command = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trim().split('\n');
  git('commit', '-qam', 'Work');
  const refs = `refs/heads/work ${git('rev-parse', 'work')} refs/heads/main ${git('rev-parse', 'main')}\n`;
  const push = () => windows.start([...command, 'hook', 'run', 'pre-push', 'origin'], { cwd }, refs);

  expect(await push()).toMatchObject({ status: 1, stderr: expect.stringContaining('Unread:\n  src/cart.js') });
  rig.site.reply(approve);
  await dualbrain(['review', '--branch'], cwd);
  expect(await push()).toMatchObject({ status: 0, stderr: '' });
  const { checks } = await dualbrain(['doctor']);
  expect(checks).toContainEqual(expect.objectContaining({ status: 'ok', detail: expect.stringContaining('pre-push') }));
});

test('the archive reaches ChatGPT with forward slashes in its names, and without what is withheld', async () => {
  const { cwd, write } = buggyProject();
  write({ 'src/税/rate.js': 'export const rate = 1;\n', 'deploy/.env': 'HOST=inside\n' });
  // Only a person at a terminal can switch it on.
  await dualbrain(['project', 'add', cwd]);
  const stored = windows.onLinux(`${STATE}\\projects.json`);
  const projects = Object.keys(readJson(stored).projects).map((root) => [root, { archive: true }]);
  writeFileSync(stored, JSON.stringify({ format: 3, projects: Object.fromEntries(projects) }));
  rig.site.reply(approve);
  expect(await dualbrain(['review'], cwd)).toMatchObject({ state: 'completed', error: null });

  const names = Object.keys(unzipSync(rig.site.messages[0]!.uploads[0]!.bytes)).toSorted();
  expect(names).toEqual(['README.txt', 'repository/src/cart.js', 'repository/src/tax.js', 'repository/src/税/rate.js']);
});

test('a saved link lends the browser to a user who has none', async () => {
  const env = { DUALBRAIN_HOME: 'C:\\far' };
  const asFarUser = `Object.assign(process.env, ${JSON.stringify(env)}); require((process.argv[1] = ${JSON.stringify(PACKAGE)}));`;
  writeFileSync(windows.onLinux('C:\\far.cjs'), asFarUser);
  // Wine gives a hidden console no title, and Node aborts without one.
  expect(await dualbrain(['link', '--save', 'far', '--', 'node', '--title=far', 'C:\\far.cjs'])).toMatchObject({
    up: true,
  });
  rig.site.reply(approve);
  expect((await windows.dualbrain(['review'], { cwd: buggyProject().cwd, env })).value).toMatchObject({
    verdict: 'approved',
  });
  await dualbrain(['link', 'remove', 'far']);
});

test("the popup shows a job's result", async () => {
  const popup = await openPopup(rig);
  await popup.page.locator('.job').click();
  await popup.shows('Approved', '.status');
});

test('a search gets its answer', async () => {
  const gateway = await startGateway();
  onTestFinished(() => gateway.stop());
  await dualbrain(['provider', 'set', 'test', '--base-url', gateway.url, '--model', 'm', '--tool', 'web_search']);
  expect(await dualbrain(['search', 'q'])).toMatchObject({ answer: 'An answer.' });
});

test('uninstall, run from the package, gives back the configs and clears the registry', async () => {
  expect((await windows.start([NODE, PACKAGE, 'uninstall'])).status).toBe(0);
  for (const [path, text] of Object.entries(CONFIGS)) expect(readFileSync(inHome(path), 'utf8')).toBe(text);
  expect(existsSync(inHome('.codex\\hooks.json'))).toBe(false);
  expect((await windows.start(['reg', 'query', REGISTRY_KEY])).status).toBe(1);
  expect(existsSync(windows.onLinux(`${STATE}\\program`))).toBe(false);
});
