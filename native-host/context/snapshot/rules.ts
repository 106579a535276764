import { join } from 'node:path';
import { decodeRules, folderOf, type Matcher, nestedRules } from '../../guard/ignore-rules.ts';
import { createPolicy, type Policy, RULES_FILE, type RuleTexts, type Withheld } from '../../guard/policy.ts';
import { fields, type Repository } from '../git/git.ts';
import { type Entry, readBlobs, SUBMODULE, type Tree } from '../git/objects.ts';

const ATTRIBUTES_FILE = '.gitattributes';
export const FILTERED = 'withheld: stored through a git filter such as LFS or git-crypt, which dualbrain never runs';

/** A repository's rules around a change. Only those older than it can excuse anything. */
type Rules = {
  policy: Policy;
  /** Marked `linguist-generated` before the change. */
  isGenerated: Matcher;
  /** Those of the paths that the policy withholds, or that a git filter handles: it may encrypt what is plain on disk. */
  withheld: (paths: string[]) => Promise<Map<string, Withheld>>;
};

export const isNamed = (path: string, name: string): boolean => path.endsWith(name) && folderOf(path) + name === path;

/** `after` holds the `.brainignore` files that the change writes. Rules on disk from before `baseTime` excuse too. */
export async function loadRules(
  repository: Repository,
  base: Tree,
  after?: RuleTexts,
  baseTime?: number,
): Promise<Rules> {
  const files = [...base.keys()]
    .filter((path) => isNamed(path, RULES_FILE) || isNamed(path, ATTRIBUTES_FILE))
    .map((path) => ({ path, ...(base.get(path) as Entry) }))
    .filter(({ mode }) => mode !== SUBMODULE);
  const blobs = await readBlobs(
    repository.git,
    files.map(({ oid }) => oid),
  );
  const before: RuleTexts = new Map();
  const attributes: RuleTexts = new Map();
  for (const { path, oid } of files) {
    if (isNamed(path, RULES_FILE)) before.set(folderOf(path), decodeRules(join(repository.top, path), blobs.get(oid)));
    else attributes.set(folderOf(path), new TextDecoder().decode(blobs.get(oid)));
  }
  const wasFiltered = hasAttribute(attributes, 'filter');
  // Elsewhere filters are looked up only for the paths at hand, as matching all of a large repository's is slow.
  const encrypts = [...attributes.values()].some((text) => /filter=\S*crypt/.test(text));
  const byName = createPolicy(repository.top, { before, after, baseTime });
  const policy: Policy = (path) =>
    byName(path) ?? (encrypts && wasFiltered(path) ? { reason: FILTERED, excused: true } : undefined);

  async function withheld(paths: string[]): Promise<Map<string, Withheld>> {
    const input = paths.map((path) => `${path}\0`).join('');
    const rows = input ? fields(await repository.git(['check-attr', '-z', '--stdin', 'filter'], { input })) : [];
    const isFiltered = (index: number): boolean => !['unspecified', 'unset'].includes(rows[3 * index + 2] as string);
    const found = new Map<string, Withheld>();
    for (const [index, path] of paths.entries()) {
      const excused = wasFiltered(path);
      const rule = policy(path) ?? (excused || isFiltered(index) ? { reason: FILTERED, excused } : undefined);
      if (rule) found.set(path, rule);
    }
    return found;
  }

  return { policy, isGenerated: hasAttribute(attributes, 'linguist-generated'), withheld };
}

/** git before 2.40 cannot read the attributes of a commit, so their patterns are matched as ignore rules. */
function hasAttribute(files: RuleTexts, name: string): Matcher {
  const asRule = (line: string): string[] => {
    const [pattern = '', ...settings] = line.trim().split(/\s+/);
    const setting = settings.findLast((word) => word.replace(/^[-!]/, '').split('=')[0] === name);
    if (setting === undefined || pattern.startsWith('#')) return [];
    return /^[-!]|=false$/.test(setting) ? [`!${pattern}`] : [pattern];
  };
  // Unlike an ignore rule, an attribute on a folder says nothing about the files in it.
  return nestedRules((folder) =>
    files.has(folder) ? [...(files.get(folder) as string).split('\n').flatMap(asRule), '!*/'].join('\n') : undefined,
  );
}
