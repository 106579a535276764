import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/mcp.ts';
import { CLI } from '../support/sandbox.ts';
import { lines, sandbox, token } from './support.ts';

function project() {
  const repo = sandbox.repository({ '.brainignore': '*.sql\n', '.gitignore': '*.log\n', 'app/a.ts': 'one\n' });
  repo.write({
    'app/a.ts': `use("${token()}");\n`,
    'app/dump.sql': 'confidential dump\n',
    'app/debug.log': 'confidential log\n',
    'app/.env': 'confidential env\n',
    'other.ts': 'sibling\n',
  });
  return { ...repo, cwd: join(repo.root, 'app') };
}

test('from a subfolder, a review covers the repository under its rules, and names what it leaves out to both', async () => {
  const { value } = await sandbox.json(['review', '--dry-run'], { cwd: project().cwd });
  expect(value.message).toMatch(/\+use\("\*\*\*REDACTED[^]*\+sibling[^]*- app\/\.env[^]*- app\/dump\.sql/);
  expect(value.message).not.toContain('confidential');
  expect(value.notShown.map(({ path }: any) => path)).toEqual(['app/.env', 'app/dump.sql']);
});

test('an agent that was given a subfolder sends nothing from beside it', async () => {
  const { cwd, root } = project();
  const agent = await connectAgent(sandbox, { roots: [cwd] });
  const review = await agent.call('review', { dry_run: true });
  const attached = await agent.call('ask_chatgpt', { prompt: 'Why?', file: ['../other.ts'], dry_run: true });
  const widened = await agent.call('review', { workspace: root, dry_run: true });
  await agent.close();
  const [summary, file] = review.text.split('\n\nThe exact text is in ');
  expect(summary).toMatch(
    /^Dry run: 1 message of [\d,]+ characters.*\nFolder: .+\nHolds: 1 changed file\nMasked: 1 secret\nNot shown:\n +app\/\.env/,
  );
  expect(readFileSync(file, 'utf8')).toContain('app/a.ts');
  expect(readFileSync(file, 'utf8')).not.toContain('sibling');
  expect([attached.isError, widened.isError]).toEqual([true, true]);
});

test('a withheld attachment is refused before anything is sent', async () => {
  const { status, value } = await sandbox.json(['ask', 'Why?', '--file', '.env'], { cwd: project().cwd });
  expect([status, value.error.code]).toEqual([2, 'file_refused']);
});

test('attachments use the room that the model has, and a named one that does not fit is refused', async () => {
  const repo = sandbox.repository();
  repo.write({ 'big.ts': lines(3137), 'other.ts': lines(3000, 'other') });
  const ask = async (...args: string[]) =>
    (await sandbox.json(['ask', 'Why?', '--dry-run', ...args], { cwd: repo.root })).value;
  const both = ['-f', 'big.ts', '--file', 'other.ts'];
  expect((await ask(...both, '--effort', 'high')).message).toMatch(/3137: line number 3137[^]*3000: other number 3000/);
  expect((await ask(...both)).error).toMatchObject({
    code: 'file_refused',
    message: expect.stringContaining('one message holds'),
  });
  const matched = await ask('--file', '*.ts');
  expect(matched.message.length).toBeGreaterThan(75_000);
  expect(matched.message.length).toBeLessThanOrEqual(80_000);
  expect(matched.notShown).toMatchObject([{ reason: expect.stringContaining('cut after') }]);
});

test('an agent in a subfolder with no changes is told that the rest was not looked at', async () => {
  const repo = sandbox.repository({ 'app/a.ts': 'one\n' });
  repo.write({ 'other.ts': 'sibling\n' });
  const agent = await connectAgent(sandbox, { cwd: join(repo.root, 'app') });
  const review = await agent.call('review', { dry_run: true });
  await agent.close();
  expect(review.text).toContain('not the rest of its repository');
});

test('a file that is attached under two spellings is sent once', async () => {
  const args = ['ask', 'Why?', '--dry-run', '--file', 'a.ts', '--file', './a.ts'];
  const { value } = await sandbox.json(args, { cwd: project().cwd });
  expect(value.message.match(/^### .*/gm)).toEqual(['### app/a.ts (lines 1-1 of 1)']);
});

test.runIf(process.platform !== 'win32')('a pre-commit hook reviews what `git commit -a` is about to commit', () => {
  const repo = sandbox.repository({ 'a.ts': 'one\n', 'b.ts': 'one\n' });
  const hook = join(repo.root, '.git/hooks/pre-commit');
  repo.write({
    '.git/hooks/pre-commit': `#!/bin/sh\n'${process.execPath}' '${CLI}' review --staged --dry-run >.git/sent\n`,
  });
  chmodSync(hook, 0o755);
  repo.write({ 'a.ts': 'staged\n', 'b.ts': 'unstaged\n' });
  repo.git('add', 'a.ts');
  repo.git('commit', '-qam', 'Both');
  expect(readFileSync(join(repo.root, '.git/sent'), 'utf8')).toMatch(/\+staged[^]*\+unstaged/);
});
