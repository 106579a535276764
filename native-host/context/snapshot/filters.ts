// A git filter stores a file in another form than it has on disk. dualbrain runs none, so it must tell from outside
// which of them keep content out of the repository.
import { join } from 'node:path';
import { phrase } from '../../../shared/phrases.ts';
import { ENCRYPTED, ENCRYPTS, hasAttribute } from '../../guard/attributes.ts';
import type { Matcher } from '../../guard/ignore-rules.ts';
import { isCodeName } from '../../guard/languages.ts';
import type { Policy, RuleTexts, Withheld } from '../../guard/policy.ts';
import { isPlainUtf8 } from '../../system/decode.ts';
import { readRegularFile } from '../../guard/read-file.ts';
import { fields, type Repository } from '../git/git.ts';
import { readBlobs, type Tree } from '../git/objects.ts';
import { isInert, isProgram } from './file-kinds.ts';

const LFS = 'lfs';
const IN_LFS = phrase('in_lfs');

const SAMPLES = 5;
/** What OpenSSL, PGP, age, Ansible and sops write when they encrypt to text. */
const ARMOUR = /^(?:U2FsdGVkX1|-----BEGIN (?:PGP MESSAGE|AGE)|\$ANSIBLE_VAULT)|ENC\[AES/;

/** The value that each path has for an attribute, where it has one, by the rules on disk. */
export async function attributeOf({ git }: Repository, name: string, paths: string[]): Promise<Map<string, string>> {
  const input = paths.map((path) => `${path}\0`).join('');
  const rows = input ? fields(await git(['check-attr', '-z', '--stdin', name], { input })) : [];
  const values = paths.map((path, index) => [path, rows[3 * index + 2] as string] as const);
  return new Map(values.filter(([, value]) => !['unspecified', 'unset', 'set', ''].includes(value)));
}

export type Filters = {
  /** Withholds what git encrypted before the change. */
  encryptedBefore: Policy;
  /** Those of the paths that git stores in LFS, or now encrypts. */
  withheld: (paths: string[]) => Promise<Map<string, Withheld>>;
};

/** `attributes` holds the `.gitattributes` files of `base`. */
export async function loadFilters(repository: Repository, base: Tree, attributes: RuleTexts): Promise<Filters> {
  const wasUnder = (filters: Set<string>): Matcher =>
    hasAttribute(
      (folder) => attributes.get(folder),
      'filter',
      (filter) => filters.has(filter),
    );
  const wasInLfs = wasUnder(new Set([LFS]));

  const answers = new Map([[LFS, false]]);
  async function encryptingAmong(filters: Iterable<string>): Promise<Set<string>> {
    for (const filter of filters) {
      if (!answers.has(filter))
        answers.set(filter, await encrypts(repository, filter, base, wasUnder(new Set([filter]))));
    }
    return new Set([...answers.keys()].filter((filter) => answers.get(filter)));
  }

  async function withheld(paths: string[]): Promise<Map<string, Withheld>> {
    const filterOf = await attributeOf(repository, 'filter', paths);
    const encrypting = await encryptingAmong(filterOf.values());
    const found = new Map<string, Withheld>();
    for (const path of paths) {
      const filter = filterOf.get(path) ?? '';
      // LFS is a place for large files, not a wish for privacy, so it excuses no program.
      if (wasInLfs(path)) found.set(path, { reason: IN_LFS, excused: !isProgram(path) && !isCodeName(path) });
      else if (filter === LFS) found.set(path, { reason: IN_LFS, excused: isInert(path) });
      else if (encrypting.has(filter)) found.set(path, { reason: ENCRYPTED, excused: false });
    }
    return found;
  }

  const old = await encryptingAmong([...attributes.values()].flatMap((text) => text.match(/(?<=\sfilter=)\S+/g) ?? []));
  // Matching all of a large repository's paths is slow, so that is done only where something is encrypted.
  const wasEncrypted: Matcher = old.size > 0 ? wasUnder(old) : () => false;
  return {
    encryptedBefore: (path) => (wasEncrypted(path) ? { reason: ENCRYPTED, excused: true } : undefined),
    withheld,
  };
}

/** Whether a filter encrypts: by its name, by its commands, or by what it made of the committed files that it covers. */
async function encrypts({ git, top }: Repository, filter: string, base: Tree, covers: Matcher): Promise<boolean> {
  if (ENCRYPTS.test(filter)) return true;
  const settings = fields(await git(['config', '-z', '--get-regexp', '^filter\\.'], { allow: [1] }));
  if (settings.some((setting) => setting.startsWith(`filter.${filter}.`) && ENCRYPTS.test(setting))) return true;

  const samples = [...base].filter(([path]) => covers(path)).slice(0, SAMPLES);
  const ids = samples.map(([, { oid }]) => oid);
  // A partial clone may lack them.
  const blobs = await readBlobs(git, ids).catch(() => new Map<string, Buffer>());
  return samples.some(([path, { oid }]) => {
    const [stored, onDisk] = [blobs.get(oid), readRegularFile(join(top, path))];
    return stored !== undefined && !isPlain(stored) && Buffer.isBuffer(onDisk) && isPlain(onDisk);
  });
}

const isPlain = (bytes: Buffer): boolean => isPlainUtf8(bytes) && !ARMOUR.test(bytes.toString());
