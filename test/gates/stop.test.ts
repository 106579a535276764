import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { approve, BUG, BUGGY, cart, MENDED, requestChanges } from '../review/replies.ts';
import { model, sandbox, script, work } from '../review/support.ts';
import { writeFiles } from '../setup/support.ts';
import { clone, env } from './support.ts';

const SETTINGS = join(sandbox.home, '.claude/settings.json');

/** Calls a hook as Claude Code does, and gives the reason if it blocks. */
function fire(event: string, input: object, more = {}): string | undefined {
  const { command } = JSON.parse(readFileSync(SETTINGS, 'utf8')).hooks[event].at(-1).hooks[0];
  const options = { input: JSON.stringify({ session_id: 'one', ...input }), env: { ...env(), ...more } };
  const { status, stdout } = spawnSync('sh', ['-c', command], { ...options, cwd: sandbox.dir, encoding: 'utf8' });
  expect(status).toBe(0);
  if (stdout === '') return undefined;
  expect(JSON.parse(stdout).decision).toBe('block');
  return JSON.parse(stdout).reason;
}

async function gated() {
  const repository = clone();
  expect((await repository.cli('hook', 'install', 'stop', '--agents', 'claude')).status).toBe(0);
  const cwd = join(repository.root, 'src');
  const start = (input = {}) => expect(fire('UserPromptSubmit', { cwd, ...input })).toBeUndefined();
  const stop = (input = {}, more = {}) => fire('Stop', { cwd, ...input }, more);
  return { ...repository, start, stop };
}

test("the agents' own settings stay, and come back byte for byte with the last gate", async () => {
  const own = '{\n  // Mine\n  "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] }\n}\n';
  writeFiles(sandbox.home, { '.gemini/settings.json': own });
  const [first, second] = [clone(), clone()];
  expect((await first.cli('hook', 'install', 'stop', '--agents', 'cursor')).status).toBe(2);
  for (const { cli } of [first, second]) await cli('hook', 'install', 'stop', '--agents', 'claude,codex,gemini');
  const gemini = () => readFileSync(join(sandbox.home, '.gemini/settings.json'), 'utf8');
  await first.cli('hook', 'remove', 'stop');
  expect(gemini().match(/say done|turn-start|turn-end/g)).toEqual(['say done', 'turn-start', 'turn-end']);
  for (const { write } of [first, second]) write(BUGGY);
  expect([first, second].map(({ root }) => Boolean(fire('Stop', { cwd: root })))).toEqual([false, true]);
  await second.cli('hook', 'remove', 'stop');
  expect([gemini(), existsSync(SETTINGS), second.git('status', '-s')]).toEqual([own, false, ' M src/cart.js\n']);
});

test('it tells the agent what is unread or open, once for each state of the code', async () => {
  const { write, commit, start, stop, reviewBranch } = await gated();
  script(requestChanges(BUG), approve);
  write(BUGGY);
  expect(stop()).toContain('Unread:\n  src/cart.js');
  expect(stop({ stop_hook_active: true })).toBeUndefined();
  await reviewBranch();

  start();
  commit({ 'notes.js': '// More\n' });
  expect(stop()).toMatch(new RegExp(`notes\\.js[^]*P1 src/cart\\.js:5 ${BUG.title}`));
  write(MENDED);
  await reviewBranch();
  expect(stop({ stop_hook_active: true })).toBeUndefined();
  write(BUGGY);
  expect(stop(), 'it has been told of this code').toBeUndefined();
  expect(model.received).toHaveLength(2);
});

test("a turn with no edits of the agent's own ends freely", async () => {
  const { root, git, write, commit, start, stop } = await gated();
  write(BUGGY);
  start();
  commit();
  expect(stop()).toBeUndefined();

  const yesterday = { ...env(), GIT_COMMITTER_DATE: new Date(Date.now() - 86_400_000).toISOString() };
  spawnSync('git', ['commit', '--amend', '--no-edit'], { cwd: root, env: yesterday });
  git('checkout', '-q', 'main');
  start();
  git('checkout', '-q', 'feature');
  expect(stop(), 'it only checked out a branch').toBeUndefined();

  start();
  write(MENDED);
  start({ session_id: 'two' });
  expect([stop({ session_id: 'two' }), stop()]).toEqual([undefined, expect.any(String)]);
});

test('an agent that edits after every block is let go', async () => {
  const { write, start, stop } = await gated();
  const blocks = [0, 1, 2, 3].map((count) => {
    write(cart(`return ${count};`));
    return Boolean(stop(count === 3 ? { loop_count: 3 } : { stop_hook_active: count > 0 }));
  });
  expect(blocks).toEqual([true, true, true, false]);
  start();
  write(MENDED);
  expect(stop()).toBeDefined();
});

test('it never blocks during a review, on a blocked topic, in a Codex task or on an error', async () => {
  const { root, write, stop, submit, review } = await gated();
  script(requestChanges(BUG));
  write(BUGGY);
  const running = await submit({ scope: { branch: true } }, 'named');
  // This process is the job's worker, so it must stay free to answer.
  const input = JSON.stringify({ cwd: root, session_id: 'one' });
  expect(await sandbox.run(['hook', 'run', 'turn-end'], { input, env: env() })).toMatchObject({
    stdout: '',
    stderr: '',
  });
  await work(running);

  const attempt = (count: number) => write(cart(`${BUG.quote} // Attempt ${count}`));
  attempt(1);
  expect(stop({}, { DUALBRAIN_CODEX_JOB: '1' })).toBeUndefined();
  await review({}, 'named');
  attempt(2);
  expect((await review({}, 'named')).state).toBe('blocked');
  expect(stop()).toBeUndefined();

  write({ ...MENDED, '.git/index': 'damaged' });
  expect([stop(), stop({ cwd: sandbox.dir }), stop({ cwd: 7 })]).toEqual([undefined, undefined, undefined]);
});

test('a new worktree has the gate too', async () => {
  const { root, git, start, stop } = await gated();
  const cwd = `${root}-other`;
  git('worktree', 'add', '-q', cwd);
  start({ cwd });
  writeFiles(cwd, BUGGY);
  expect(stop({ cwd })).toContain(cwd);
});
