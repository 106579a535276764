import { chmodSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changedBetween, readTreeState } from '../../native-host/context/git/tree-state.ts';
import { lines, sandbox, scratchFolder, snapshotOf, titles } from './support.ts';

describe('the diff since an earlier round', () => {
  test('has what was edited, added, renamed or reverted since, and nothing else', async () => {
    const repo = sandbox.repository({
      'fixed.ts': 'a\n',
      'same.ts': 'a\n',
      'reverted.ts': 'a\n',
      'later.ts': 'a\n',
      'run.sh': 'x\n',
    });
    repo.write({
      'fixed.ts': 'bug\n',
      'same.ts': 'b\n',
      'reverted.ts': 'b\n',
      'dropped.ts': 'new\n',
      'first.ts': lines(9),
    });
    const first = await snapshotOf(repo.root);
    expect(await (await snapshotOf(repo.root)).since(first)).toEqual([]);
    expect((await snapshotOf(repo.root)).fingerprint).toBe(first.fingerprint);

    repo.write({ 'fixed.ts': 'fix\n', 'reverted.ts': 'a\n', 'later.ts': 'c\n' });
    rmSync(join(repo.root, 'dropped.ts'));
    renameSync(join(repo.root, 'first.ts'), join(repo.root, 'second.ts'));
    chmodSync(join(repo.root, 'run.sh'), 0o755);
    const second = await snapshotOf(repo.root);
    expect(second.fingerprint).not.toBe(first.fingerprint);
    expect((await second.since(first)).map(({ title, diff }) => [title, ...diff.split('\n').slice(1)])).toEqual([
      ['dropped.ts (deleted)', '-new'],
      ['fixed.ts (modified)', '-bug', '+fix'],
      ['later.ts (modified)', '-a', '+c'],
      ['reverted.ts (modified)', '-b', '+a'],
      ['run.sh (modified; mode 100644 to 100755)'],
      ['second.ts (renamed from first.ts)'],
    ]);
  });

  test('shows whole what the earlier round could not, and nothing that is withheld now', async () => {
    const repo = sandbox.repository({ 'a.ts': 'a\n', 'b.ts': 'b\n' });
    repo.write({ '.brainignore': 'a.ts\n', 'a.ts': 'hidden then\n', 'b.ts': 'shown then\n' });
    const first = await snapshotOf(repo.root);
    repo.write({ '.brainignore': 'b.ts\n', 'b.ts': 'b\n' });
    const files = await (await snapshotOf(repo.root)).since(first);
    expect(titles(files)).toEqual(['.brainignore (modified)', 'a.ts (modified)']);
    expect(files[1].diff).toContain('-a\n+hidden then');
  });
});

describe('staleness', () => {
  test('uncommitted work goes stale with any edit or new file, and not by being touched or committed', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n', '.gitignore': '*.log\n' });
    repo.git('config', 'core.autocrlf', 'true');
    repo.write({ 'a.ts': 'two\r\n', 'b.ts': 'new\n' });
    const { isStale } = await snapshotOf(repo.root);
    const after = (action: () => unknown) => (action(), isStale());

    expect(await after(() => utimesSync(join(repo.root, 'a.ts'), 1, 1))).toBe(false);
    expect(await after(() => repo.write({ 'a.ts': 'owt\r\n' }))).toBe(true);
    expect(await after(() => repo.write({ 'a.ts': 'two\r\n', 'debug.log': 'x' }))).toBe(false);
    expect(await after(() => repo.commit())).toBe(false);
    expect(await after(() => repo.write({ 'c.ts': 'new\n' }))).toBe(true);
    expect(await after(() => repo.commit())).toBe(true);
    expect(await after(() => rmSync(repo.root, { recursive: true }))).toBe(true);
  });

  test('staged work and commits go stale when their files are edited or their scope grows', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.git('tag', 'start');
    repo.write({ 'a.ts': 'two\n' });
    repo.git('add', '-A');
    const staged = await snapshotOf(repo.root, { type: 'staged' });
    repo.commit();
    const branch = await snapshotOf(repo.root, { type: 'base', ref: 'start' });
    const commit = await snapshotOf(repo.root, { type: 'commit', ref: 'HEAD' });
    const stale = () => Promise.all([staged, branch, commit].map((snapshot) => snapshot.isStale()));

    repo.write({ 'other.ts': 'new\n' });
    expect(await stale()).toEqual([false, false, false]);
    repo.write({ 'a.ts': 'three\n' });
    expect(await stale()).toEqual([true, true, true]);
    repo.commit({ 'a.ts': 'two\n' });
    expect(await stale()).toEqual([true, true, false]);
  });
});

describe('the files that differ between two states', () => {
  test('are those whose content does, committed or not', async () => {
    const repo = sandbox.repository();
    repo.write({ 'dirty.ts': 'a\n', 'edited.ts': 'a\n', 'gone.ts': 'a\n' });
    const before = await readTreeState(repo.root);
    repo.commit({ 'committed.ts': 'b\n' });
    repo.write({ 'edited.ts': 'b\n' });
    rmSync(join(repo.root, 'gone.ts'));
    expect(await changedBetween(repo.root, before, await readTreeState(repo.root))).toEqual([
      'committed.ts',
      'edited.ts',
      'gone.ts',
    ]);
  });

  test('are found outside git too', async () => {
    const root = scratchFolder();
    for (const name of ['same', 'edited']) writeFileSync(join(root, name), 'a');
    const before = await readTreeState(root);
    for (const name of ['edited', 'new']) writeFileSync(join(root, name), 'longer');
    expect(await changedBetween(root, before, await readTreeState(root))).toEqual(['edited', 'new']);
  });
});
