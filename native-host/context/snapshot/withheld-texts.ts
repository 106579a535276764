// All withheld content around a change, which neither a changed file nor a recorded run may carry out.
import { join } from 'node:path';
import { sameWords } from '../../../shared/phrases.ts';
import { ENCRYPTED } from '../../guard/attributes.ts';
import { isDataFile, mayHoldRecords } from '../../guard/data-files.ts';
import { decodeAt } from '../../guard/encodings.ts';
import { addKnownSecrets } from '../../guard/known-secrets.ts';
import type { Policy, Withheld } from '../../guard/policy.ts';
import { type WithheldTexts, withheldTextsOnDisk } from '../../guard/printed-files.ts';
import { readFirstLines, readRegularFile } from '../../guard/read-file.ts';
import { withheldOnDisk } from '../../guard/withheld-files.ts';
import { folderFiles } from '../git/folder-files.ts';
import type { Repository } from '../git/git.ts';
import { type Entry, listTree, readAvailableBlobs, readBlobs, SUBMODULE, type Tree } from '../git/objects.ts';
import type { Checkout, Status } from '../git/worktree.ts';
import { loadRules } from './rules.ts';

/** Past these, a file that git holds is known by its id alone. */
const MAX_READ = 500;
export const MAX_COMPARED_BYTES = 256 * 1024;
const MAX_DATA_BYTES = 16 * 1024 * 1024;

/** One version of a withheld file. It has an `oid` if git holds it, and is `gone` if the change deletes it. */
export type WithheldVersion = Withheld & { path: string; oid?: string; text?: string; gone?: boolean };

/** `base` is a commit's tree. `vanished` holds files that were staged or committed after it, and are gone. */
export type GuardedBase = {
  repository: Repository;
  base: Tree;
  policy: Policy;
  vanished?: (Entry & { path: string })[];
};

/** The withheld files that git holds, and then those on disk. */
export async function withheldVersions(guarded: GuardedBase, maxFileBytes?: number): Promise<WithheldVersion[]> {
  const { repository, base, policy, vanished = [] } = guarded;
  const inGit: (WithheldVersion & { oid: string })[] = [];
  const add = (path: string, { mode, oid }: Entry, gone: boolean): void => {
    const rule = policy(path);
    if (rule && mode !== SUBMODULE) inGit.push({ ...rule, path, oid, gone });
  };
  for (const entry of vanished) add(entry.path, entry, true);
  for (const [path, entry] of base) add(path, entry, false);

  const texts = await textsInGit(repository, inGit);
  const plainOnDisk = (path: string): string | undefined => {
    const bytes = readRegularFile(join(repository.top, path), MAX_COMPARED_BYTES);
    return 'refused' in bytes ? undefined : decodeAt(join(repository.top, path), bytes)?.text;
  };
  const committed = inGit.map((version) => {
    const isEncrypted = sameWords(version.reason, ENCRYPTED) && texts.has(version.oid);
    return { ...version, text: isEncrypted ? plainOnDisk(version.path) : texts.get(version.oid) };
  });
  // The same `.env` in every package would make its lines look too common to tell anything.
  const known = new Set(committed.map(({ text }) => text));
  const isNew = ({ text }: WithheldVersion): boolean => !known.has(text) && Boolean(known.add(text));
  return [...committed, ...withheldOnDisk(repository.root, maxFileBytes).filter(isNew)];
}

/** The text of those blobs that are worth comparing. */
export async function textsInGit(
  { git, top }: Repository,
  files: { path: string; oid: string }[],
): Promise<Map<string, string | undefined>> {
  const paths = new Map(files.slice(0, MAX_READ).map(({ path, oid }) => [oid, join(top, path)]));
  // A sparse, partial clone lacks the blobs of what is not checked out, so nothing was copied from those.
  const blobs = await readBlobs(git, [...paths.keys()], MAX_COMPARED_BYTES).catch(() => []);
  return new Map([...blobs].map(([id, bytes]) => [id, decodeAt(paths.get(id) as string, bytes)?.text]));
}

/** Masks from now on the secrets in those of `files` that are withheld, such as a committed `.env` that is gone from disk. */
export async function learnSecretsInGit(
  { git, top }: Repository,
  policy: Policy,
  files: [string, Entry][],
): Promise<void> {
  const withheld = files.filter(([path, { mode }]) => mode !== SUBMODULE && policy(path)).slice(0, MAX_READ);
  if (withheld.length === 0) return;
  // A partial clone may lack them.
  const blobs = await readAvailableBlobs(
    git,
    withheld.map(([, { oid }]) => oid),
    8 * MAX_COMPARED_BYTES,
  ).catch(() => new Map<string, Buffer>());
  addKnownSecrets(
    withheld.flatMap(([path, { oid }]) => {
      const bytes = blobs.get(oid);
      return bytes ? { path, text: decodeAt(join(top, path), bytes)?.text } : [];
    }),
  );
}

/**
 * What a command may have printed: the withheld files on disk and at HEAD, and the untracked data files. `chosen` has the
 * paths of those that the user has named, and so means to send.
 */
export async function readWithheldTexts(
  root: string,
  checkout: Checkout | undefined,
  chosen: string[] = [],
): Promise<WithheldTexts> {
  const { policy, texts } = checkout ? await withheldTextsIn(checkout) : withheldTextsOnDisk(root);
  const untracked = checkout ? untrackedFiles(checkout.status) : folderFiles(root);
  const unchosen = untracked.filter((path) => mayHoldRecords(path) && !policy(path) && !chosen.includes(path));
  return { policy, texts: [...texts, ...dataTexts(checkout?.repository.top ?? root, unchosen)] };
}

async function withheldTextsIn({ repository, status }: Checkout): Promise<WithheldTexts> {
  const base = await listTree(repository.git, status.head);
  const { policy } = await loadRules(repository, base);
  const versions = await withheldVersions({ repository, base, policy });
  return { policy, texts: versions.flatMap(({ text }) => text ?? []) };
}

/** git does not list what is in an ignored folder. */
function untrackedFiles({ suspects, ignored }: Status): string[] {
  return [...suspects.filter(({ mode }) => mode === 'untracked').map(({ path }) => path), ...ignored];
}

function dataTexts(top: string, paths: string[]): string[] {
  const texts: string[] = [];
  let room = MAX_DATA_BYTES;
  for (const path of paths.slice(0, MAX_READ)) {
    const bytes = readFirstLines(join(top, path));
    if ('refused' in bytes) continue;
    const text = decodeAt(join(top, path), bytes)?.text;
    if (text && isDataFile(path, text)) texts.push(text);
    if ((room -= bytes.length) <= 0) break;
  }
  return texts;
}
