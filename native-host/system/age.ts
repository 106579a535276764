import { statSync } from 'node:fs';
import { ifPresent } from './files.ts';

const DAY_MS = 86_400_000;

export const isOlder = (time: number, days: number): boolean => time <= Date.now() - days * DAY_MS;

/** False for a file that is gone. */
export function isUntouchedFor(path: string, days: number): boolean {
  return isOlder(ifPresent(() => statSync(path).mtimeMs) ?? Infinity, days);
}
