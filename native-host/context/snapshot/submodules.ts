// What a change does inside submodules. Their files join the change under their full paths, and pass the same guard.
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase, type Phrase } from '../../../shared/phrases.ts';
import type { Policy, Withheld } from '../../guard/policy.ts';
import { isWithin } from '../../system/paths.ts';
import type { Repository } from '../git/git.ts';
import { findCommit, listChanges, listTree, SUBMODULE, type Tree } from '../git/objects.ts';
import { openSubmodule, readStatus } from '../git/worktree.ts';
import { loadRules, rulesWrittenBy } from './rules.ts';
import { type LoadedChange, loadSides, type Side } from './sides.ts';
import { changedCharacters } from './similarity.ts';

/** More is the update of someone else's project, which would use up a week's messages. */
const MOST_FILES = 300;
const MOST_CHARACTERS = 150_000;

/** The changed files of submodules, those of them that are withheld, and the submodules that cannot be shown. */
type Inside = { changes: LoadedChange[]; withheld: [string, Withheld][]; hidden: HiddenFile[] };

export async function changesInSubmodules(
  repository: Repository,
  policy: Policy,
  changes: LoadedChange[],
): Promise<Inside> {
  const all: Inside = { changes: [], withheld: [], hidden: [] };
  for (const change of changes) {
    if (change.after?.mode !== SUBMODULE || policy(change.path)) continue;
    const found = await changesIn(repository, policy, change).catch(reasonOf);
    if ('code' in found) all.hidden.push({ path: change.path, reason: found, excused: false });
    else add(all, found);
  }
  return all;
}

function add(all: Inside, more: Inside): Inside {
  all.changes.push(...more.changes);
  all.withheld.push(...more.withheld);
  all.hidden.push(...more.hidden);
  return all;
}

function reasonOf(error: unknown): Phrase {
  if (!(error instanceof Failure) || error.code === 'bad_rules') throw error;
  return phrase(error.code === 'change_too_large' ? 'submodule_too_large' : 'submodule_missing');
}

/** Or else the reason why they cannot be shown. */
async function changesIn(
  repository: Repository,
  outerPolicy: Policy,
  { path: folder, before, after }: LoadedChange,
): Promise<Inside | Phrase> {
  const inner = openSubmodule(repository, folder);
  const [from, to] = [before?.mode === SUBMODULE ? before.oid : null, after?.oid ?? ''];
  if (!inner || !(await findCommit(inner.git, to))) return phrase('submodule_missing');
  const listed = await listChanges(inner, from, to);
  if (listed.length > MOST_FILES) return phrase('submodule_too_large');
  const changes = await loadSides(inner, listed, false);
  if (changes.reduce((sum, change) => sum + changedCharacters(change), 0) > MOST_CHARACTERS)
    return phrase('submodule_too_large');

  const fullPath = (path: string): string => `${folder}/${path}`;
  const rules = await loadRules(inner, await listTree(inner.git, from), new Map(rulesWrittenBy(inner, changes)));
  const ownRules = await rules.withheld(changes.map(({ path }) => path));
  const policy: Policy = (path) => outerPolicy(fullPath(path)) ?? ownRules.get(path) ?? rules.policy(path);
  const withheld = changes.flatMap(({ path }): Inside['withheld'] => {
    const rule = policy(path);
    return rule ? [[path, rule]] : [];
  });
  const found = add({ changes, withheld, hidden: [] }, await changesInSubmodules(inner, policy, changes));

  const moved = (side: Side | undefined): Side | undefined => side && { ...side, path: fullPath(side.path) };
  return {
    changes: found.changes.map((each) => ({
      path: fullPath(each.path),
      before: moved(each.before),
      after: moved(each.after),
    })),
    withheld: found.withheld.map(([path, rule]) => [fullPath(path), rule]),
    hidden: found.hidden.map((item) => ({ ...item, path: fullPath(item.path) })),
  };
}

/**
 * git knows a submodule's change as one edit, so it is read whole or not at all. Otherwise it would count as read after a
 * rule had gone that hid one of its files. `obstacles` may lie at any depth.
 */
export function submodulesLeftOut(own: LoadedChange[], obstacles: HiddenFile[]): HiddenFile[] {
  return own.flatMap(({ path, after }) => {
    const obstacle = after?.mode === SUBMODULE && obstacles.find((item) => isAtOrIn(item.path, path));
    return obstacle ? { ...obstacle, path } : [];
  });
}

export const isAtOrIn = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** Submodules with uncommitted edits, which git could only find by running each one's own filters. */
export async function dirtySubmodules(
  repository: Repository,
  base: Tree,
  changes: LoadedChange[],
): Promise<HiddenFile[]> {
  const paths = new Set(changes.filter(({ after }) => after?.mode === SUBMODULE).map(({ path }) => path));
  for (const [path, { mode }] of base) if (mode === SUBMODULE) paths.add(path);
  const reason = phrase('dirty_submodule');
  const found = [...paths].map(async (path) => {
    const inner = isWithin(repository.root, join(repository.top, path)) && openSubmodule(repository, path);
    return inner && (await readStatus(inner)).suspects.length > 0 ? [{ path, reason, excused: false }] : [];
  });
  return (await Promise.all(found)).flat();
}
