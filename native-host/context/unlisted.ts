import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { NotShown } from '../../shared/job.ts';
import { folderOf, type Matcher, nestedRules } from '../guard/ignore-rules.ts';
import type { Policy } from '../guard/policy.ts';
import { isWithin } from '../system/paths.ts';
import { isCodeName, kindOf } from './file-kinds.ts';
import { fields, type Repository } from './git.ts';
import { SUBMODULE, type Tree } from './git-objects.ts';
import { isNamed } from './rules.ts';
import type { LoadedChange } from './sides.ts';
import { openSubmodule, readStatus, statIfReadable } from './worktree.ts';

// Where `git status`, run without the repository's programs, tells too little or too much about uncommitted work.

/** Submodules with uncommitted edits, which git could only find by running each one's own filters. */
export async function dirtySubmodules(
  repository: Repository,
  base: Tree,
  changes: LoadedChange[],
): Promise<NotShown[]> {
  const paths = new Set(changes.filter(({ after }) => after?.mode === SUBMODULE).map(({ path }) => path));
  for (const [path, { mode }] of base) if (mode === SUBMODULE) paths.add(path);
  const reason = 'uncommitted edits inside a submodule: review them there';
  const found = [...paths].map(async (path) => {
    const inner = isWithin(repository.root, join(repository.top, path)) && openSubmodule(repository, path);
    return inner && (await readStatus(inner)).suspects.length > 0 ? [{ path, reason, excused: false }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Code that git does not list only because the change itself ignores it. */
export async function newlyIgnored(
  repository: Repository,
  policy: Policy,
  changes: LoadedChange[],
): Promise<NotShown[]> {
  const edits = new Map(
    changes.filter(({ path }) => isNamed(path, '.gitignore')).map((edit) => [folderOf(edit.path), edit]),
  );
  if (edits.size === 0) return [];
  const rules = (side: 'before' | 'after'): Matcher => nestedRules((folder) => edits.get(folder)?.[side]?.text);
  const [before, after] = [rules('before'), rules('after')];
  const list = async (...args: string[]): Promise<string[]> =>
    fields(await repository.git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', ...args]));
  const isSource = (path: string): boolean => kindOf(path) === 'source' && !policy(path)?.excused;
  const isCode = (path: string): boolean => isCodeName(path) && isSource(path) && !before(path);

  const reason = 'code that a .gitignore rule in this change hides: commit that rule first, or review with --staged';
  const found: NotShown[] = [];
  for (const path of await list('--directory', ...repository.pathspec)) {
    if (before(path) || !after(path) || !isSource(path) || BUILD_OUTPUT.test(path)) continue;
    const files = path.endsWith('/') ? await list('--', path) : [path];
    if (files.some(isCode)) found.push({ path, reason, excused: false });
  }
  return found;
}

/** Too often source to count as generated where it is tracked, but hardly where it is ignored. */
const BUILD_OUTPUT = /(?:^|\/)(?:build|out|target|obj|coverage|vendor|\.[\w-]*cache)\/$/;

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
