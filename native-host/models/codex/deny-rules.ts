// Writes denied paths as rules of a permission profile, beside those that the user has in it. On Linux, no command
// starts if one denied path lies inside another.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { statIfReadable } from '../../context/git/worktree.ts';
import { isWithin } from '../../system/paths.ts';
import { isTable, type Table } from './protocol.ts';

type Rule = { path: string; denies: boolean };

const GLOB = /[*?[\]]/;

/** `own` is the `filesystem` table of the user's profile. */
export function denyRules(paths: string[], own: Table, root: string): Table {
  const rules = [...rulesIn(own, root), { path: root, denies: false }];
  const needed = paths.filter((path) => !isDenied(path, rules));
  return Object.fromEntries(needed.map((path) => [patternFor(path, rules), 'deny']));
}

function rulesIn(table: Table, root: string, folder = ''): Rule[] {
  return Object.entries(table).flatMap(([key, value]) => {
    const path = join(folder, key === ':workspace_roots' ? root : key.replace(/^~/, () => homedir()));
    if (!isAbsolute(path)) return [];
    return isTable(value) ? rulesIn(value, root, path) : { path, denies: value === 'deny' };
  });
}

/** The rule of the nearest folder decides. */
function isDenied(path: string, rules: Rule[]): boolean {
  const around = rules.filter((rule) => !GLOB.test(rule.path) && isWithin(rule.path, path));
  return around.toSorted((a, b) => a.path.length - b.path.length).at(-1)?.denies ?? false;
}

/** Codex reads a path such as `app/[id]/.env` as a glob, which then misses that very file. A glob matches only files. */
function patternFor(path: string, rules: Rule[]): string {
  const isFolder = statIfReadable(path)?.isDirectory();
  const needsGlob = GLOB.test(path) || (isFolder && rules.some((rule) => rule.denies && reachesInto(path, rule.path)));
  if (!needsGlob) return path;
  const glob = path.replaceAll(process.platform === 'win32' ? /[*[\]{}]/g : /[*[\]{}\\]/g, '?');
  return isFolder ? `${glob}/**` : glob;
}

function reachesInto(folder: string, pattern: string): boolean {
  if (isWithin(folder, pattern)) return true;
  if (!GLOB.test(pattern) || !isWithin(picomatch.scan(pattern).base, folder)) return false;
  const matches = picomatch(pattern, { dot: true });
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).some((name) => matches(join(folder, name)));
}
