import { dirname } from 'node:path';
import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { Added } from './addition.ts';
import { isPresent } from './machine.ts';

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
export const writeInstall = (install: Install): void => writeStored(installPath(), install, { durable: true });

/** The host's manifests, less those whose browser folder has been deleted. */
export function manifestsInUse({ added }: Install): Added[] {
  return added.filter(
    ({ hop, kind, path }) => hop === 'manifest' && kind === 'file' && isPresent(dirname(dirname(path))),
  );
}
