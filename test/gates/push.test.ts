import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { approve, approveFixed, BUG, BUGGY, MENDED, PNG, requestChanges, START } from '../review/replies.ts';
import { model, project, sandbox, script } from '../review/support.ts';
import { clone, env } from './support.ts';

const PASSED = { passed: true };
const stopped = (words: string) => ({ passed: false, output: expect.stringContaining(words) });

async function gated(files?: Record<string, string>) {
  const repository = clone(files);
  expect((await repository.cli('hook', 'install', 'pre-push')).status).toBe(0);
  return repository;
}

test('a push needs an approval of the very commits, and the gate names the review that is due', async () => {
  const { commit, write, git, push, reviewAsTold, reviewBranch } = await gated();
  script(requestChanges(BUG), approveFixed('F1'));
  commit(BUGGY);
  const unread = push('feature');
  expect(unread).toMatchObject(stopped('Unread:\n  src/cart.js'));
  expect(unread.output).toContain('dualbrain review --base origin/main --head feature');
  await reviewAsTold(unread);
  expect(push('HEAD')).toMatchObject(stopped(BUG.title));

  write(MENDED);
  expect((await reviewBranch()).verdict).toBe('approved');
  expect(push('feature').passed, 'the fix is not committed').toBe(false);
  commit();

  git('checkout', '-q', 'main');
  commit({ 'README.md': 'Hello\n' });
  expect(push('main').passed).toBe(false);
  expect(push('--no-verify', 'main')).toMatchObject(PASSED);
  git('rebase', '-q', 'main', 'feature');
  git('checkout', '-q', 'main');
  expect(push('feature')).toMatchObject(PASSED);
  git('merge', '-q', 'feature');
  expect(push('main')).toMatchObject(PASSED);
  expect(model.received).toHaveLength(2);
});

test('a token that only an earlier commit holds stops the push, until the commits are squashed', async () => {
  const token = (seed: string) => `connect('ghp_${seed.repeat(4).slice(0, 36)}');\n`;
  const { commit, git, push, reviewBranch } = await gated({ ...START, 'old.js': token('kL2mN4pQ6r') });
  script(approve);
  commit({ 'api.js': token('aB3dE5gH7j'), 'old.js': `${token('kL2mN4pQ6r')}one();\n` });
  commit({ 'api.js': 'connect(process.env.TOKEN);\n', 'old.js': 'two();\n' });
  expect((await reviewBranch()).verdict).toBe('approved');
  const refused = push('feature');
  expect(refused).toMatchObject(stopped("has a token in 'api.js'"));
  expect(refused.output).not.toContain('ghp_');

  git('reset', '-q', '--soft', 'main');
  git('commit', '-qm', 'Without the new token', 'api.js');
  commit({ 'old.js': `${token('kL2mN4pQ6r')}one();\n` });
  commit({ 'old.js': 'two();\n' });
  expect(push('feature'), 'the old token is on the remote already').toMatchObject(PASSED);
  expect(model.received).toHaveLength(1);
});

test('notes, deletions, pictures and tags on approved commits pass, and nothing unread rides along', async () => {
  const { commit, git, push, reviewBranch } = await gated();
  script(approve);
  commit(BUGGY);
  git('tag', '-am', 'On the way', 'v1');
  expect(push('v1')).toMatchObject(stopped('the push of v1'));
  commit(MENDED);
  await reviewBranch();
  git('notes', 'add', '-m', 'A note');
  git('tag', 'file', 'HEAD:src/tax.js');
  expect(push('v1', 'file', 'feature', 'refs/notes/commits')).toMatchObject(PASSED);
  git('tag', 'v0', 'main');
  expect(push('v0', ':feature')).toMatchObject(PASSED);

  git('checkout', '-qb', 'logo', 'main');
  commit({ 'logo.png': PNG });
  expect(push('logo')).toMatchObject(PASSED);
  git('checkout', '-qb', 'unseen', 'main');
  commit({ '.envrc': 'make install\n' });
  expect(push('feature', 'unseen')).toMatchObject(stopped('.envrc'));
  // A tag of the same name must not stand in for the branch.
  git('tag', 'unseen', 'main');
  expect(push('refs/heads/unseen').passed).toBe(false);
});

