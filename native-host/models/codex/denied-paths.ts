// The paths that Codex's sandbox must deny: what dualbrain withholds in the repository, and dualbrain's own data.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { firstFew } from '../../../shared/text.ts';
import { readCheckout, statIfReadable } from '../../context/git/worktree.ts';
import { readWithheldTexts } from '../../context/snapshot/withheld-texts.ts';
import type { Policy } from '../../guard/policy.ts';
import { entriesOf } from '../../guard/read-file.ts';
import { repositoryTop } from '../../guard/workspace.ts';
import { isWithin, statePath } from '../../system/paths.ts';

/** On Linux each path slows every command down, and the sandbox does not start with 1,000. */
const MOST_PATHS = 500;
/** A folder that holds nothing but this many withheld files is denied as one path. */
const MANY_FILES = 20;
/** These mark a Python environment, whatever its folder is called. */
const ENVIRONMENT_FILES = ['pyvenv.cfg', 'conda-meta'];

export const DENIED_INSTRUCTIONS =
  'The sandbox denies some private files on purpose. Do not get at them in another way, such as through git or by ' +
  "moving their folder. If `git diff` stops at one, leave it out: `git diff -- . ':!PATH'`.";

export type Denied = {
  /** Real, absolute paths, none inside another. There is always at least one. */
  paths: string[];
  /** Those of the repository, from its top folder. A folder's ends in `/`. */
  names: string[];
};

export async function deniedPaths(root: string): Promise<Denied> {
  const top = repositoryTop(root) ?? root;
  const { policy } = await readWithheldTexts(root, await readCheckout(root));
  const { names } = withheldIn(top, '', policy);
  if (names.length > MOST_PATHS) {
    const cause = `Codex's sandbox can deny ${MOST_PATHS} paths, and this project withholds ${names.length}`;
    throw new Failure('codex_too_many_withheld', `${cause}: ${firstFew(names, 3)}.`);
  }
  // The sandbox cannot deny a link, only what it leads to. `jobs` stays if the workspace lies in the state folder.
  const found = [statePath(), statePath('jobs'), ...names.map((name) => join(top, name))]
    .flatMap((path) => realPath(path) ?? [])
    .filter((path) => isFileOrFolder(path) && !isWithin(path, root));
  const paths = [...new Set(found)];
  return { names, paths: paths.filter((path) => !paths.some((other) => other !== path && isWithin(other, path))) };
}

/** `hasOthers`: the folder also holds a file that is not withheld. */
function withheldIn(top: string, folder: string, policy: Policy): { names: string[]; hasOthers: boolean } {
  const entries = entriesOf(join(top, folder));
  // Installed packages are not private, and need their own files, such as `certifi/cacert.pem`.
  if (folder !== '' && entries.some(({ name }) => ENVIRONMENT_FILES.includes(name)))
    return { names: [], hasOthers: true };

  let names: string[] = [];
  let hasOthers = false;
  for (const entry of entries) {
    const path = folder + entry.name;
    if (entry.name === '.git' || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) {
      const inner = withheldIn(top, `${path}/`, policy);
      names = names.concat(inner.names);
      hasOthers ||= inner.hasOthers;
    } else if (policy(path) || (entry.isSymbolicLink() && policy(`${path}/`))) names.push(path);
    else hasOthers = true;
  }
  const isWhole = folder !== '' && !hasOthers && (names.length >= MANY_FILES || policy(folder));
  return { names: isWhole ? [folder] : names, hasOthers };
}

/** An `.env` can be a link to `/dev/null`, which every command needs. */
function isFileOrFolder(path: string): boolean {
  const stats = statIfReadable(path);
  return Boolean(stats?.isFile() || stats?.isDirectory());
}

export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
