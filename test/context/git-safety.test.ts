import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { afterEach, expect, test, vi } from 'vitest';
import { settingsFile } from '../../native-host/system/settings.ts';
import { CLI } from '../support/sandbox.ts';
import { editsNow, lines, attach, sandbox, served, scratchFolder, sent, snapshotOf, titles } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const fileStamps = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => [
    path,
    statSync(join(folder, path)).mtimeMs,
  ]);

test('no program that a repository configures is run, and nothing in it is written', async () => {
  const library = sandbox.repository({ 'lib.ts': 'one\n', '.gitattributes': '* filter=inner\n' });
  const repo = sandbox.repository({
    '.gitattributes': '*.f filter=a=b\n*.p filter=p\n*.ts diff=x\n',
    'a.f': 'a\n',
    'a.p': 'p\n',
    'a.ts': 'one\n',
  });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  repo.commit({ 'a.ts': 'two\n' });
  repo.write({ 'a.ts': 'staged\n' });
  repo.git('add', 'a.ts');
  repo.write({ 'a.ts': 'three\r\n', 'a.f': 'b\r\n' });
  for (const path of ['a.p', 'lib/lib.ts']) utimesSync(join(repo.root, path), 1, 1);

  const marker = join(scratchFolder(), 'ran');
  const program = join(repo.root, '.git/hooks/post-index-change');
  writeFileSync(program, `#!/bin/sh\ntouch '${marker}'\nexit 1\n`, { mode: 0o755 });
  const settings =
    'core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.a=b.clean filter.p.process gpg.program';
  for (const name of settings.split(' ')) repo.git('config', name, program);
  for (const name of ['log.showSignature', 'filter.p.required', 'submodule.recurse']) repo.git('config', name, 'true');
  for (const name of ['filter.inner.clean', 'core.fsmonitor', 'diff.external'])
    repo.git('-C', 'lib', 'config', name, program);

  const before = fileStamps(repo.root);
  for (const scope of [
    { type: 'uncommitted' },
    { type: 'staged' },
    { type: 'base', ref: 'HEAD~' },
    { type: 'commit', ref: 'HEAD' },
  ] as const) {
    const snapshot = await snapshotOf(repo.root, scope);
    expect(titles(snapshot.files)).toContainEqual(expect.stringMatching(/^a\.ts \(modified/));
    expect((await served(snapshot.evidence, { type: 'search', text: 'diff=x' })).text).toMatch(
      /### \.gitattributes\n[^]*^3: /m,
    );
    expect(await editsNow(snapshot)).toEqual(snapshot.survey.reviewed);
  }
  await attach(repo.root, ['a.ts']);
  expect(existsSync(marker)).toBe(false);
  expect(fileStamps(repo.root)).toEqual(before);

  expect(() => repo.git('status')).toThrow();
  expect(existsSync(marker)).toBe(true);
});

test("a hook's variables, a replaced commit and display settings do not change what is reviewed", async () => {
  const other = sandbox.repository({ 'other.ts': 'other\n' });
  const repo = sandbox.repository({ 'a.ts': 'one\n' });
  repo.commit({ 'a.ts': 'two\n' });
  repo.git('replace', 'HEAD', 'HEAD~');
  for (const setting of [
    'color.ui always',
    'status.showUntrackedFiles no',
    'diff.noprefix true',
    `core.worktree ${other.root}`,
  ]) {
    repo.git('config', ...setting.split(' '));
  }
  repo.write({ 'new.ts': 'new\n' });
  vi.stubEnv('GIT_DIR', join(other.root, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', join(other.root, '.git/index'));

  expect(titles((await snapshotOf(repo.root)).files)).toEqual(['new.ts (added)']);
  expect(sent(await snapshotOf(repo.root, { type: 'commit', ref: 'HEAD' }))).toContain('\n-one\n+two\n');
});

test("the user's global excludes hold", async () => {
  const repo = sandbox.repository({ 'a.ts': 'one\n' });
  const config = scratchFolder();
  writeFileSync(join(config, 'ignore'), '*.private\n');
  writeFileSync(join(config, 'gitconfig'), `[core]\nexcludesFile = ${join(config, 'ignore')}\n`);
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(config, 'gitconfig'));
  repo.write({ 'a.ts': 'two\n', 'notes.private': 'mine\n' });
  expect(titles((await snapshotOf(repo.root)).files)).toEqual(['a.ts (modified)']);
});

test('where PATH has no git, the git_path setting finds it', async () => {
  const repo = sandbox.repository();
  repo.write({ 'a.ts': 'one\n' });
  const program = join(scratchFolder(), 'git');
  symlinkSync(await which('git'), program);
  vi.stubEnv('PATH', '.');
  await expect(snapshotOf(repo.root)).rejects.toMatchObject({ code: 'git_missing' });
  settingsFile.set(['git_path'], program);
  expect((await snapshotOf(repo.root)).files).toHaveLength(1);
});

function partialClone(...options: string[]) {
  const origin = sandbox.repository({
    'out/.gitattributes': '*.x text\n',
    'out/.brainignore': '*.csv\n',
    'out/a.csv': 'a\n',
  });
  for (const count of [1, 2, 3]) origin.commit({ 'in/a.ts': `${count}\n` });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const root = scratchFolder();
  origin.git('clone', '-q', ...options, `file://${origin.root}`, root);
  return { root, git: (...args: string[]) => origin.git('-C', root, ...args) };
}

test('a sparse clone without blobs is reviewed, though it lacks the rule files outside its cone', async () => {
  const { root, git } = partialClone('--filter=blob:none', '--sparse');
  git('sparse-checkout', 'set', 'in');
  writeFileSync(join(root, 'in/a.ts'), 'new\n');
  const snapshot = await snapshotOf(root);
  expect(titles(snapshot.files)).toEqual(['in/a.ts (modified)']);
  expect((await snapshot.view()).paths()).toEqual(['in/a.ts']);

  mkdirSync(join(root, 'out'));
  writeFileSync(join(root, 'out/b.csv'), 'private\n');
  await expect(snapshotOf(root)).rejects.toMatchObject({ code: 'history_missing' });
});

test('a clone without trees needs only the two ends of a range', async () => {
  const { root, git } = partialClone('--filter=tree:0');
  const scope = { type: 'base', ref: 'HEAD~3' } as const;
  await expect(snapshotOf(root, scope)).rejects.toMatchObject({ code: 'history_missing' });
  git('diff', 'HEAD~3', 'HEAD');
  expect(titles((await snapshotOf(root, scope)).files)).toEqual(['in/a.ts (added)']);
});

test('a change with too much text is refused from its sizes', async () => {
  const repo = sandbox.repository();
  repo.write(Object.fromEntries([1, 2, 3, 4, 5].map((name) => [`${name}.js`, Buffer.alloc(7_000_000, `${name}\n`)])));
  await expect(snapshotOf(repo.root)).rejects.toThrow(/hold 34 MB, and the limit is 32 MB/);
});

test('an interrupted dry run leaves no folder behind, and removes those of runs that were killed', async () => {
  const repo = sandbox.repository();
  repo.write({ 'a.js': lines(50_000) });
  const TMPDIR = scratchFolder();
  const abandoned = join(TMPDIR, 'dualbrain-preview-old');
  mkdirSync(abandoned);
  utimesSync(abandoned, 1, 1);
  const watcher = watch(
    TMPDIR,
    (_, name) => name !== 'dualbrain-preview-old' && child.kill('SIGINT') && watcher.close(),
  );
  const child = spawn(process.execPath, [CLI, 'review', '--dry-run'], {
    cwd: repo.root,
    env: { ...sandbox.env, TMPDIR },
  });
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
