import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import { ATTRIBUTES_FILE, hasAttribute } from '../../guard/attributes.ts';
import { readRules } from '../../guard/brainignore.ts';
import { folderOf, type Matcher } from '../../guard/ignore-rules.ts';
import {
  createPolicy,
  type Policy,
  RULES_FILE,
  type RuleTexts,
  usersPolicy,
  type Withheld,
} from '../../guard/policy.ts';
import { isAmbiguousName } from '../../guard/withheld-names.ts';
import type { Repository } from '../git/git.ts';
import { type Entry, readBlobs, SUBMODULE, type Tree } from '../git/objects.ts';
import { loadFilters } from './filters.ts';
import type { LoadedChange } from './sides.ts';

/** A repository's rules around a change. Only those older than it can excuse anything. */
export type Rules = {
  policy: Policy;
  /** What the user has chosen to withhold, be it withheld by its name too or not. */
  byUser: Policy;
  /** Marked `linguist-generated` before the change. */
  isGenerated: Matcher;
  /** Those of the paths that the policy withholds, or that git now stores in LFS or encrypted. */
  withheld: (paths: string[]) => Promise<Map<string, Withheld>>;
};

export const isNamed = (path: string, name: string): boolean => path.endsWith(name) && folderOf(path) + name === path;

/** The `.brainignore` files as a change writes them. */
export function rulesWrittenBy({ top }: Repository, changes: LoadedChange[]): [folder: string, text: string][] {
  return changes
    .filter(({ path }) => isNamed(path, RULES_FILE))
    .map(({ path, after }) => [folderOf(path), after ? readRules(join(top, path), after.bytes) : '']);
}

/** A sparse clone without blobs lacks the files outside its cone, which are not on disk either. */
async function readDownloaded(
  { git, top }: Repository,
  files: (Entry & { path: string })[],
): Promise<{ blobs: Map<string, Buffer>; absent: string[] }> {
  const read = async (wanted: Entry[]): Promise<Map<string, Buffer>> =>
    readBlobs(
      git,
      wanted.map(({ oid }) => oid),
    );
  try {
    return { blobs: await read(files), absent: [] };
  } catch (error) {
    if (systemCode(error) !== 'history_missing') throw error;
    const absent = files.map(({ path }) => path).filter((path) => !existsSync(join(top, path)));
    return { blobs: await read(files.filter(({ path }) => !absent.includes(path))), absent };
  }
}

/** The base commit's files that rules depend on. `unknown` has the folders whose `.brainignore` is not in this clone. */
type Committed = { before: RuleTexts; attributes: RuleTexts; committed: Map<string, Buffer>; unknown: string[] };

async function readCommitted(repository: Repository, base: Tree): Promise<Committed> {
  const files = [...base.keys()]
    .filter((path) => isNamed(path, RULES_FILE) || isNamed(path, ATTRIBUTES_FILE) || isAmbiguousName(path))
    .map((path) => ({ path, ...(base.get(path) as Entry) }))
    .filter(({ mode }) => mode !== SUBMODULE);
  const { blobs, absent } = await readDownloaded(repository, files);
  // Rules that cannot be read may withhold anything in their folder.
  const unknown = absent.filter((path) => isNamed(path, RULES_FILE)).map(folderOf);
  const before: RuleTexts = new Map(unknown.map((folder) => [folder, '*']));
  const attributes: RuleTexts = new Map();
  const committed = new Map<string, Buffer>();
  for (const { path, oid } of files) {
    if (absent.includes(path)) continue;
    if (isNamed(path, RULES_FILE)) before.set(folderOf(path), readRules(join(repository.top, path), blobs.get(oid)));
    else if (isAmbiguousName(path)) committed.set(path, blobs.get(oid) ?? Buffer.alloc(0));
    else attributes.set(folderOf(path), new TextDecoder().decode(blobs.get(oid)));
  }
  return { before, attributes, committed, unknown };
}

/** `after` holds the `.brainignore` files that the change writes. Rules on disk from before `baseTime` excuse too. */
export async function loadRules(
  repository: Repository,
  base: Tree,
  after?: RuleTexts,
  baseTime?: number,
): Promise<Rules> {
  const { before, attributes, committed, unknown } = await readCommitted(repository, base);
  const filters = await loadFilters(repository, base, attributes);
  const history = { before, after, baseTime, committed };
  const byBrainignore = usersPolicy(repository.top, history);
  const byUser: Policy = (path) => byBrainignore(path) ?? filters.encryptedBefore(path);
  const policy = createPolicy(repository.top, history, byUser);
  const isGenerated = hasAttribute(
    (folder) => attributes.get(folder),
    'linguist-generated',
    (value) => value !== 'false',
  );

  async function withheld(paths: string[]): Promise<Map<string, Withheld>> {
    if (paths.some((path) => unknown.some((folder) => path.startsWith(folder)))) throw new Failure('history_missing');
    const found = await filters.withheld(paths);
    for (const path of paths) {
      const rule = policy(path);
      if (rule) found.set(path, rule);
    }
    return found;
  }

  return { policy, byUser, isGenerated, withheld };
}
