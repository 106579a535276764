import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/**
 * The first of these file names on PATH, or else the fallback, if it can be run. Left to search by itself, Windows
 * would find a program that lies in the repository, and so would a relative entry in PATH.
 *
 * macOS has a stand-in for git in /usr/bin, which fails without Apple's developer tools, and a program that the Dock or
 * a browser starts has little else on its PATH. So the fallback comes before that folder.
 */
export function findProgram(names: string[], fallback: () => string | undefined): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const found = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(isProgram);
  if (found && !(process.platform === 'darwin' && found.startsWith('/usr/bin/'))) return found;
  const named = fallback();
  return named !== undefined && isAbsolute(named) && isProgram(named) ? named : found;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
