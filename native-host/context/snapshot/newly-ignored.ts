import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { NotShown } from '../../../shared/job.ts';
import { folderOf, nestedRules } from '../../guard/ignore-rules.ts';
import type { Policy } from '../../guard/policy.ts';
import { readRegularFile } from '../../guard/read-file.ts';
import { isCodeName, isToolOutput, kindOf } from './file-kinds.ts';
import { fields, type Repository } from '../git/git.ts';
import { isNamed } from './rules.ts';
import type { LoadedChange } from './sides.ts';
import { statIfReadable } from '../git/worktree.ts';

const IGNORE_FILE = '.gitignore';
const CODE = {
  reason: 'code that a .gitignore rule in this change hides: commit that rule first, or review with --staged',
  excused: false,
};
const OUTPUT = { reason: 'generated or local files that a new .gitignore rule covers', excused: true };

/** By these a tool marks a folder as its own, whatever a person has named it. */
const TOOL_MARKS = ['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'CMakeCache.txt', 'meson-info'];

type Surroundings = { repository: Repository; policy: Policy; baseTime: number };

/** Code among what git ignores, that it would list but for a rule of the change itself. */
export async function newlyIgnored(
  around: Surroundings,
  changes: LoadedChange[],
  ignored: string[],
): Promise<NotShown[]> {
  const { repository, policy } = around;
  const edits = changes.filter(({ path }) => isNamed(path, IGNORE_FILE));
  const oldTexts = new Map(edits.map(({ path, before }) => [folderOf(path), before?.bytes?.toString()]));
  const newTexts = new Map([
    ...hiddenRules(around, ignored),
    ...edits.map(({ path, after }) => [folderOf(path), after?.bytes?.toString()] as const),
  ]);
  if (newTexts.size === 0) return [];
  const [before, after] = [
    nestedRules((folder) => oldTexts.get(folder)),
    nestedRules((folder) => newTexts.get(folder)),
  ];
  const isHiddenSource = (path: string): boolean =>
    !before(path) && kindOf(path) === 'source' && !policy(path)?.excused;

  const found: NotShown[] = [];
  for (const path of ignored.filter((name) => after(name) && isHiddenSource(name))) {
    const files = path.endsWith('/')
      ? fields(await repository.git(['ls-files', '-z', '--others', '--', path]))
      : [path];
    const code = files.filter((file) => isCodeName(file) && isHiddenSource(file));
    if (code.length === 0) continue;
    const isOutput = code.every(isToolOutput) || isMarked(repository, path) || isMarked(repository, folderOf(path));
    found.push({ path, ...(isOutput ? OUTPUT : CODE) });
  }
  return found;
}

/** A `.gitignore` that ignores itself is in no diff. It is the change's if it is newer than the base commit. */
function hiddenRules({ repository, baseTime }: Surroundings, ignored: string[]): [folder: string, text: string][] {
  return ignored
    .filter((path) => isNamed(path, IGNORE_FILE))
    .flatMap((path) => {
      const file = join(repository.top, path);
      const bytes = readRegularFile(file);
      const isOld = (statIfReadable(file)?.ctimeMs ?? 0) < baseTime;
      return isOld || 'refused' in bytes ? [] : [[folderOf(path), bytes.toString()]];
    });
}

function isMarked({ top }: Repository, folder: string): boolean {
  // A build in the top folder does not make the whole project its output.
  return folder.endsWith('/') && TOOL_MARKS.some((name) => existsSync(join(top, folder, name)));
}
