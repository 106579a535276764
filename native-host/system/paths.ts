import { mkdirSync, realpathSync } from 'node:fs';
import nodePath, { basename, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { systemCode } from '../../shared/errors/index.ts';

/** A path in the state folder. */
export function statePath(...parts: string[]): string {
  return join(resolve(process.env.DUALBRAIN_HOME || envPaths('dualbrain', { suffix: '' }).data), ...parts);
}

/** Creates a folder that only this user can open, and returns its path. */
export function privateFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    // On a full or read-only disk, Node's recursive form reports a missing folder. The plain one gives the cause.
    if (systemCode(error) !== 'ENOENT' || dirname(path) === path) throw error;
    mkdirSync(join(privateFolder(dirname(path)), basename(path)), { mode: 0o700 });
  }
  return path;
}

/** The running `cli.js`. The rest of the build, `extension/` included, lies beside it. */
export function programPath(): string {
  return realpathSync(process.argv[1] ?? '');
}

/** Whether `path` is `folder` or lies below it, by name alone. A name such as `..foo` is an ordinary one. */
export function isWithin(folder: string, path: string, rules: nodePath.PlatformPath = nodePath): boolean {
  const relative = rules.relative(folder, path);
  return relative !== '..' && !relative.startsWith(`..${rules.sep}`) && !rules.isAbsolute(relative);
}
