import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { BUG, BUGGY, START } from '../review/replies.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

const folder = () => mkdtempSync(join(sandbox.dir, 'folder-'));
const jobFolders = () => (existsSync(join(sandbox.state, 'jobs')) ? readdirSync(join(sandbox.state, 'jobs')) : []);

function changed() {
  const { root, write } = sandbox.repository(START);
  write(BUGGY);
  return root;
}

test.each([
  ['not_a_repository', 2, ['review'], folder, '--workspace'],
  ['nothing_to_review', 2, ['review'], () => sandbox.repository(START).root, '--branch'],
  ['bad_ref', 2, ['review', '--base', 'no-such'], changed, 'git branch'],
  ['usage', 2, ['review', '--staged', '--commit', 'HEAD'], changed, 'only one'],
  ['file_refused', 2, ['ask', 'Why?', '--file', 'no-such.js'], changed, 'Attach'],
  ['unknown_effort', 2, ['ask', 'Why?', '--effort', 'heroic'], changed, 'extra-high'],
  ['not_set_up', 3, ['review'], changed, 'dualbrain setup'],
])('%s exits %i, names the fix and records no job', async (code, exit, args, place, fix) => {
  const { status, value } = await sandbox.json(args, { cwd: place() });
  expect({ status, value }).toEqual({
    status: exit,
    value: { error: { code, message: expect.stringContaining(fix) } },
  });
  expect(jobFolders()).toEqual([]);
});

test('after setup, a review says that the extension was never loaded', async () => {
  const env = { DUALBRAIN_HOME: folder() };
  await sandbox.run(['setup', '--user-data-dir', folder(), '--agents', 'none'], { env });
  const { value } = await sandbox.json(['review'], { cwd: changed(), env });
  expect(value.error).toEqual({ code: 'extension_missing', message: expect.stringContaining('Load unpacked') });
});

test.each([[['review']], [['ask', 'Why?', '--mode', 'diagnose']]])(
  'a dry run of %j needs no browser and leaves nothing behind',
  async (args) => {
    const env = { TMPDIR: folder() };
    const { status, stdout } = await sandbox.run([...args, '--dry-run'], { cwd: changed(), env });
    expect(status).toBe(0);
    expect(stdout).toContain(`+  ${BUG.quote}`);
    expect([...jobFolders(), ...readdirSync(env.TMPDIR)]).toEqual([]);
  },
);
