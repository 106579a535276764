import { chmodSync, existsSync, lstatSync, mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installCodex } from '../codex/offline-codex.ts';
import { run } from './run.ts';
import { contents, newUser, read, readJson, writeFiles } from './support.ts';

const CODEX = join(import.meta.dirname, '../../node_modules/@openai/codex/bin/codex.js');
const CURSOR = '.cursor/mcp.json';
const TOML = '.codex/config.toml';

const CONFIGS = {
  '.gemini/config/mcp_config.json':
    '{\n\t// Mine.\n\t"mcpServers": {\n\t\t"db": { "command": "db" }, // Keep.\n\t},\n}\n',
  '.claude.json': '{"userID":"1","projects":{"/a":{"mcpServers":{}}},"big":12345678901234567890}',
  [TOML]: '# Mine.\r\nmodel = "gpt-6" # Keep.\r\n\r\n[mcp_servers.db]\r\ncommand = "db"\r\n',
  '.gemini/settings.json': '\uFEFF{\r\n    "theme": "暗" /* Keep. */\r\n}\r\n',
  [CURSOR]: '{\n  "mcpServers": {}\n}\n',
  '.config/Code/User/mcp.json': '{\n  "inputs": [],\n  "servers": {\n    // None yet.\n  }\n}',
};

function serverIn(home: string, file: string) {
  const text = read(home, file).replace('\uFEFF', '');
  const config = file === TOML ? parseToml(text) : parse(text);
  return (config.mcpServers ?? config.mcp_servers ?? config.servers).dualbrain;
}

