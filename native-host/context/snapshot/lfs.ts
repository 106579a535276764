import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/git.ts';
import { statIfReadable } from '../git/worktree.ts';
import type { LoadedChange } from './sides.ts';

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
