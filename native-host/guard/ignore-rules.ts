import { readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { systemCode } from '../../shared/errors/index.ts';

/** Gives the rules that lie in a folder, which is `''` for the top and otherwise ends in `/`. */
export type RuleSource = (folder: string) => string | undefined;

/** Takes a path with `/` between its names. A folder's ends in `/`. */
export type Matcher = (path: string) => boolean;

type Level = { ignored: boolean; deepestFirst: { folder: string; rules: Ignore }[] };

/** The folder part of a path, in the form that a `RuleSource` takes. */
export function folderOf(path: string): string {
  return path.slice(0, path.slice(0, -1).lastIndexOf('/') + 1);
}

/** Rule files in gitignore syntax, nested as git nests them. Case is ignored, as some file systems do. */
export function nestedRules(source: RuleSource): Matcher {
  const levels = new Map<string, Level>();

  function enter(folder: string): Level {
    const ignored = folder !== '' && matches(folder);
    const above = folder === '' ? [] : level(folderOf(folder)).deepestFirst;
    const text = ignored ? undefined : source(folder);
    if (!text) return { ignored, deepestFirst: above };
    const rules = ignore({ allowRelativePaths: true }).add(text.normalize());
    return { ignored, deepestFirst: [{ folder, rules }, ...above] };
  }

  function level(folder: string): Level {
    const known = levels.get(folder) ?? enter(folder);
    levels.set(folder, known);
    return known;
  }

  // A large repository's paths come folder by folder.
  let last: { folder: string; level: Level } | undefined;

  function parentOf(path: string): Level {
    const length = path.lastIndexOf('/', path.length - 2) + 1;
    if (last?.folder.length !== length || !path.startsWith(last.folder)) {
      const folder = folderOf(path);
      last = { folder, level: level(folder) };
    }
    return last.level;
  }

  function matches(path: string): boolean {
    const parent = parentOf(path);
    if (parent.ignored) return true;
    for (const { folder, rules } of parent.deepestFirst) {
      // The library's `**` stops at a line break, and macOS may spell an accent as two characters.
      const name = path.slice(folder.length).replaceAll(/[\n\r\u2028\u2029]/g, '_');
      const { ignored, unignored } = rules.test(name.normalize());
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  return matches;
}

/** Files last touched at or after `until` are passed over. It goes by `ctime`, which no command can set back. */
export function rulesOnDisk(top: string, name: string, until = Infinity, decode = asGitReads): RuleSource {
  return (folder) => {
    const path = join(top, folder, name);
    const stats = statIfPresent(path);
    return stats?.isFile() && stats.ctimeMs < until ? decode(path, readFileSync(path)) : undefined;
  };
}

const asGitReads = (_path: string, bytes: Buffer): string => new TextDecoder().decode(bytes);

function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    // A folder of another revision may be a file now, and a model may ask for any name.
    if (['ENOTDIR', 'ENAMETOOLONG', 'ELOOP'].includes(systemCode(error) ?? '')) return undefined;
    throw error;
  }
}
