// Browsers and agents run a copy of the build, since the package's own folder moves with Node and goes with npx's cache.
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { VERSION } from '../../shared/identity.ts';
import { isOlder } from '../system/age.ts';
import { ifPresent, writeAtomically } from '../system/files.ts';
import { programPath } from '../system/paths.ts';
import type { SetupPlan } from './addition.ts';
import type { Install } from './record.ts';

/** A running server or worker loads its chunks when it first needs them, so those of earlier builds stay this long. */
const KEEP_RETIRED_DAYS = 30;

/** Each of these names other files, so it is replaced after them. */
const ENTRY_POINT = /(^|[\\/])(cli\.js|manifest\.json|[^\\/]+\.html)$/;

/** Brings `target` up to date with the running build, file by file, so that it can be in use throughout. */
export function planCopy(target: string, install: Install): SetupPlan {
  const source = dirname(programPath());
  if (source === ifPresent(() => realpathSync(target))) return { action: 'unchanged' };
  const files = filesIn(source).toSorted((a, b) => Number(ENTRY_POINT.test(a)) - Number(ENTRY_POINT.test(b)));
  const changed = files
    .map((file) => ({ path: join(target, file), content: readFileSync(join(source, file)) }))
    .filter(({ path, content }) => !ifPresent(() => readFileSync(path))?.equals(content));
  return {
    action: changed.length === 0 ? 'unchanged' : existsSync(join(target, 'cli.js')) ? 'updated' : 'added',
    carryOut() {
      for (const { path, content } of changed) writeAtomically(path, content);
      Object.assign(install, { version: VERSION, files, retired: retire(target, install, files) });
    },
  };
}

export function planCopyRemoval(target: string, { files, retired }: Install): SetupPlan {
  const paths = [...files, ...Object.keys(retired)].map((file) => join(target, file));
  return { action: 'removed', carryOut: () => paths.forEach((path) => rmSync(path, { force: true })) };
}

export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

function retire(target: string, install: Install, current: string[]): Install['retired'] {
  const now = Date.now();
  const earlier = { ...install.retired, ...Object.fromEntries(install.files.map((file) => [file, now])) };
  const retired: Install['retired'] = {};
  for (const [file, since] of Object.entries(earlier)) {
    if (current.includes(file)) continue;
    if (!isOlder(since, KEEP_RETIRED_DAYS)) retired[file] = since;
    else rmSync(join(target, file), { force: true });
  }
  return retired;
}
