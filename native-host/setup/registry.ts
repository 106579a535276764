import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, win32 } from 'node:path';
import { ifPresent, removePath } from '../system/files.ts';
import type { SetupPlan, RegistryAddition } from './addition.ts';

/** Arguments of reg.exe. */
export const registryCommands = ({ path, value }: RegistryAddition): Record<'add' | 'remove', string[]> => ({
  add: ['add', path, '/ve', '/t', 'REG_SZ', '/d', value, '/f'],
  remove: ['delete', path, '/f'],
});

export function planRegistry(addition: RegistryAddition): SetupPlan {
  return isSet(addition)
    ? { action: 'unchanged' }
    : { action: 'added', carryOut: () => run(registryCommands(addition).add) };
}

export function planRegistryRemoval(addition: RegistryAddition): SetupPlan {
  return isSet(addition)
    ? { action: 'removed', carryOut: () => run(registryCommands(addition).remove) }
    : { action: 'unchanged' };
}

const reg = (): string => win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
const run = (args: string[]): void => void execFileSync(reg(), args, { stdio: 'pipe', windowsHide: true });

/** reg.exe prints in the console's code page, which loses letters of a user's name. It exports in UTF-16. */
function isSet({ path, value }: RegistryAddition): boolean {
  const folder = mkdtempSync(join(tmpdir(), 'dualbrain-'));
  const file = join(folder, 'key.reg');
  try {
    spawnSync(reg(), ['export', path, file], { windowsHide: true });
    return ifPresent(() => readFileSync(file, 'utf16le'))?.includes(`\n@=${JSON.stringify(value)}\r`) ?? false;
  } finally {
    removePath(folder);
  }
}
