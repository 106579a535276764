// Turns a folder or a glob into files.
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { relativePath } from '../../guard/paths.ts';
import type { Refused } from '../../guard/read-file.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { ifPresent } from '../../system/files.ts';
import { folderFiles } from '../git/folder-files.ts';
import { fields, openRepository } from '../git/git.ts';
import { statIfReadable } from '../git/worktree.ts';

/** Absolute paths. An ignored folder ends in `/`, and stands for all that is in it. */
type Matches = { files: string[]; ignored: string[] };

/** Nothing, if `spec` names one file. A file that is really named `[id].tsx` wins over the glob. */
export async function expandPattern({ root, folder }: Workspace, spec: string): Promise<Matches | Refused | undefined> {
  const stats = statIfReadable(resolve(folder, spec)) ?? statIfReadable(resolve(folder, spec.replace(/:[\d-]+$/, '')));
  if (!stats?.isDirectory() && (stats || !/[*?[{]/.test(spec))) return undefined;
  const { default: picomatch } = await import('picomatch');
  const slashed = process.platform === 'win32' ? spec.replaceAll('\\', '/') : spec;
  const { base, glob } = stats ? { base: spec, glob: '**' } : picomatch.scan(slashed, { unescape: true });
  const start = ifPresent(() => realpathSync.native(resolve(folder, base)));
  if (start === undefined || glob === '') return { refused: 'no file matches' };
  if (relativePath(root, start) === undefined) return { refused: 'outside the workspace' };

  const isMatch = picomatch(glob, { dot: true });
  const listed = await listFiles(root, start);
  const absolute = (path: string): string => join(start, path);
  const files = listed.files.filter((path) => isMatch(path) && statIfReadable(absolute(path))).sort();
  const ignored = listed.ignored.filter((path) => (path.endsWith('/') ? glob.includes('**') : isMatch(path)));
  if (files.length + ignored.length === 0) return { refused: 'no file matches' };
  return { files: files.map(absolute), ignored: ignored.map((path) => absolute(path).replace(/[\\/]$/, '/')) };
}

/** As paths from `start`. */
async function listFiles(root: string, start: string): Promise<Matches> {
  const repository = openRepository(root);
  if (!repository) {
    const prefix = start === root ? '' : `${relativePath(root, start)}/`;
    const files = folderFiles(root).filter((path) => path.startsWith(prefix));
    return { files: files.map((path) => path.slice(prefix.length)), ignored: [] };
  }
  const list = async (...options: string[]): Promise<string[]> =>
    fields(
      await repository.git(['ls-files', '-z', '--others', '--exclude-standard', ...options], { pathspecsFrom: start }),
    );
  const [files, ignored] = await Promise.all([list('--cached'), list('--ignored', '--directory')]);
  return { files: [...new Set(files)], ignored };
}