test("on a colleague's branch only one's own commits need an approval, and the trunk needs all of them", async () => {
  const { commit, git, push, reviewAsTold } = await gated();
  script(approve);
  commit(BUGGY);
  push('--no-verify', 'feature');
  commit({ 'mine.js': 'export const mine = 1;\n' });
  const refused = push('feature');
  expect(refused.output).not.toContain('src/cart.js');
  await reviewAsTold(refused);
  expect(push('feature:other')).toMatchObject(PASSED);
  expect(push('feature')).toMatchObject(PASSED);
  expect(push('feature:main')).toMatchObject(stopped('src/cart.js'));
  git('checkout', '-q', '--orphan', 'pages');
  commit();
  await reviewAsTold(push('pages'));
  expect(push('pages')).toMatchObject(PASSED);
});

test('a branch off develop keeps its approval through a rebase and a merge, and develop takes in nothing unread', async () => {
  const { commit, git, push, review } = await gated();
  function advanceDevelop(name: string) {
    git('checkout', '-q', 'develop');
    commit({ [name]: 'export const theirs = 1;\n' });
    push('--no-verify', 'develop');
    git('checkout', '-q', 'feature');
  }
  git('branch', 'develop');
  advanceDevelop('first.js');
  git('reset', '-q', '--hard', 'develop');
  commit(BUGGY);
  script(approve);
  await review({ scope: { since: 'develop' } }, null);
  expect(push('feature')).toMatchObject(PASSED);
  advanceDevelop('second.js');
  git('rebase', '-q', 'develop');
  expect(push('-f', 'feature')).toMatchObject(PASSED);
  advanceDevelop('third.js');
  git('merge', '-q', '--no-edit', 'develop');
  expect(push('feature')).toMatchObject(PASSED);

  commit({ 'unread.js': 'export const unread = 1;\n' });
  push('--no-verify', 'HEAD:refs/heads/draft');
  expect(push('feature'), 'it is only on another branch').toMatchObject(stopped('unread.js'));
  git('branch', 'origin/main');
  expect(push('feature:main'), "a local branch has the trunk's name").toMatchObject(stopped('unread.js'));
  commit({ 'read.js': 'export const read = 1;\n' });
  await review({ scope: { commit: 'HEAD' } }, null);
  expect(push('feature:develop')).toMatchObject(stopped('unread.js'));
});

const SHELL_HOOK = '#!/usr/bin/env bash\nset -e\necho "$1 $(cat)" > seen.log\n';
const NODE_HOOK = `#!${process.execPath}\nconst fs = require('fs');\nfs.writeFileSync('seen.log', process.argv[2] + ' ' + fs.readFileSync(0));\n`;

test.each([
  ['a shell script', '.git/hooks', SHELL_HOOK],
  ['another program', '.git/hooks', NODE_HOOK],
  ['a script under core.hooksPath', 'my hooks', SHELL_HOOK],
])('an existing hook that is %s still gets its input, and is given back as it was', async (_, folder, hook) => {
  const { root, git, write, commit, push, cli, reviewBranch } = clone();
  const path = join(root, folder, 'pre-push');
  write({ [`${folder}/pre-push`]: hook });
  if (!folder.startsWith('.git')) git('config', 'core.hooksPath', folder);
  expect((await cli('hook', 'install', 'pre-push')).value.error.message).toContain('not executable');
  chmodSync(path, 0o755);
  const state = () => [readFileSync(path, 'utf8'), readdirSync(join(root, folder)), git('config', '-l')];
  const before = state();
  await cli('hook', 'install', 'pre-push', '--dry-run');
  expect(state()).toEqual(before);
  await cli('hook', 'install', 'pre-push');
  const again = (await cli('hook', 'install', 'pre-push')).value.changes;
  expect(again).toMatchObject([{ action: 'unchanged' }, { action: 'unchanged' }]);

  commit(BUGGY);
  expect(push('feature').passed).toBe(false);
  script(approve);
  await reviewBranch();
  expect(push('feature')).toMatchObject(PASSED);
  expect(readFileSync(join(root, 'seen.log'), 'utf8')).toMatch(/^origin refs\/heads\/feature \w+ \S+ 0+\n$/);
  await cli('hook', 'remove', 'pre-push');
  expect(state()).toEqual(before);
});

