// dualbrain's lines in a pre-push script, which may be the user's own.
import { chmodSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { Failure } from '../../../shared/errors/index.ts';
import { ifPresent, writeAtomically } from '../../system/files.ts';
import type { SetupPlan } from '../addition.ts';
import { canRun } from '../plans.ts';
import { openUserFile } from '../user-file.ts';

/** In the repository's own git config. It holds the command, and so turns the gate on. */
export const COMMAND_KEY = 'dualbrain.command';

/**
 * It names no path and does nothing without the key, so the script may be committed, or shared by many repositories.
 * One script may also serve every hook under several names.
 */
const BLOCK = `# >>> dualbrain: stops a push that is not approved, where \`dualbrain hook install pre-push\` has been run
if [ "\${0%pre-push*}" != "$0" ] && dualbrain_command=$(git config --local ${COMMAND_KEY}); then
  dualbrain_refs=$(cat)
  printf '%s\\n' "$dualbrain_refs" | eval "$dualbrain_command"' hook run pre-push "$1"' || exit 1
  # The rest of this script gets git's input too.
  [ -z "$dualbrain_refs" ] || exec <<DUALBRAIN
$dualbrain_refs
DUALBRAIN
fi
# <<< dualbrain
`;

/** Lines that dualbrain has added to a file in which `#` starts a comment. */
export const MARKED_LINES = /^# >>> dualbrain.*\r?\n[^]*?^# <<< dualbrain\r?\n/m;

const SHEBANG = '#!/bin/sh\n';
const KEPT = '.before-dualbrain';
const WRAPPER = `${SHEBANG}exec "$0${KEPT}" "$@"\n`;

/** It may be a compiled program, so it is not read as UTF-8. */
export const scriptAt = (path: string): string => ifPresent(() => readFileSync(path, 'latin1')) ?? '';

export const holdsNothingElse = (path: string): boolean =>
  ['', SHEBANG].includes(scriptAt(path).replace(MARKED_LINES, ''));

const isShellScript = (text: string): boolean =>
  text.startsWith('#!') ? /^#!.*\b(?:ba|da|k|z)?sh\b/.test(text) : !text.includes('\0');

const withBlock = (text: string): string =>
  text.replace(MARKED_LINES, '').replace(/^(?:#!.*\r?\n)?/, (top) => top + BLOCK);

/** A hook manager hands its scripts to a shell, so only what git or pre-commit starts `mustBeExecutable`. */
export function planScript(path: string, mustBeExecutable: boolean): SetupPlan {
  if (!existsSync(path)) return { action: 'added', carryOut: () => writeScript(path, withBlock(SHEBANG)) };
  if (mustBeExecutable && !canRun(path))
    throw new Failure(
      'config_refused',
      `${path} is not executable, so git does not run it.`,
      'Make it executable or delete it, then run the command again.',
    );
  if (!isShellScript(scriptAt(path))) return { action: 'added', carryOut: () => wrap(path) };
  const file = openUserFile(path);
  const text = file.text ?? '';
  if (text.replaceAll('\r\n', '\n').includes(BLOCK)) return { action: 'unchanged' };
  return { action: MARKED_LINES.test(text) ? 'updated' : 'added', carryOut: file.prepareSave(withBlock(text)) };
}

function wrap(path: string): void {
  renameSync(path, path + KEPT);
  writeScript(path, withBlock(WRAPPER));
}

function writeScript(path: string, text: string): void {
  writeAtomically(path, text);
  chmodSync(path, 0o755);
}

/** Takes dualbrain's lines out of a file, and deletes one that held nothing else. */
export function planLinesRemoval(path: string): SetupPlan {
  if (!MARKED_LINES.test(scriptAt(path))) return { action: 'unchanged' };
  const file = openUserFile(path);
  const rest = (file.text ?? '').replace(MARKED_LINES, '');
  if (rest === WRAPPER) return { action: 'removed', carryOut: () => renameSync(path + KEPT, path) };
  return { action: 'removed', carryOut: holdsNothingElse(path) ? () => rmSync(path) : file.prepareSave(rest) };
}

/** Puts dualbrain's lines at the end of a file. */
export function planLines(path: string, lines: string[]): SetupPlan {
  const file = openUserFile(path);
  const block = ['# >>> dualbrain', ...lines, '# <<< dualbrain', ''].join('\n');
  if (file.text?.includes(block)) return { action: 'unchanged' };
  const rest = (file.text ?? '').replace(MARKED_LINES, '');
  return { action: 'added', carryOut: file.prepareSave(`${rest}${/[^\n]$/.test(rest) ? '\n' : ''}${block}`) };
}
