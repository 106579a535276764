// A map of a project for a model that plans work in it: one line for each folder, in a bounded size.
import { groupBy } from '../../../shared/group-by.ts';
import { phrase } from '../../../shared/phrases.ts';
import { folderOf } from '../../guard/ignore-rules.ts';
import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import type { Section } from '../pack/pack.ts';

/** From the most detail to the least: how deep folders are listed, and how many files are named in each. */
const DETAIL: [depth: number, names: number][] = [
  [Infinity, Infinity],
  [Infinity, 25],
  [Infinity, 10],
  [Infinity, 4],
  [4, 4],
  [3, 4],
  [3, 0],
  [2, 4],
  [2, 0],
  [1, 4],
];

/** The top folder's files say most about a project, so more of them are named. */
const TOP_NAMES = 40;

export function repositoryMap(paths: string[], room: number): Section {
  const byFolder = [...groupBy(paths.toSorted(), folderOf)];
  let lines: string[] = [];
  for (const [depth, names] of DETAIL) {
    const groups = groupBy(byFolder, ([folder]) => folder.split('/').slice(0, -1).slice(0, depth).join('/'));
    lines = [...groups]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([top, folders]) => lineFor(top && `${top}/`, folders, names));
    if (lines.reduce((sum, line) => sum + line.length + 1, 0) <= room) break;
  }
  let size = 0;
  const fitting: SafeText[] = lines.filter((line) => (size += line.length + 1) <= room).map(safeName);
  if (fitting.length < lines.length) fitting.push(safe`(${lines.length - fitting.length} more folders)`);
  return {
    path: phrase('project_map'),
    title: safe`The project's ${paths.length} files, by folder`,
    body: joinSafe(fitting, safe`\n`),
    excused: true,
  };
}

function lineFor(top: string, folders: [folder: string, files: string[]][], most: number): string {
  const own = folders.find(([folder]) => folder === top)?.[1] ?? [];
  const named = own.slice(0, top === '' ? Math.max(most, TOP_NAMES) : most).map((path) => path.slice(top.length));
  const more = folders.reduce((sum, [, files]) => sum + files.length, 0) - named.length;
  return [`${top || './'}:`, ...named, ...(more > 0 ? [`(${more} ${named.length > 0 ? 'more' : 'files'})`] : [])].join(
    ' ',
  );
}
