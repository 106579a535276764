import { spawnSync } from 'node:child_process';
import { afterAll, expect, test } from 'vitest';
import { CLI, createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

test.each([
  ['ask -', 500_000],
  ['ask Why? --file -', 8 * 1024 * 1024],
])('an endless standard input is refused at its limit: %s', (args, limit) => {
  const pipeline = ['-c', `yes | "$@" ${args} --dry-run`, 'sh', process.execPath, CLI];
  const { status, stderr } = spawnSync('sh', pipeline, { cwd: sandbox.dir, env: sandbox.env, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`longer than the limit of ${limit} characters`)]);
});
