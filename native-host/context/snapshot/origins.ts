import { join } from 'node:path';
import { folderOf } from '../../guard/ignore-rules.ts';
import type { Policy, Withheld } from '../../guard/policy.ts';
import { readRegularFile } from '../../guard/read-file.ts';
import { decodeText } from '../../guard/text.ts';
import { entriesOf } from '../git/folder-files.ts';
import type { Repository } from '../git/git.ts';
import { readBlobs, SUBMODULE, type Tree } from '../git/objects.ts';
import { FILTERED } from './rules.ts';
import type { Unlisted } from './scope.ts';
import type { LoadedChange, Side } from './sides.ts';

/** Past these, an unchanged withheld file is recognised only in an exact copy. */
const MAX_COMPARED = 500;
const MAX_COMPARED_BYTES = 256 * 1024;

/** Withheld content. `role` is what the change does to its path; `local` is a file that git does not have. */
export type Origin = Withheld & {
  path: string;
  oid?: string;
  text?: string;
  role: 'kept' | 'deleted' | 'written' | 'local';
};

/** `base` is the tree of `commit`, and `withheld` holds those of the changed paths that are. */
export type Surroundings = Partial<Unlisted> & {
  repository: Repository;
  commit: string | null;
  base: Tree;
  policy: Policy;
  withheld: Map<string, Withheld>;
};

/** All that a changed file must not be a copy of. */
export async function findOrigins(around: Surroundings, changes: LoadedChange[]): Promise<Origin[]> {
  return [...changedOrigins(around, changes), ...(await storedOrigins(around)), ...localOrigins(around, changes)];
}

/** The text of those blobs that are worth comparing. */
export async function comparableTexts({ git }: Repository, ids: string[]): Promise<Map<string, string | undefined>> {
  // A sparse, partial clone lacks the blobs of what is not checked out, so nothing was copied from those.
  const blobs = await readBlobs(git, ids.slice(0, MAX_COMPARED), MAX_COMPARED_BYTES).catch(() => []);
  return new Map([...blobs].map(([id, bytes]) => [id, decodeText(bytes)]));
}

function changedOrigins({ withheld }: Surroundings, changes: LoadedChange[]): Origin[] {
  return changes.flatMap(({ path, before, after }): Origin[] => {
    const rule = withheld.get(path);
    if (!rule) return [];
    const origin = (side: Side | undefined, role: Origin['role']): Origin[] =>
      side ? [{ ...rule, path, oid: side.oid, text: side.text, role }] : [];
    return [...origin(before, after ? 'kept' : 'deleted'), ...origin(after, 'written')];
  });
}

async function storedOrigins({ repository, base, policy, withheld, vanished = [] }: Surroundings): Promise<Origin[]> {
  const origins: (Origin & { oid: string })[] = [];
  for (const { path, mode, oid } of vanished) {
    const rule = policy(path);
    if (rule && mode !== SUBMODULE) origins.push({ ...rule, path, oid, role: 'deleted' });
  }
  for (const [path, { mode, oid }] of base) {
    const rule = policy(path);
    if (rule && mode !== SUBMODULE && !withheld.has(path)) origins.push({ ...rule, path, oid, role: 'kept' });
  }
  const texts = await comparableTexts(
    repository,
    origins.map(({ oid }) => oid),
  );
  // What git holds encrypted is plain only on disk.
  return origins.map((origin) => ({
    ...origin,
    text:
      origin.reason === FILTERED && texts.has(origin.oid) ? textOnDisk(repository, origin.path) : texts.get(origin.oid),
  }));
}

/** Files such as `.env`: in the folders on the way to each changed file, and wherever git has reported them as ignored. */
function localOrigins(around: Surroundings, changes: LoadedChange[]): Origin[] {
  const { repository, base, policy, withheld, ignored = [] } = around;
  const folders = new Set(changes.filter(({ path }) => !withheld.has(path)).map(({ path }) => folderOf(path)));
  for (const folder of folders) folders.add(folderOf(folder));
  for (const path of ignored) if (policy(path)) folders.add(path.endsWith('/') ? path : folderOf(path));
  const origins = [...folders]
    .flatMap((folder) =>
      entriesOf(join(repository.top, folder)).flatMap((entry) => (entry.isFile() ? [folder + entry.name] : [])),
    )
    .flatMap((path) => {
      const rule = base.has(path) || withheld.has(path) ? undefined : policy(path);
      return rule ? [{ ...rule, path, role: 'local' as const }] : [];
    })
    .slice(0, MAX_COMPARED)
    .map((origin) => ({ ...origin, text: textOnDisk(repository, origin.path) }));
  // The same `.env` in every package would make its lines look too common to tell anything.
  return [...new Map(origins.map((origin) => [origin.text, origin])).values()];
}

function textOnDisk({ top }: Repository, path: string): string | undefined {
  const bytes = readRegularFile(join(top, path));
  return 'refused' in bytes || bytes.length > MAX_COMPARED_BYTES ? undefined : decodeText(bytes);
}