test('a folder of hooks that repositories share gates only those that asked', async () => {
  const [first, second, third] = [clone(), clone(), clone()];
  for (const each of [first, second, third]) {
    each.git('config', 'core.hooksPath', '~/shared-hooks');
    each.commit(BUGGY);
  }
  for (const each of [first, second]) await each.cli('hook', 'install', 'pre-push');
  await first.cli('hook', 'remove', 'pre-push');
  expect([first, second, third].map(({ push }) => push('feature').passed)).toEqual([true, false, true]);
});

test('where hooks lie inside the project, every worktree gets the gate, and loses it again', async () => {
  const { root, git, commit, cli } = clone();
  const other = `${root}-other`;
  git('config', 'core.hooksPath', '.hooks');
  commit(BUGGY);
  git('worktree', 'add', '-q', other);
  await cli('hook', 'install', 'pre-push');
  const pushed = spawnSync('git', ['push', 'origin', 'HEAD'], { cwd: other, env: env(), encoding: 'utf8' });
  expect([pushed.stderr, git('-C', other, 'status', '-s')]).toEqual([expect.stringContaining('dualbrain stopped'), '']);
  await cli('hook', 'remove', 'pre-push');
  expect(existsSync(join(other, '.hooks/pre-push'))).toBe(false);
});

test('input that the gate cannot trust stops the push', async () => {
  const { root } = project();
  const run = (input: string, more = {}) =>
    sandbox.run(['hook', 'run', 'pre-push', 'origin'], { cwd: root, input, env: { ...env(), ...more } });
  expect((await run('\n')).status, 'all is up to date').toBe(0);
  expect((await run('origin\n')).status).toBe(2);
  expect((await run('', { PRE_COMMIT_REMOTE_NAME: 'origin' })).stderr).toContain('hook install pre-push');
});

test('setup mentions the gates, doctor finds a lost one, and uninstall undoes them', async () => {
  const [{ root }, other] = [sandbox.repository(BUGGY), sandbox.repository(BUGGY)];
  const run = (...args: string[]) => sandbox.run(args, { cwd: root });
  const gates = async () => (await sandbox.json(['doctor'])).value.checks.find(({ name }: any) => name === 'gates');
  const [hook, settings] = [join(root, '.git/hooks/pre-push'), join(sandbox.home, '.claude/settings.json')];
  expect((await run('setup', '--agents', 'claude', '--notify')).stdout).toMatch(/install pre-push[^]*install stop/);
  await run('hook', 'install', 'pre-push');
  await run('hook', 'install', 'stop', '--agents', 'claude');
  await sandbox.run(['hook', 'install', 'pre-push'], { cwd: other.root });
  rmSync(other.root, { recursive: true });
  expect(await gates()).toMatchObject({ status: 'ok', detail: `pre-push in ${root}, stop in ${root}` });
  rmSync(hook);
  expect(await gates()).toMatchObject({ status: 'failed', detail: expect.stringContaining('hook install pre-push') });
  await run('hook', 'install', 'pre-push');
  expect((await run('uninstall')).status).toBe(0);
  expect([hook, settings].filter((path) => existsSync(path))).toEqual([]);
  expect(readFileSync(join(root, '.git/config'), 'utf8')).not.toContain('command');
});
