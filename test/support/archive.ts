import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';

/** As `project add --archive` does after a person's yes. */
export function allowArchive(state: string, root: string): void {
  writeFileSync(join(state, 'projects.json'), JSON.stringify({ projects: { [root]: { archive: true } } }));
}

export function unzip(zip: Uint8Array): Record<string, string> {
  return Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, strFromU8(bytes)]));
}

export const tokenIn = (zip: Uint8Array): string => /^Token: (.*)/.exec(unzip(zip)['README.txt']!)![1]!;
