import { settingsFile } from './settings.ts';

/** Settings that cannot be read make jobs fail, and the person should hear of that too. */
export function wantsNotifications(): boolean {
  try {
    return settingsFile.read().notifications;
  } catch {
    return true;
  }
}
