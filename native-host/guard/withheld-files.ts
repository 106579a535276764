import { join } from 'node:path';
import { ATTRIBUTES_FILE, ENCRYPTED, ENCRYPTS, hasAttribute } from './attributes.ts';
import { readRules } from './brainignore.ts';
import { cachedForWorkspace } from './current-workspace.ts';
import { decodeAt } from './encodings.ts';
import { folderOf, type Matcher, nestedRules, rulesOnDisk } from './ignore-rules.ts';
import { relativePath } from './paths.ts';
import { createPolicy, type Policy, RULES_FILE, stateFolderIn, type Withheld } from './policy.ts';
import { entriesOf, readFirstLines, readRegularFile, TOO_LARGE } from './read-file.ts';
import { sensitiveKind } from './withheld-names.ts';
import { repositoryTop } from './workspace.ts';

const MAX_ENTRIES = 100_000;
/** An ignored folder may be build output of any size. */
const MAX_IN_IGNORED_FOLDER = 1000;
const MAX_FILES = 2000;
const MAX_BYTES = 32 * 1024 * 1024;
/** These folders of the state hold earlier messages. They are redacted already, and a new one may well say the same. */
const MESSAGE_FOLDERS = ['jobs', 'topics', 'ledgers', 'previews'];

/** `path` starts at the repository's top folder. */
export type WithheldFile = Withheld & { path: string; text: string };

/**
 * The text of a workspace's withheld files on disk, be they tracked, untracked or ignored. Built-in names come first.
 * Without `maxFileBytes`, the starts of files that are too large to read follow, in the room that the others leave.
 */
export function withheldOnDisk(
  root: string,
  maxFileBytes?: number,
  maxBytes = MAX_BYTES,
  read = readRegularFile,
): WithheldFile[] {
  const { top, files } = listWithheld(root);
  const found: WithheldFile[] = [];
  let room = maxBytes;
  function add(file: Withheld & { path: string }, bytes: Buffer): void {
    const text = decodeAt(join(top, file.path), bytes)?.text;
    if (text) found.push({ ...file, text });
    room -= bytes.length;
  }

  const tooLarge: typeof files = [];
  for (const file of files) {
    if (room <= 0) break;
    const bytes = read(join(top, file.path), maxFileBytes);
    if (!('refused' in bytes)) add(file, bytes);
    else if (bytes.refused === TOO_LARGE && maxFileBytes === undefined) tooLarge.push(file);
  }
  for (const file of tooLarge) {
    if (room <= 0) break;
    const bytes = readFirstLines(join(top, file.path));
    if (!('refused' in bytes)) add(file, bytes);
  }
  return found;
}

/** It asks no git, so that it is the same for every scope, outside git, and wherever text is redacted. */
const listWithheld = cachedForWorkspace((root) => {
  const top = repositoryTop(root) ?? root;
  const policy = createPolicy(top);
  const isEncrypted = hasAttribute(rulesOnDisk(top, ATTRIBUTES_FILE), 'filter', (filter) => ENCRYPTS.test(filter));
  const files: (Withheld & { path: string })[] = [];
  const state = stateFolderIn(top);
  for (const path of filesAround(top, root, policy)) {
    if (state && MESSAGE_FOLDERS.some((folder) => path.startsWith(`${state}${folder}/`))) continue;
    const rule = policy(path) ?? (isEncrypted(path) ? { reason: ENCRYPTED, excused: true } : undefined);
    if (rule) files.push({ ...rule, path });
  }
  const rank = ({ path }: { path: string }): number => (sensitiveKind(path) ? 0 : 1);
  return { top, files: files.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_FILES) };
});

/** The files in the folders above `root`, then those below it: the nearest first, and what git ignores last. */
function filesAround(top: string, root: string, policy: Policy): string[] {
  const files: string[] = [];
  let seen = 0;
  function list(folder: string): string[] {
    const folders: string[] = [];
    for (const entry of entriesOf(join(top, folder))) {
      seen++;
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.isFile() || entry.isSymbolicLink()) files.push(folder + entry.name);
    }
    return folders;
  }
  function walk(start: string, most: number, enters: (folder: string) => boolean): string[] {
    const end = Math.min(seen + most, MAX_ENTRIES);
    const [folders, passedOver] = [[start], [] as string[]];
    for (const folder of folders) {
      if (seen >= end) break;
      for (const inner of list(folder)) (enters(inner) ? folders : passedOver).push(inner);
    }
    return passedOver;
  }

  const start = top === root ? '' : `${relativePath(top, root)}/`;
  for (let folder = start; folder !== '';) list((folder = folderOf(folder)));
  const isIgnored = nestedRules(rulesOnDisk(top, '.gitignore'));
  const leadsToRule = foldersInRules(top);
  const ignored = walk(start, MAX_ENTRIES, (folder) => !isIgnored(folder) || leadsToRule(folder));

  // A folder that a rule names comes first, and the files beside it do not count against its limit.
  const isNamed = (folder: string): boolean => Boolean(policy(folder) && !policy(folderOf(folder)));
  const walkIgnored = (folder: string): void =>
    walk(folder, MAX_IN_IGNORED_FOLDER, (inner) => !isNamed(inner)).forEach(walkIgnored);
  ignored.filter(isNamed).forEach(walkIgnored);
  ignored.filter((folder) => !isNamed(folder)).forEach(walkIgnored);
  return files;
}

/** Tells the folders that a rule passes through, as `data/old/private/` does `data/` and `data/old/`. */
function foldersInRules(top: string): Matcher {
  const rulesIn = rulesOnDisk(top, RULES_FILE, Infinity, readRules);
  const known = new Map<string, string[]>();
  /** The rules of a folder and of those above it, as paths from the top. */
  function pathsFor(folder: string): string[] {
    const cached = known.get(folder);
    if (cached) return cached;
    const own = (rulesIn(folder)?.split('\n') ?? []).map((rule) => (folder + rule.replace(/^\//, '')).toLowerCase());
    const paths = folder === '' ? own : [...own, ...pathsFor(folderOf(folder))];
    known.set(folder, paths);
    return paths;
  }
  return (folder) => {
    const name = folder.toLowerCase();
    return pathsFor(folderOf(folder)).some((path) => path.startsWith(name) && path !== name);
  };
}
