// The real Claude Code and Gemini CLI, set up by `dualbrain setup` in a scratch home, against a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { chooseAgents, wakeUps } from '../../native-host/setup/agents.ts';
import { launchers } from '../../native-host/setup/launchers.ts';
import { approve, BUG, BUGGY, MENDED, requestChanges, START } from '../review/replies.ts';
import { run } from '../setup/run.ts';
import { writeFiles } from '../setup/support.ts';
import { Gate, NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { claudeCode, geminiCli } from './install.ts';
import { type Model, serveModel } from './models.ts';

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};
const CLAUDE = ['--print', '--allowedTools', 'mcp__dualbrain', '--permission-mode', 'default'];

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS });
  writeFiles(rig.sandbox.home, { '.gemini/settings.json': JSON.stringify(GEMINI_SETTINGS) });
  expect((await rig.sandbox.run(['setup', '--agents', 'claude,gemini', '--notify'])).status).toBe(0);
});
afterAll(() => rig.stop());
beforeEach(() => rig.reset());

/** A project with a bug, and an environment that holds nothing of whoever runs the tests. */
async function prepare(model: Model) {
  const { url, close } = await serveModel(model);
  onTestFinished(close);
  const project = rig.sandbox.repository(START);
  project.write(BUGGY);
  const env = {
    PATH: process.env.PATH,
    HOME: rig.sandbox.home,
    TMPDIR: rig.sandbox.dir,
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'none',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Otherwise the model must first search for dualbrain's tools.
    ENABLE_TOOL_SEARCH: 'false',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'none',
  };
  return { cwd: project.root, env };
}

const recordThenReview: Model = (results) => {
  const last = results.at(-1) ?? '';
  if (results.length === 0)
    return { tool: 'record_execution', input: { command: 'npm test', exit_code: 0, output: '7 passed' } };
  if (results.length === 1) return { tool: 'review', input: {} };
  if (last.includes('Not finished'))
    return { tool: 'get_job', input: { id: /Job ([\w-]+)/.exec(last)![1], wait: true } };
  return { say: last };
};

const AGENTS: [string, () => string, string[]][] = [
  ['Claude Code', claudeCode, CLAUDE],
  ['Gemini CLI', geminiCli, ['--model', 'gemini-2.5-pro', '--approval-mode', 'yolo']],
];

test.each(AGENTS)(
  "%s records a run, and gets ChatGPT's review of its folder with that run attached",
  async (_, program, args) => {
    rig.site.reply(requestChanges(BUG));
    const { stdout, stderr } = await run(program(), args, await prepare(recordThenReview), 'Get a review');
    expect(stdout, stderr).toContain('Verdict: changes_requested');
    expect(stdout).toContain(`P1 src/cart.js:5 ${BUG.title}`);
    expect(rig.site.messages).toMatchObject([{ text: expect.stringContaining(BUG.quote) }]);
    expect(rig.site.messages[0]!.text).toContain('7 passed');
  },
);

test.each(['a shell command', 'a program with arguments, as on Windows'])(
  'an idle Claude Code is woken when its review ends, by a hook that is %s',
  async (form) => {
    if (form.includes('Windows')) useWindowsHook();
    const gate = new Gate();
    rig.site.reply((message) => [gate, approve(message)]);
    const place = await prepare((results, request) => {
      if (results.length === 0) return { tool: 'review', input: { detach: true } };
      return { say: request.includes('has ended') ? 'Woken.' : 'Idle.' };
    });
    const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const claude = spawn(claudeCode(), [...CLAUDE, ...streams], place);
    onTestFinished(async () => {
      claude.kill();
      await once(claude, 'close');
    });
    let output = '';
    claude.stdout.on('data', (bytes) => (output += bytes));
    claude.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: 'Get a review' } })}\n`);

    await expect.poll(() => output).toContain('"result":"Idle."');
    gate.open();
    await expect.poll(() => output).toContain('"result":"Woken."');
  },
);

test.each(AGENTS)('%s is stopped once after an edit, and not after a turn without one', async (_, program, args) => {
  let edit = () => {};
  const place = await prepare((_results, request) => {
    edit();
    return { say: /Unread:.*src\/cart\.js.*stop gate/.test(request) ? 'Told.' : 'Done.' };
  });
  const { cwd } = place;
  await rig.sandbox.run(['hook', 'install', 'stop', '--agents', 'claude,gemini'], { cwd });
  writeFiles(cwd, { 'by-hand.js': '// Written by the user\n' });
  const idle = await run(program(), args, place, 'Explain the cart');
  expect(idle.stdout.trim(), idle.stderr).toBe('Done.');

  edit = () => writeFiles(cwd, MENDED);
  const { stdout, stderr } = await run(program(), args, place, 'Fix the cart');
  expect(stdout.match(/Told\./g), stdout + stderr).toHaveLength(1);
  expect(rig.site.messages).toEqual([]);
});

function useWindowsHook() {
  const { home, state } = rig.sandbox;
  const machine = { platform: 'win32' as const, home, state, node: process.execPath, env: {} };
  const onLinux = (path: string) => path.replaceAll('\\', '/');
  const { path, content } = launchers(machine).at(-1)!;
  writeFileSync(onLinux(path), content);
  const [{ value }] = wakeUps(machine, chooseAgents(machine, 'claude')[0]!) as any;
  value.hooks[0].args = value.hooks[0].args.map(onLinux);
  writeFileSync(join(home, '.claude/settings.json'), JSON.stringify({ hooks: { PostToolUse: [value] } }));
}
