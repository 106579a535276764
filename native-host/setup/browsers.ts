import table from '../../manifests/browsers.json' with { type: 'json' };
import template from '../../manifests/native-host.json' with { type: 'json' };
import { EXTENSION_ID, HOST_NAME } from '../../shared/identity.ts';
import type { Addition, FileAddition } from './addition.ts';
import { launcherPath } from './launchers.ts';
import { isPresent, locate, type Machine, pathRules } from './machine.ts';

/**
 * A browser's folder on Linux and macOS, and its registry key on Windows. Some read Chrome's instead of their own.
 * The main ones are registered even if absent, so that one which is installed later works at once.
 */
type BrowserRow = Partial<Record<Machine['platform'] | 'snap' | 'flatpak', string>> & {
  name: string;
  onlyIfPresent?: boolean;
};

export const BROWSERS: BrowserRow[] = table;
export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}/`;

/** What tells browsers where the host is. On Windows a browser asks the registry, whatever its user data folder. */
export function registrations(machine: Machine, userDataDir?: string): Addition[] {
  if (machine.platform === 'win32') return registryEntries(machine);
  const folders = userDataDir ? new Map([[userDataDir, 'Browser']]) : browsersByPlace(machine);
  return [...folders].map(([folder, names]) => manifest(machine, `${folder}/NativeMessagingHosts`, names));
}

function registryEntries(machine: Machine): Addition[] {
  const file = manifest(machine, locate(machine, '{program}'), 'Browsers');
  const keys = [...browsersByPlace(machine)].map(([path, label]): Addition => {
    return { kind: 'registry', hop: 'manifest', label, path, value: file.path };
  });
  return [file, ...keys];
}

function browsersByPlace(machine: Machine): Map<string, string> {
  const names = new Map<string, string>();
  for (const { name, onlyIfPresent, [machine.platform]: own } of BROWSERS) {
    if (!own) continue;
    const place =
      machine.platform === 'win32'
        ? `HKCU\\Software\\${own}\\NativeMessagingHosts\\${HOST_NAME}`
        : locate(machine, `{chrome}/${own}`);
    if (!onlyIfPresent || isPresent(place)) names.set(place, names.has(place) ? `${names.get(place)}, ${name}` : name);
  }
  return names;
}

function manifest(machine: Machine, folder: string, label: string): FileAddition {
  const fields = {
    name: HOST_NAME,
    ...template,
    path: launcherPath(machine, 'host'),
    allowed_origins: [EXTENSION_ORIGIN],
  };
  const path = pathRules(machine).resolve(folder, `${HOST_NAME}.json`);
  return { kind: 'file', hop: 'manifest', label, path, content: `${JSON.stringify(fields, null, 2)}\n` };
}
