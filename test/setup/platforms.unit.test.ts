// What `setup` would write on macOS and Windows, checked as data.
import { expect, test } from 'vitest';
import { chooseAgents, serverAddition, wakeUps } from '../../native-host/setup/agents.ts';
import { registrations } from '../../native-host/setup/browsers.ts';
import { launchers } from '../../native-host/setup/launchers.ts';
import type { Machine } from '../../native-host/setup/machine.ts';
import { registryCommands } from '../../native-host/setup/registry.ts';
import { MANIFEST } from './support.ts';

const SUPPORT = '/Users/张 伟/Library/Application Support';
const MAC: Machine = {
  platform: 'darwin',
  home: '/Users/张 伟',
  state: `${SUPPORT}/dualbrain`,
  node: '/opt/homebrew/bin/node',
  env: {},
};
const HOME = 'C:\\Users\\张 伟';
const STATE = `${HOME}\\AppData\\Local\\dualbrain\\Data`;
const WINDOWS: Machine = {
  platform: 'win32',
  home: HOME,
  state: STATE,
  node: 'C:\\Program Files\\nodejs\\node.exe',
  env: { APPDATA: 'D:\\Roaming' },
};

const servers = (machine: Machine) =>
  chooseAgents(machine, 'antigravity,claude,codex,gemini,cursor,vscode').map((agent) => serverAddition(machine, agent));
const batchLines = (machine: Machine) => launchers(machine)[0]!.content.split('\r\n');

test("on macOS each browser gets a manifest, Brave in Chrome's folder", () => {
  expect(registrations(MAC).map(({ label, path }) => [label, path])).toEqual([
    ['Chrome, Brave', `${SUPPORT}/Google/Chrome/${MANIFEST}`],
    ['Chromium', `${SUPPORT}/Chromium/${MANIFEST}`],
    ['Edge', `${SUPPORT}/Microsoft Edge/${MANIFEST}`],
    ['Vivaldi', `${SUPPORT}/Vivaldi/${MANIFEST}`],
    ['Arc', `${SUPPORT}/Arc/User Data/${MANIFEST}`],
  ]);
  expect(servers(MAC).at(-1)!.path).toBe(`${SUPPORT}/Code/User/mcp.json`);
});

test('on Windows the registry names one manifest, which names the batch file with backslashes', () => {
  const [manifest, ...keys] = registrations(WINDOWS) as any[];
  expect(manifest.path).toBe(`${STATE}\\program\\com.dualbrain.host.json`);
  expect(JSON.parse(manifest.content).path).toBe(`${STATE}\\program\\bin\\dualbrain-host.bat`);
  expect(keys.map(registryCommands)).toEqual(
    ['Google\\Chrome', 'Chromium', 'Microsoft\\Edge'].map((browser) => {
      const key = `HKCU\\Software\\${browser}\\NativeMessagingHosts\\com.dualbrain.host`;
      return {
        add: ['add', key, '/ve', '/t', 'REG_SZ', '/d', manifest.path, '/f'],
        remove: ['delete', key, '/f'],
      };
    }),
  );
  expect(registrations(WINDOWS, 'C:\\profile')).toEqual(registrations(WINDOWS));
});

test('the batch file is silent, quotes its paths, and needs no code page for a user name in Chinese', () => {
  const lines = batchLines(WINDOWS);
  expect(lines[0]).toBe('@echo off');
  expect(lines).toContain('set "DUALBRAIN_NODE=C:\\Program Files\\nodejs\\node.exe"');
  expect(lines.at(-2)).toBe('"%DUALBRAIN_NODE%" "%~dp0..\\cli.js" native %*');
  expect(lines.join('')).toMatch(/^[ -~]+$/);
});

test("a Node below the user's folder is named in UTF-8, with its percent signs doubled", () => {
  const lines = batchLines({ ...WINDOWS, node: `${HOME}\\100%\\node.exe` });
  const named = lines.indexOf(`set "DUALBRAIN_NODE=${HOME}\\100%%\\node.exe"`);
  expect(lines.slice(0, Math.max(named, 0))).toContain('chcp 65001 >nul <nul');
});

test('on Windows agents start Node itself', () => {
  expect(servers(WINDOWS).map(({ path }) => path)).toEqual([
    ...[
      '.gemini\\config\\mcp_config.json',
      '.claude.json',
      '.codex\\config.toml',
      '.gemini\\settings.json',
      '.cursor\\mcp.json',
    ].map((file) => `${HOME}\\${file}`),
    'D:\\Roaming\\Code\\User\\mcp.json',
  ]);
  expect(servers(WINDOWS)[0]).toMatchObject({
    value: { command: WINDOWS.node, args: [`${STATE}\\program\\cli.js`, 'mcp'], env: { DUALBRAIN_HOME: STATE } },
  });
  expect(wakeUps(WINDOWS, chooseAgents(WINDOWS, 'claude')[0]!)).toMatchObject([
    {
      value: {
        hooks: [{ command: WINDOWS.node, args: [`${STATE}\\program\\bin\\dualbrain.cjs`, 'notify', 'claude'] }],
      },
    },
  ]);
});

test('on Linux the variables that move a config folder are followed', () => {
  const env = {
    XDG_CONFIG_HOME: '/xdg',
    CLAUDE_CONFIG_DIR: '/claude',
    CODEX_HOME: '/codex',
    GEMINI_CLI_HOME: '/gemini',
  };
  const linux: Machine = { platform: 'linux', home: '/home/a', state: '/state', node: '/node', env };
  expect(servers(linux).map(({ path }) => path)).toEqual([
    '/home/a/.gemini/config/mcp_config.json',
    '/claude/.claude.json',
    '/codex/config.toml',
    '/gemini/.gemini/settings.json',
    '/home/a/.cursor/mcp.json',
    '/xdg/Code/User/mcp.json',
  ]);
  expect(registrations(linux)[0]!.path).toBe(`/xdg/google-chrome/${MANIFEST}`);
  expect(registrations({ ...linux, env: { ...env, CHROME_CONFIG_HOME: '/c' } })[0]!.path).toBe(
    `/c/google-chrome/${MANIFEST}`,
  );
});
