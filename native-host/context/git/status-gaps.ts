import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { isWithin } from '../../system/paths.ts';
import type { Repository } from './git.ts';
import { SUBMODULE, type Tree } from './objects.ts';
import type { LoadedChange } from '../snapshot/sides.ts';
import { openSubmodule, readStatus, statIfReadable } from './worktree.ts';

// Where `git status`, run without the repository's programs, tells too little or too much about uncommitted work.

/** Submodules with uncommitted edits, which git could only find by running each one's own filters. */
export async function dirtySubmodules(
  repository: Repository,
  base: Tree,
  changes: LoadedChange[],
): Promise<HiddenFile[]> {
  const paths = new Set(changes.filter(({ after }) => after?.mode === SUBMODULE).map(({ path }) => path));
  for (const [path, { mode }] of base) if (mode === SUBMODULE) paths.add(path);
  const reason = phrase('dirty_submodule');
  const found = [...paths].map(async (path) => {
    const inner = isWithin(repository.root, join(repository.top, path)) && openSubmodule(repository, path);
    return inner && (await readStatus(inner)).suspects.length > 0 ? [{ path, reason, excused: false }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** With its filter switched off, an LFS file looks changed as soon as it is touched. */
export async function isUnchangedLfsFile({ top }: Repository, { path, before, after }: LoadedChange): Promise<boolean> {
  const [, hash, size] =
    /^version https:\/\/git-lfs\S+\noid sha256:(\w+)\nsize (\d+)\n$/.exec(before?.text ?? '') ?? [];
  const stats = hash && before?.mode === after?.mode ? statIfReadable(join(top, path)) : undefined;
  if (!stats?.isFile() || stats.size !== Number(size)) return false;
  const actual = createHash('sha256');
  for await (const chunk of createReadStream(join(top, path))) actual.update(chunk as Buffer);
  return actual.digest('hex') === hash;
}
