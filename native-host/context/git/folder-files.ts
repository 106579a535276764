import { join } from 'node:path';
import { type Matcher, nestedRules, rulesOnDisk } from '../../guard/ignore-rules.ts';
import { entriesOf } from '../../guard/read-file.ts';

const MAX_FILES = 50_000;

/** What git would ignore in a folder that is no repository. */
export function ignoredIn(top: string): Matcher {
  const matches = nestedRules(rulesOnDisk(top, '.gitignore'));
  return (path) => /(?:^|\/)(?:\.git|node_modules)\//.test(path) || matches(path);
}

/** The files of a folder that is no repository, nearest first. Links are listed and not followed. */
export function folderFiles(top: string): string[] {
  const ignored = ignoredIn(top);
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of entriesOf(join(top, folder))) {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      if (!ignored(path)) (entry.isDirectory() ? folders : files).push(path);
    }
    if (files.length >= MAX_FILES) break;
  }
  return files;
}
