import { join } from 'node:path';
import { folderOf } from '../guard/ignore-rules.ts';
import type { Policy, Withheld } from '../guard/policy.ts';
import { readRegularFile } from '../guard/read-file.ts';
import { decodeText } from '../guard/text.ts';
import { isTemplate } from '../guard/withheld-names.ts';
import { entriesOf } from './folder-files.ts';
import type { Repository } from './git.ts';
import { readBlobs, SUBMODULE, type Tree } from './git-objects.ts';
import type { LoadedChange, Side } from './sides.ts';
import { likeness, similarityIndex } from './similarity.ts';

/** Past these, an unchanged withheld file is recognised only in an exact copy. */
const MAX_COMPARED = 500;
const MAX_COMPARED_BYTES = 256 * 1024;

/** Two new files as short as this may be equal by chance. */
const COINCIDENCE = 16;

/** Withheld content. `role` is what the change does to its path; `local` is a file that git does not have. */
type Origin = Withheld & { path: string; oid?: string; text?: string; role: 'kept' | 'deleted' | 'written' | 'local' };

type Surroundings = { repository: Repository; base: Tree; policy: Policy; withheld: Map<string, Withheld> };

/**
 * The changes that move or copy content between a withheld name and an allowed one. git's own detection is not
 * enough: it passes over untracked and ignored files, and over origins outside the folder it is asked about.
 */
export async function findCopies(around: Surroundings, changes: LoadedChange[]): Promise<Map<string, Withheld>> {
  const allowed = changes.filter(({ path }) => !around.withheld.has(path));
  const origins = [
    ...changedOrigins(around, changes),
    ...(await keptOrigins(around)),
    ...localOrigins(around, allowed),
  ];
  const byId = new Map(origins.toReversed().map((origin) => [origin.oid, origin]));
  const alike = similarityIndex(origins, ({ text }) => text ?? '');

  function originsOf(side: Side | undefined): Origin[] {
    if (!side?.text?.trim()) return [];
    const near = alike(side.text).filter(
      (match) => (match.item.role === 'deleted' ? match.ofItem : likeness(match)) >= 0.5,
    );
    return [byId.get(side.oid) ?? [], near.map(({ item }) => item)].flat();
  }

  const copies = new Map<string, Withheld>();
  for (const { path, before, after } of allowed) {
    const earlier = originsOf(before);
    // A file that resembled a withheld one before the change is its sibling, not its copy.
    const candidates = after
      ? originsOf(after).filter((origin) => !earlier.some((known) => known.path === origin.path))
      : earlier.filter(({ role, path }) => role === 'written' && !around.base.has(path));
    const origin = candidates.find((candidate) => isConvincing(candidate, (after ?? before) as Side));
    if (!origin) continue;
    const relation = after ? 'renamed or copied from' : 'renamed to';
    // Any edit on the way is a part of the change that nobody saw.
    const excused = origin.excused && origin.oid === (after ?? before)?.oid && !(before && after);
    copies.set(path, { reason: `${relation} ${origin.path}, which is ${origin.reason}`, excused });
  }
  return copies;
}

function isConvincing({ role, oid, text = '' }: Origin, side: Side): boolean {
  if (role === 'deleted') return true;
  // A template is meant to resemble `.env`, which is usually made from it.
  if (isTemplate(side.path)) return role === 'kept' && oid === side.oid;
  return role === 'kept' || text.length > COINCIDENCE;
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

async function keptOrigins({ repository, base, policy, withheld }: Surroundings): Promise<Origin[]> {
  const origins: (Origin & { oid: string })[] = [];
  for (const [path, { mode, oid }] of base) {
    const rule = policy(path);
    if (rule && mode !== SUBMODULE && !withheld.has(path)) origins.push({ ...rule, path, oid, role: 'kept' });
  }
  const ids = origins.slice(0, MAX_COMPARED).map(({ oid }) => oid);
  // A sparse, partial clone lacks the blobs of what is not checked out, so nothing was copied from those.
  const blobs = await readBlobs(repository.git, ids, MAX_COMPARED_BYTES).catch(() => undefined);
  return origins.map((origin) => ({ ...origin, text: textOf(blobs?.get(origin.oid)) }));
}

/** Ignored files such as `.env`, in the folders on the way to each changed file. */
function localOrigins({ repository, base, policy, withheld }: Surroundings, changes: LoadedChange[]): Origin[] {
  const folders = new Set(changes.map(({ path }) => folderOf(path)));
  for (const folder of folders) folders.add(folderOf(folder));
  return [...folders]
    .flatMap((folder) =>
      entriesOf(join(repository.top, folder)).flatMap((entry) => (entry.isFile() ? [folder + entry.name] : [])),
    )
    .flatMap((path) => {
      const rule = base.has(path) || withheld.has(path) ? undefined : policy(path);
      return rule ? [{ ...rule, path, role: 'local' as const }] : [];
    })
    .slice(0, MAX_COMPARED)
    .map((origin) => ({ ...origin, text: textOf(readRegularFile(join(repository.top, origin.path))) }));
}

function textOf(bytes: unknown): string | undefined {
  return Buffer.isBuffer(bytes) && bytes.length <= MAX_COMPARED_BYTES ? decodeText(bytes) : undefined;
}
