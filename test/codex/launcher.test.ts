import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../native-host/system/programs.ts';
import { finish } from './responses-server.ts';
import { setUp } from './support.ts';

const MODULES = join(import.meta.dirname, '../../node_modules');

/** A PATH as bare as Chrome's: no Codex and no Node, but a `codex` that the repository could supply. */
async function withBarePath() {
  const context = await setUp();
  const { sandbox, repo, cli, settings } = context;
  writeFileSync(join(repo.root, 'codex'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const use = (codexPath?: string) =>
    settings({ git_path: findProgram(['git'], () => undefined), codex_path: codexPath });
  const run = () => cli(['codex', 'Work', '--topic', 'Task'], { env: { PATH: `.:${join(sandbox.dir, 'none')}` } });
  return { ...context, use, run };
}

test('without Codex the request is refused with the way to install it, and no job is recorded', async () => {
  const { cli, use, run } = await withBarePath();
  use();
  expect((await run()).value.error).toEqual({ code: 'codex_missing', message: expect.stringContaining('npm install') });
  expect((await cli(['jobs'])).value).toEqual([]);
});

test.each([
  ["npm's link", 'codex', undefined],
  ["pnpm's shell script", 'codex', '#!/bin/sh\nexec node "${0%/*}/node_modules/@openai/codex/bin/codex.js" "$@"\n'],
  [
    "npm's batch file for Windows",
    'codex.cmd',
    '@ECHO off\r\nSET dp0=%~dp0\r\nSET "_prog=%dp0%\\node.exe"\r\n"%_prog%"  "%dp0%\\node_modules\\@openai\\codex\\bin\\codex.js" %*\r\n',
  ],
])('codex_path starts Codex through %s', async (_, name, content) => {
  const { sandbox, codex, use, run } = await withBarePath();
  const folder = join(sandbox.dir, 'Program Files');
  mkdirSync(folder);
  symlinkSync(MODULES, join(folder, 'node_modules'));
  if (content) writeFileSync(join(folder, name), content, { mode: 0o755 });
  else symlinkSync(join(MODULES, '@openai/codex/bin/codex.js'), join(folder, name));
  use(join(folder, name));
  codex.script(finish('Done'));

  expect((await run()).value).toMatchObject({ state: 'completed', answer: 'Done' });
});
