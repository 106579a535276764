// How to start dualbrain in a terminal. Its name alone works only for those who have put it on PATH.
import { computed, signal } from '@preact/signals';
import { COMMAND_FILE, isBroken } from '../../shared/popup-messages.ts';
import { overview } from './background-link.ts';

/** Works in the folder of a clone. */
export const IN_CLONE = 'node dist/cli.js';

const besideExtension = signal<string>();

/** `setup` leaves the command with the extension that it installs, for when no host can tell it. */
export async function readCommandFile(): Promise<void> {
  const response = await fetch(`/${COMMAND_FILE}`).catch(() => undefined);
  besideExtension.value = (await response?.text()) ?? IN_CLONE;
}

/** A host of another release would only set itself up again. */
export const program = computed(() =>
  overview.value && isBroken(overview.value.host) ? besideExtension.value : overview.value?.command,
);
