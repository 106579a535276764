import { watch } from 'node:fs';
import { privateFolder, statePath } from './paths.ts';

/**
 * Calls `onChange` when a file at the top of the state folder changes: settings, projects, providers and the like.
 * It keeps no process alive, and is silent if the system is out of file watchers or no state folder can be made.
 */
export function watchState(onChange: () => void, signal?: AbortSignal): void {
  try {
    watch(privateFolder(statePath()), { persistent: false, signal }, (_event, name) => {
      if (name?.endsWith('.json')) onChange();
    }).on('error', () => {});
  } catch {
    // Each of these files is still read anew whenever it is needed.
  }
}
