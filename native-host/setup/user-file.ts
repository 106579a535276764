// Files that belong to the user or to another program.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { ifPresent, writeAtomically } from '../system/files.ts';

const BOM = '\uFEFF';

type UserFile = {
  /** Without its BOM, and `undefined` if there is no such file. */
  text: string | undefined;
  /**
   * Refuses a read-only file at once, so that a dry run does too. Saving keeps the file's BOM and mode, and writes
   * through a symbolic link, as into a repository of dotfiles.
   */
  prepareSave(text: string): () => void;
};

export function openUserFile(path: string): UserFile {
  const bytes = ifPresent(() => readFileSync(path));
  if (bytes && !isUtf8(bytes)) {
    throw new Failure('config_refused', `${path} is not UTF-8.`, 'Save it as UTF-8, then run the command again.');
  }
  const whole = bytes?.toString();
  const bom = whole?.startsWith(BOM) ? BOM : '';
  return {
    text: whole?.slice(bom.length),
    prepareSave(text) {
      const target = followLinks(path);
      const mode = ifPresent(() => statSync(target).mode & 0o777);
      // Renaming a new file into place would get round a read-only one.
      if (mode !== undefined) accessSync(target, constants.W_OK);
      return () => {
        writeAtomically(target, bom + text, { durable: true });
        if (mode !== undefined) chmodSync(target, mode);
      };
    },
  };
}

/** Unlike `realpath`, this also follows a link whose target does not exist yet. */
function followLinks(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}
