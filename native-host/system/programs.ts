import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/**
 * The first of these file names on PATH, or else the fallback, if it can be run. Left to search by itself, Windows
 * would find a program that lies in the repository, and so would a relative entry in PATH.
 */
export function findProgram(names: string[], fallback: () => string | undefined): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const program = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(isProgram) ?? fallback();
  return program !== undefined && isAbsolute(program) && isProgram(program) ? program : undefined;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
