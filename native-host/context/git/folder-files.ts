import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Matcher, nestedRules, rulesOnDisk } from '../../guard/ignore-rules.ts';

const MAX_FILES = 50_000;

/** What git would ignore in a folder that is no repository. */
export function ignoredIn(top: string): Matcher {
  const matches = nestedRules(rulesOnDisk(top, '.gitignore'));
  return (path) => /(?:^|\/)(?:\.git|node_modules)\//.test(path) || matches(path);
}

/** The files of a folder that is no repository, nearest first. Links are listed and not followed. */
export function folderFiles(top: string, most = MAX_FILES): string[] {
  const ignored = ignoredIn(top);
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of entriesOf(join(top, folder))) {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      if (!ignored(path)) (entry.isDirectory() ? folders : files).push(path);
    }
    if (files.length >= most) break;
  }
  return files;
}

/** Nothing, for a folder that is gone or closed to this user. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
