// The stop gate in the real Codex, against a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { installCodex } from '../codex/offline-codex.ts';
import { say } from '../codex/responses-server.ts';
import { BUGGY, MENDED, START } from '../review/replies.ts';
import { run } from '../setup/run.ts';
import { createSandbox, type Files } from '../support/sandbox.ts';

/** What `/hooks` writes to Codex's config when the user approves each hook. */
async function approvals(place: { cwd: string; env: NodeJS.ProcessEnv }) {
  const server = spawn('codex', ['app-server'], place);
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  send({ method: 'initialized' });
  send({ id: 2, method: 'hooks/list', params: {} });
  let hooks: any[] = [];
  createInterface(server.stdout).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    if (id !== 2) return;
    hooks = result.data[0].hooks;
    server.stdin.end();
  });
  await once(server, 'close');
  expect(hooks.map(({ trustStatus }) => trustStatus)).toEqual(['untrusted', 'untrusted']);
  return hooks.map(({ key, currentHash }) => `hooks.state."${key}".trusted_hash = "${currentHash}"\n`).join('');
}

test('Codex is stopped once after an edit, and not after a turn without one', async () => {
  const sandbox = createSandbox();
  const codex = await installCodex(sandbox);
  onTestFinished(() => (codex.close(), sandbox.dispose()));
  const { root: cwd, write } = sandbox.repository(START);
  const place = { cwd, env: sandbox.env };
  expect((await sandbox.run(['hook', 'install', 'stop', '--agents', 'codex'], { cwd })).stdout).toContain('/hooks');
  codex.configure(await approvals(place));

  const doneAfter = (files: Files) => () => (write(files), say('Done.'));
  codex.script(doneAfter({}), doneAfter(MENDED), say('Told.'));
  write(BUGGY);
  expect((await run('codex', ['exec', 'Explain the cart'], place)).stdout.trim()).toBe('Done.');
  expect((await run('codex', ['exec', 'Fix the cart'], place)).stdout.trim()).toBe('Told.');
  expect(codex.requests.map(({ raw }) => /Unread:.*src\/cart\.js/.test(raw))).toEqual([false, false, true]);
});
