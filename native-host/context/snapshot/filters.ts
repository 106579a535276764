// A git filter stores a file in another form than it has on disk. dualbrain runs none, so it must tell from outside
// which of them keep content out of the repository.
import { join } from 'node:path';
import { ENCRYPTS } from '../../guard/attributes.ts';
import { isPlainUtf8 } from '../../system/decode.ts';
import { readRegularFile } from '../../guard/read-file.ts';
import { fields, type Repository } from '../git/git.ts';
import { readBlobs } from '../git/objects.ts';

export const LFS = 'lfs';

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

/** Whether a filter encrypts: by its name, by its commands, or by what it made of the committed files that it covers. */
export async function encrypts(
  { git, top }: Repository,
  filter: string,
  covered: () => { path: string; oid: string }[],
): Promise<boolean> {
  if (ENCRYPTS.test(filter)) return true;
  const settings = fields(await git(['config', '-z', '--get-regexp', '^filter\\.'], { allow: [1] }));
  if (settings.some((setting) => setting.startsWith(`filter.${filter}.`) && ENCRYPTS.test(setting))) return true;

  const samples = covered().slice(0, SAMPLES);
  const ids = samples.map(({ oid }) => oid);
  // A partial clone may lack them.
  const blobs = await readBlobs(git, ids).catch(() => new Map<string, Buffer>());
  return samples.some(({ path, oid }) => {
    const [stored, onDisk] = [blobs.get(oid), readRegularFile(join(top, path))];
    return stored !== undefined && !isPlain(stored) && Buffer.isBuffer(onDisk) && isPlain(onDisk);
  });
}

const isPlain = (bytes: Buffer): boolean => isPlainUtf8(bytes) && !ARMOUR.test(bytes.toString());
