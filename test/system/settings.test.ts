import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';

function withSettings(text: string | Buffer) {
  const sandbox = createSandbox();
  onTestFinished(() => sandbox.dispose());
  const path = join(sandbox.state, 'settings.json');
  mkdirSync(sandbox.state);
  writeFileSync(path, text);
  return { config: (...args: string[]) => sandbox.json(['config', ...args]), saved: () => readFileSync(path, 'utf8') };
}

test('a settings file with a BOM, CRLF and comments is read, and edited in place', async () => {
  const { config, saved } = withSettings('\uFEFF{\r\n\t// Small plan\r\n\t"context_budget": 9000,\r\n}\r\n');
  expect((await config()).value).toMatchObject({ context_budget: 9000, chats_at_once: 2 });
  expect((await config('temporary_chat', 'true')).value).toBe(true);
  expect(saved()).toContain('\t// Small plan\r\n\t"context_budget": 9000,\r\n\t"temporary_chat": true');
  expect((await config('browser_profile', '1234')).value).toBe('1234');
  expect((await config('context_budget', '--reset')).value).toBe(null);
});

test('a settings file that PowerShell saved in UTF-16 is read, and can be changed', async () => {
  const { config } = withSettings(Buffer.from('\uFEFF{ "context_budget": 9000 }\r\n', 'utf16le'));
  await config('temporary_chat', 'true');
  expect((await config()).value).toMatchObject({ context_budget: 9000, temporary_chat: true });
});

test('a bad value or name is refused, and changes nothing', async () => {
  const { config, saved } = withSettings('{}');
  for (const args of [
    ['chats_at_once', 'many'],
    ['chats_at_once', '0'],
    ['chatgpt_project', 'https://example.com/g/x'],
    ['constructor', '1'],
  ]) {
    expect(await config(...args)).toMatchObject({
      status: 2,
      value: { error: { message: expect.stringContaining(args[0]) } },
    });
  }
  expect(saved()).toBe('{}');
});

test.each([
  ['{\n"a": 1\n"b": 2}', 'bad_settings', 'line 3'],
  ['{"contxt_budget": 9000}', 'bad_settings', 'contxt_budget'],
  ['{"format": 99}', 'newer_format', 'Upgrade'],
])('a file that cannot be used is named with its fault, and left as it is (%#)', async (text, code, detail) => {
  const { config, saved } = withSettings(text);
  expect((await config('chats_at_once', '1')).value.error).toEqual({ code, message: expect.stringContaining(detail) });
  expect(saved()).toBe(text);
});

test('simultaneous changes all land', async () => {
  const { config } = withSettings('{}');
  const names = [
    'max_parts',
    'evidence_rounds',
    'evidence_requests',
    'chats_at_once',
    'send_gap_seconds',
    'search_daily_limit',
  ];
  await Promise.all(names.map((name) => config(name, '1')));
  expect((await config()).value).toMatchObject(Object.fromEntries(names.map((name) => [name, 1])));
});
