import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { Added } from './addition.ts';

/** What `setup` has put on this machine. */
export type Install = {
  version: string;
  /** The files of the stable copy's build. */
  files: string[];
  /** Files of earlier builds, with the time at which each was superseded. */
  retired: Record<string, number>;
  added: Added[];
  /** Folders that were created to hold what was added. */
  folders: string[];
  /** The settings that were filled in. */
  settings: Record<string, string>;
  /** `doctor --live` has passed here. */
  proven?: boolean;
};

export const installPath = (): string => statePath('install.json');
export const readInstall = (): Install | undefined => readStored<Install>(installPath());
export const writeInstall = (install: Install): void => writeStored(installPath(), install);
