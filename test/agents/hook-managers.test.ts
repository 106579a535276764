// The pre-push gate beside the real husky, lefthook and pre-commit.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { clone, env } from '../gates/support.ts';
import { approve, BUGGY, START } from '../review/replies.ts';
import { sandbox, script } from '../review/support.ts';
import { husky, lefthook } from './install.ts';

sandbox.env.PATH = dirname(lefthook()) + delimiter + sandbox.env.PATH;

const OWN_HOOK = 'cat > .git/seen.log';
const MANAGERS = {
  husky: { files: { '.husky/pre-push': `${OWN_HOOK}\n` }, install: [process.execPath, husky()] },
  lefthook: {
    files: { 'lefthook.yml': `pre-push:\n  commands:\n    own:\n      run: ${OWN_HOOK}\n      use_stdin: true\n` },
    install: ['lefthook', 'install'],
  },
  'pre-commit': {
    files: {
      '.pre-commit-config.yaml': `repos:
  - repo: local
    hooks:
      - { id: own, name: own, language: system, stages: [push], always_run: true, entry: "sh -c 'echo $PRE_COMMIT_REMOTE_BRANCH > .git/seen.log'" }
`,
    },
    install: ['pre-commit', 'install', '--hook-type', 'pre-push'],
  },
};

const CASES = Object.entries(MANAGERS).flatMap(([name, manager]) =>
  ['before', 'after'].map((order) => ({ name, order, ...manager })),
);

test.each(CASES)('with $name installed $order the gate, both run', async ({ order, files, install }) => {
  const { root, git, commit, push, cli, reviewBranch } = clone({ ...START, ...files });
  const installManager = () => execFileSync(install[0]!, install.slice(1), { cwd: root, env: env(), stdio: 'pipe' });
  if (order === 'before') installManager();
  expect((await cli('hook', 'install', 'pre-push')).status).toBe(0);
  installManager();
  expect(git('status', '-s'), 'no file of the project has changed').toBe('');
  commit(BUGGY);
  script(approve);
  expect(push('feature').output).toContain('dualbrain stopped the push of feature');
  await reviewBranch();

  // pre-commit tells its hooks of the first ref alone, and lefthook skips commands when HEAD has nothing to push.
  git('checkout', '-qb', 'second', 'main');
  commit({ 'more.js': 'export const more = 1;\n' });
  git('checkout', '-q', 'main');
  expect(push('feature', 'second')).toMatchObject({ passed: false, output: expect.stringContaining('more.js') });

  git('checkout', '-q', 'feature');
  rmSync(join(root, '.git/seen.log'), { force: true });
  expect(push('feature')).toMatchObject({ passed: true });
  expect(readFileSync(join(root, '.git/seen.log'), 'utf8')).toContain('refs/heads/feature');

  await cli('hook', 'remove', 'pre-push');
  expect(push('second')).toMatchObject({ passed: true });
  git('checkout', '-q', 'main');
  expect(git('status', '-s')).toBe('');
});

test.each([
  ['husky', { '.husky/pre-commit': 'true\n' }],
  ['lefthook', { 'lefthook.yml': 'pre-commit:\n  commands:\n    own:\n      run: "true"\n' }],
] as const)('%s with no pre-push hook has the gate too, before and after its next install', async (name, files) => {
  const { root, git, commit, push, cli } = clone({ ...START, ...files });
  const [program, ...args] = MANAGERS[name].install;
  const install = () => execFileSync(program!, args, { cwd: root, env: env(), stdio: 'pipe' });
  install();
  await cli('hook', 'install', 'pre-push');
  expect(git('status', '-s')).toBe('');
  commit(BUGGY);
  expect(push('feature').output).toContain('dualbrain stopped');
  install();
  expect(push('feature').output).toContain('dualbrain stopped');
  await cli('hook', 'remove', 'pre-push');
  expect([push('feature').passed, git('status', '-s')]).toEqual([true, '']);
});