describe.runIf(process.platform === 'linux')("agents' configs", () => {
  test('each agent that is found gets the server and the skill, and uninstall restores every byte', async () => {
    const user = newUser(CONFIGS);
    const before = contents(user.home);
    expect((await user.run(['setup', '--notify'])).status).toBe(0);

    for (const file of Object.keys(CONFIGS)) {
      const args = [join(user.program, 'bin/dualbrain'), 'mcp'];
      expect(serverIn(user.home, file)).toMatchObject({
        command: '/bin/sh',
        args,
        env: { DUALBRAIN_HOME: user.state },
      });
    }
    for (const file of [TOML, '.gemini/settings.json']) expect(read(user.home, file)).not.toMatch(/[^\r]\n/);
    for (const folder of ['.gemini/config', '.claude', '.codex', '.gemini', '.cursor', '.copilot']) {
      expect(read(user.home, folder, 'skills/dualbrain/SKILL.md')).toMatch(/^---\nname: dualbrain\ndescription: /);
    }
    expect((await user.run(['uninstall'])).status).toBe(0);
    expect(contents(user.home)).toEqual(before);
  });

  test('the entry starts a server that has the tools which the skill names', async () => {
    const user = newUser({ [CURSOR]: '' });
    await user.run(['setup']);
    await user.run(
      [
        'provider',
        'set',
        'any',
        '--base-url',
        'https://example.com',
        '--model',
        'm',
        '--tool',
        'web_search',
        '--key-stdin',
      ],
      {
        input: 'key',
      },
    );
    const agent = new Client({ name: 'agent', version: '1' });
    await agent.connect(new StdioClientTransport(serverIn(user.home, CURSOR)));
    onTestFinished(() => agent.close());

    const named = read(user.home, '.cursor/skills/dualbrain/SKILL.md').match(/(?<=`)([a-z]+_[a-z]+|review)(?=`)/g)!;
    expect((await agent.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
  });

  test('the real Codex reads its entry, and may add to the file before uninstall', async () => {
    const user = newUser();
    const offline = await installCodex(user);
    onTestFinished(offline.close);
    const { env } = user;
    const codex = async (...args: string[]) =>
      (await run(process.execPath, [CODEX, 'mcp', ...args], { env, cwd: user.dir })).stdout;
    await user.run(['setup']);
    expect(JSON.parse(await codex('list', '--json'))).toMatchObject([
      { name: 'dualbrain', enabled: true, transport: { command: '/bin/sh', env: { DUALBRAIN_HOME: user.state } } },
    ]);

    // Codex would otherwise keep the proxy from a search.
    expect(JSON.parse(await codex('get', 'dualbrain', '--json')).transport.env_vars).toContain('HTTPS_PROXY');

    await codex('add', 'db', '--', 'db');
    await user.run(['uninstall']);
    expect(JSON.parse(await codex('list', '--json'))).toMatchObject([{ name: 'db' }]);
    expect(read(offline.configPath)).toContain(offline.writtenConfig());
  });

  test('--agents names those to add whether found or not, and an unknown name stops everything', async () => {
    const user = newUser({ [CURSOR]: '{}' });
    const wrong = await user.json(['setup', '--agents', 'claude,emacs']);
    expect([wrong.status, wrong.value.error.code, existsSync(user.state)]).toEqual([2, 'usage', false]);

    await user.run(['setup', '--agents', 'claude-code, vscode']);
    expect(read(user.home, CURSOR)).toBe('{}');
    for (const file of ['.claude.json', '.config/Code/User/mcp.json'])
      expect(serverIn(user.home, file).type).toBe('stdio');
  });

  test.each([
    ['broken JSON', CURSOR, '{\n"mcpServers": {\n', /not valid JSON.*line 3/],
    ['UTF-16', CURSOR, Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
    ['a list of servers', CURSOR, '{"mcpServers": []}', /cannot be edited safely/],
    ['a key that comes twice', CURSOR, '{"mcpServers": {}, "mcpServers": {}}', /cannot be edited safely/],
    ["another program's entry", CURSOR, '{"mcpServers": {"dualbrain": {"command": "x"}}}', /another program/],
    ['broken TOML', TOML, 'model = \n', /not valid TOML on line 1/],
    [
      'a table inside a string',
      TOML,
      'note = """\n[mcp_servers.dualbrain]\nx\n[y]\n"""\n',
      /edited safely.*\{ command = "/,
    ],
  ])('a file with %s is refused and untouched, and other agents are still served', async (_, file, content, why) => {
    const user = newUser({ [file]: content, '.claude.json': '{}' });
    const before = contents(user.home)[file];
    const { status, value } = await user.json(['setup']);
    expect([status, contents(user.home)[file]]).toEqual([2, before]);
    expect(value.error.message).toContain(join(user.home, file));
    expect(value.error.message).toMatch(why);
    expect(serverIn(user.home, '.claude.json')).toBeDefined();
  });

  test.each([
    [['', '\uFEFF', '{\n}\n', '// None.', '{\r\n  "servers": {\r\n  }\r\n}'], 'mcp_servers = {}'],
    [['\n', '{ }', '{"mcpServers": { }}', '{}', '\uFEFF{\n\n}'], 'mcp_servers = { db = { command = "db" } } # Mine.\n'],
    [['{}', '{}', '{}', '{}', '{}'], '[profiles.a]\nmcp_servers = {}\n'],
  ])(
    'configs that hold nothing yet, and inline TOML, are served and come back byte for byte (%#)',
    async (json, toml) => {
      const names = Object.keys(CONFIGS).filter((name) => name !== TOML);
      const user = newUser({ ...Object.fromEntries(names.map((name, at) => [name, json[at]!])), [TOML]: toml });
      const before = contents(user.home);
      expect((await user.run(['setup'])).status).toBe(0);
      for (const name of Object.keys(CONFIGS)) expect(serverIn(user.home, name).env.DUALBRAIN_HOME).toBe(user.state);
      await user.run(['uninstall']);
      expect(contents(user.home)).toEqual(before);
    },
  );

  test.each(['{}', '{ db = { command = "db" } }'])(
    'an entry leaves the inline table %s after other edits too',
    async (table) => {
      const user = newUser({ [TOML]: `mcp_servers = ${table}\n` });
      await user.run(['setup']);
      expect(serverIn(user.home, TOML)).toBeDefined();
      writeFiles(user.home, { [TOML]: `model = "x"\n${read(user.home, TOML)}` });
      await user.run(['uninstall']);
      expect(read(user.home, TOML)).toBe(`model = "x"\nmcp_servers = ${table}\n`);
    },
  );

  test("a user's own dualbrain entry and an edited skill outlast setup and uninstall", async () => {
    const own = { [CURSOR]: '{"mcpServers": {"dualbrain": {"command": "dualbrain", "args": ["mcp"]}}}' };
    const edited = { '.cursor/skills/dualbrain/SKILL.md': 'My own words.' };
    const user = newUser(own);
    expect(await user.run(['setup'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/kept +Cursor MCP/) });
    writeFiles(user.home, edited);
    await user.run(['setup']);
    await user.run(['uninstall']);
    expect(contents(user.home)).toMatchObject({ ...own, ...edited });
  });

  test('what a user adds to the entry survives a move of the state folder', async () => {
    const user = newUser({ [TOML]: '' });
    await user.run(['setup']);
    const tuned = read(user.home, TOML).replace('"mcp" ]', '"mcp", "--admin" ]\n# Slow.\ntool_timeout_sec = 90');
    writeFiles(user.home, { [TOML]: `${tuned}LANG = "zh"\n` });
    const DUALBRAIN_HOME = join(user.dir, 'moved');
    await user.run(['setup'], { env: { DUALBRAIN_HOME } });
    expect(serverIn(user.home, TOML)).toEqual({
      command: '/bin/sh',
      env_vars: expect.arrayContaining(['HTTPS_PROXY']),
      args: [join(DUALBRAIN_HOME, 'program/bin/dualbrain'), 'mcp', '--admin'],
      omit_tools_from: ['code_mode', 'deferred'],
      tool_timeout_sec: 90,
      env: { DUALBRAIN_HOME, LANG: 'zh' },
    });
    expect(read(user.home, TOML)).toContain('# Slow.');
  });

  test('a config keeps its mode, and its link into a folder of dotfiles', async () => {
    const user = newUser({ 'dotfiles/mcp.json': '{}' });
    chmodSync(join(user.home, 'dotfiles/mcp.json'), 0o664);
    mkdirSync(join(user.home, '.cursor'));
    symlinkSync('../dotfiles/mcp.json', join(user.home, CURSOR));
    symlinkSync('dotfiles/not-yet.json', join(user.home, '.claude.json'));
    await user.run(['setup', '--agents', 'cursor,claude']);

    for (const file of ['dotfiles/mcp.json', 'dotfiles/not-yet.json']) expect(serverIn(user.home, file)).toBeDefined();
    expect(statSync(join(user.home, 'dotfiles/mcp.json')).mode & 0o777).toBe(0o664);
    await user.run(['uninstall']);
    for (const file of [CURSOR, '.claude.json']) expect(lstatSync(join(user.home, file)).isSymbolicLink()).toBe(true);
  });

  test('uninstall keeps the program while a config that starts it cannot be edited', async () => {
    const user = newUser({ [CURSOR]: '{}' });
    await user.run(['setup']);
    const whole = read(user.home, CURSOR);
    writeFileSync(join(user.home, CURSOR), `${whole}}`);
    expect([(await user.run(['uninstall'])).status, existsSync(user.program)]).toEqual([2, true]);
    writeFileSync(join(user.home, CURSOR), whole);
    expect([(await user.run(['uninstall'])).status, existsSync(user.program)]).toEqual([0, false]);
    expect(read(user.home, CURSOR)).toBe('{}');
  });

  test('wake-ups come only with --notify, once, beside the hooks that are there', async () => {
    const mine = { matcher: 'Edit', hooks: [{ type: 'command', command: 'lint' }] };
    const settings = JSON.stringify({ hooks: { PostToolUse: [mine] } });
    const user = newUser({ '.claude/settings.json': settings, '.gemini/config/config.json': '{}' });
    await user.run(['setup']);
    expect([read(user.home, '.claude/settings.json'), read(user.home, '.gemini/config/config.json')]).toEqual([
      settings,
      '{}',
    ]);

    for (const args of [['--notify'], ['--notify'], []]) await user.run(['setup', ...args]);
    const groups = readJson(user.home, '.claude/settings.json').hooks.PostToolUse;
    expect(groups).toMatchObject([mine, { hooks: [{ type: 'command', asyncRewake: true, timeout: 86_400 }] }]);
    expect('mcp__dualbrain__review').toMatch(new RegExp(groups[1].matcher));
    const hook = await run(
      '/bin/sh',
      ['-c', groups[1].hooks[0].command],
      { env: { HOME: user.home } },
      '{"tool_response":"No job."}',
    );
    expect(hook).toEqual({ status: 0, stdout: '', stderr: '' });

    expect(readJson(user.home, '.gemini/config/config.json')).toEqual({ sidecars: { dualbrain: { enabled: true } } });
    expect(readJson(user.home, '.gemini/config/sidecars/dualbrain/sidecar.json').args).toEqual([
      join(user.program, 'bin/dualbrain'),
      'notify',
      'antigravity',
    ]);
  });
});
