import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectAgent } from '../support/mcp.ts';
import { createSandbox } from '../support/sandbox.ts';

test('among several worktrees an agent must name its own, and the result names that folder', async () => {
  const sandbox = createSandbox();
  onTestFinished(() => sandbox.dispose());
  const { root, git, write } = sandbox.repository({ '.gitignore': 'trees/\n', 'a.ts': 'one\n' });
  write({ 'a.ts': 'two\n' });
  const { call, close } = await connectAgent(sandbox, { roots: [root] });
  onTestFinished(close);
  const dryRun = async (input = {}) => (await call('review', { dry_run: true, ...input })).text;
  expect(await dryRun()).toContain(`\nFolder: ${root}\n`);

  const own = join(root, 'trees', 'tax');
  git('worktree', 'add', '--detach', own);
  writeFileSync(join(own, 'a.ts'), 'three\n');
  const calls = {
    review: {},
    ask_chatgpt: { prompt: 'Why?' },
    run_codex: { prompt: 'Fix it', topic: 'tax', dry_run: true },
    record_execution: { command: 'npm test', exit_code: 0, workspace: '.' },
  };
  for (const [tool, input] of Object.entries(calls)) {
    const { isError, text } = await call(tool, input);
    expect([isError, text], tool).toEqual([true, expect.stringContaining('(workspace_needed)')]);
    expect(text).toContain(`${root}, ${own}.`);
  }
  expect(await dryRun({ workspace: own })).toContain(`\nFolder: ${own}\n`);
  expect((await call('list_jobs')).text).toBe('No jobs yet.');
  expect((await sandbox.run(['review', '--dry-run'], { cwd: own })).stdout).toContain(`\nFolder: ${own}\n`);

  rmSync(own, { recursive: true });
  expect(await dryRun()).toContain(`\nFolder: ${root}\n`);
});
