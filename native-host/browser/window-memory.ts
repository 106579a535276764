import { statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';

/** The page changes often, so the quieter way gets a new chance each day. */
const REMEMBER_MS = 24 * 3600_000;

const path = (profile: string): string => statePath('chatgpt', `${profile}-window.json`);

/** Whether this profile's page lately stood still in a hidden tab, and went on in a window of its own. */
export function needsOwnWindow(profile: string): boolean {
  return Date.now() - (peekStored<{ neededAt: number }>(path(profile))?.neededAt ?? 0) < REMEMBER_MS;
}

export function rememberOwnWindow(profile: string): void {
  writeStored(path(profile), { neededAt: Date.now() });
}
