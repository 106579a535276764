import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, token } from '../context/support.ts';

/** Has the program meet a fault that it does not expect, which names a secret, whenever it writes a file of this name. */
function faultAt(name: string) {
  const script = join(sandbox.dir, `fault-${name}.cjs`);
  writeFileSync(
    script,
    `const fs = require('node:fs'), rename = fs.renameSync;
    fs.renameSync = (from, to) => { if (to.includes('${name}')) throw new TypeError('Broke at ${token()}'); rename(from, to); };`,
  );
  return { NODE_OPTIONS: `--require ${script}` };
}

const logIn = (message: string) => readFileSync(/The log is (.+)/.exec(message)![1], 'utf8');

test("an internal error names a log, which has the stack in the source's terms and no secret", async () => {
  const { root: cwd, write } = sandbox.repository({ 'a.txt': 'one\n' });
  write({ 'a.txt': 'two\n' });
  const env = {
    ...faultAt('turn-1'),
    PATH: `${join(import.meta.dirname, '../../node_modules/.bin')}:${process.env.PATH}`,
  };
  const job = (await sandbox.json(['review', '--reviewer', 'codex'], { cwd, env })).value;
  const dryRun = (await sandbox.json(['review', '--dry-run'], { cwd, env: faultAt('manifest') })).value;
  expect(job.error.message).toContain(join('jobs', job.id));
  for (const { code, message } of [job.error, dryRun.error]) {
    expect([code, logIn(message)]).toEqual([
      'internal',
      expect.stringMatching(/TypeError: Broke at \*+REDACTED[^]*native-host\/system\/stored\.ts:\d+/),
    ]);
    expect(message).not.toContain(token());
  }
});

test('a worker with nothing to say leaves no log', async () => {
  const state = join(sandbox.dir, 'quiet');
  await sandbox.run(['review'], { cwd: sandbox.repository({ 'a.txt': '' }).root, env: { DUALBRAIN_HOME: state } });
  await expect.poll(() => readdirSync(join(state, 'logs'))).toEqual([]);
});
