import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changedBetween, readTreeState } from '../../native-host/context/git/tree-state.ts';
import { sandbox, scratchFolder } from './support.ts';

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
