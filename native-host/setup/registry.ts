import { execFileSync, spawnSync } from 'node:child_process';
import { win32 } from 'node:path';
import type { Plan, RegistryAddition } from './addition.ts';

/** Arguments of reg.exe. */
export const registryCommands = ({ path, value }: RegistryAddition): Record<'add' | 'find' | 'remove', string[]> => ({
  add: ['add', path, '/ve', '/t', 'REG_SZ', '/d', value, '/f'],
  // reg.exe prints in the console's code page, so it does the comparing too, and answers by its exit status.
  find: ['query', path, '/f', value, '/d', '/e'],
  remove: ['delete', path, '/f'],
});

export function planRegistry(addition: RegistryAddition): Plan {
  return isSet(addition)
    ? { action: 'unchanged' }
    : { action: 'added', carryOut: () => run(registryCommands(addition).add) };
}

export function planRegistryRemoval(addition: RegistryAddition): Plan {
  return isSet(addition)
    ? { action: 'removed', carryOut: () => run(registryCommands(addition).remove) }
    : { action: 'unchanged' };
}

const reg = (): string => win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
const run = (args: string[]): void => void execFileSync(reg(), args, { stdio: 'pipe', windowsHide: true });
const isSet = (addition: RegistryAddition): boolean =>
  spawnSync(reg(), registryCommands(addition).find, { windowsHide: true }).status === 0;
