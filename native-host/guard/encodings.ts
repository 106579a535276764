// A file's encoding, as `.gitattributes` declares it. It asks no git, so that it is the same for a changed file, a
// withheld one and a rule file, in a repository and outside one.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Decoded, decodeFile } from '../system/decode.ts';
import { ATTRIBUTES_FILE, attributeIn } from './attributes.ts';
import { relativePath } from './paths.ts';
import { readRegularFile } from './read-file.ts';

/** A version of the file at this absolute path, or nothing if it is binary. */
export function decodeAt(file: string, bytes: Buffer): Decoded | undefined {
  return decodeFile(bytes, () => declaredEncoding(file));
}

export const workingTreeEncoding = (file: string): string | undefined => attributeOnDisk(file, 'working-tree-encoding');

export function declaredEncoding(file: string): string | undefined {
  return workingTreeEncoding(file) || attributeOnDisk(file, 'encoding') || undefined;
}

/** The line for the `.gitattributes` in the folder that `path` starts at. `?` stands for what a pattern cannot hold. */
export const declaringLine = (path: string): string => `/${path.replaceAll(/[\s*[\\]/g, '?')} encoding=NAME`;

/** The nearest folder's rules win. */
function attributeOnDisk(file: string, name: string): string | undefined {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    const rules = readRegularFile(join(folder, ATTRIBUTES_FILE));
    const value =
      'refused' in rules ? undefined : attributeIn(rules.toString(), relativePath(folder, file) ?? '', name);
    if (value !== undefined || existsSync(join(folder, '.git')) || folder === dirname(folder)) return value;
  }
}
