import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { diffSection } from '../../native-host/context/snapshot/changed-files.ts';
import { pack } from '../../native-host/context/pack/pack.ts';
import { type Scope, type Snapshot, takeSnapshot } from '../../native-host/context/snapshot/snapshot.ts';
import { createSandbox } from '../support/sandbox.ts';

export const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

export const workspaceAt = (root: string) => ({ root, folder: root });
export const scratchFolder = () => mkdtempSync(join(sandbox.dir, 'folder-'));

export const snapshotOf = (root: string, scope: Scope = { type: 'uncommitted' }) =>
  takeSnapshot(workspaceAt(root), scope, scratchFolder());

/** All that a reviewer would be sent of a change. */
export function sent(snapshot: Snapshot) {
  const options = { budget: 1_000_000, maxParts: 1, notShown: snapshot.notShown };
  return [...snapshot.commits, ...pack(snapshot.files.map(diffSection), options).parts].join('\n');
}

export const titles = (files: Snapshot['files']) => files.map(({ title }) => title);

/** Whether each path that is not shown is excused. */
export const excuses = ({ notShown }: Snapshot) =>
  Object.fromEntries(notShown.map((item) => [item.path, item.excused]));

export const lines = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} number ${index + 1}\n`).join('');

/** Looks like a GitHub token. */
export const token = (seed = 'a') => ['gh', 'p_', `${seed}B3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6uX`.slice(0, 36)].join('');
