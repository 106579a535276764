import { join } from 'node:path';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { folderOf, nestedRules } from '../../guard/ignore-rules.ts';
import { isCodeName } from '../../guard/languages.ts';
import type { Policy } from '../../guard/policy.ts';
import { entriesOf, readRegularFile } from '../../guard/read-file.ts';
import { kindOf } from './file-kinds.ts';
import { fields, type Repository } from '../git/git.ts';
import type { Tree } from '../git/objects.ts';
import { isNamed } from './rules.ts';
import type { LoadedChange } from './sides.ts';
import { statIfReadable } from '../git/worktree.ts';

const IGNORE_FILE = '.gitignore';
const CODE = {
  reason: phrase('newly_ignored_code'),
  excused: false,
};
const OUTPUT = { reason: phrase('newly_ignored_output'), excused: true };

/** By these a tool marks a folder as its own, whatever a person has named it. */
const TOOL_MARK = /^(?:pyvenv\.cfg|conda-meta|CACHEDIR\.TAG|CMakeCache\.txt|meson-info|husky\.sh)$/;
const MANIFEST =
  /^(?:package\.json|Cargo\.toml|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|pom\.xml|build\.gradle.*|.*\.[cf]sproj|composer\.json|Gemfile|Podfile|mix\.exs|pubspec\.yaml|CMakeLists\.txt|conf\.py)$/;
const OUTPUT_NAME =
  /^(?:\..+|node_modules|bower_components|vendor|deps|Pods|DerivedData|venv|_?build|dist|out|target|obj|_site|coverage|htmlcov|storybook-static|playwright-report|test-results|te?mp)\/$/;
const LOCAL_FILE = /(?:\.local\.\w+|\.d\.ts|(?:^|\/)\.pnp\.[\w.]+)$/;

type IgnoreContext = { repository: Repository; policy: Policy; base: Tree; baseTime: number };

/** Code among what git ignores, that it would list but for a rule of the change itself. */
export async function newlyIgnored(
  around: IgnoreContext,
  changes: LoadedChange[],
  ignored: string[],
): Promise<HiddenFile[]> {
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

  const tracked = [...around.base.keys(), ...changes.map(({ path }) => path)];
  const found: HiddenFile[] = [];
  for (const path of ignored.filter((name) => after(name) && isHiddenSource(name))) {
    const files = path.endsWith('/')
      ? fields(await repository.git(['ls-files', '-z', '--others', '--', path]))
      : [path];
    const code = files.filter(isCodeName);
    if (!code.some(isHiddenSource)) continue;
    const isOutput = liesInOutput(repository, tracked, path) || code.every((file) => LOCAL_FILE.test(file));
    found.push({ path, ...(isOutput ? OUTPUT : CODE) });
  }
  return found;
}

/** A `.gitignore` that ignores itself is in no diff. It is the change's if it is newer than the base commit. */
function hiddenRules({ repository, baseTime }: IgnoreContext, ignored: string[]): [folder: string, text: string][] {
  return ignored
    .filter((path) => isNamed(path, IGNORE_FILE))
    .flatMap((path) => {
      const file = join(repository.top, path);
      const bytes = readRegularFile(file);
      const isOld = (statIfReadable(file)?.ctimeMs ?? 0) < baseTime;
      return isOld || 'refused' in bytes ? [] : [[folderOf(path), bytes.toString()]];
    });
}

/**
 * A folder is a tool's if the tool has marked it. So is one with a usual name, at the top of a project, in which git
 * tracks nothing: `dist/` beside `package.json` is output, and `cmd/dist/` is not.
 */
function liesInOutput({ top }: Repository, tracked: string[], path: string): boolean {
  const holds = (folder: string, name: RegExp): boolean =>
    entriesOf(join(top, folder)).some((entry) => name.test(entry.name));
  for (let folder = path.endsWith('/') ? path : folderOf(path); folder !== ''; folder = folderOf(folder)) {
    if (holds(folder, TOOL_MARK)) return true;
    const parent = folderOf(folder);
    const isUsual = OUTPUT_NAME.test(folder.slice(parent.length)) && (parent === '' || holds(parent, MANIFEST));
    // A file such as `.gitkeep` only holds the folder's place.
    if (isUsual && !tracked.some((file) => file.startsWith(folder) && !/\/\.[^/]*$/.test(file))) return true;
  }
  return false;
}
