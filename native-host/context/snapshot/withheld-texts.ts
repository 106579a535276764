import { join } from 'node:path';
import { createPolicy, type Policy } from '../../guard/policy.ts';
import { readRegularFile } from '../../guard/read-file.ts';
import { decodeText } from '../../guard/text.ts';
import { entriesOf, folderFiles } from '../git/folder-files.ts';
import { listTree } from '../git/objects.ts';
import { comparableTexts } from './origins.ts';
import { loadRules } from './rules.ts';
import type { Checkout } from '../git/worktree.ts';

const MAX_FILES = 2000;
const MAX_BYTES = 32 * 1024 * 1024;
/** An ignored folder may be build output of any size. */
const MAX_IN_IGNORED_FOLDER = 1000;

export type WithheldTexts = { policy: Policy; texts: string[] };

/** What a workspace's withheld files hold: on disk, and at HEAD where that differs. */
export async function readWithheldTexts(root: string, checkout: Checkout | undefined): Promise<WithheldTexts> {
  if (!checkout) {
    const policy = createPolicy(root);
    return { policy, texts: onDisk(root, policy, [...entriesOf(root).map(({ name }) => name), ...folderFiles(root)]) };
  }
  const { repository, status } = checkout;
  const { head, suspects, ignored } = status;
  const base = await listTree(repository.git, head);
  const { policy } = await loadRules(repository, base);
  const inside = (folder: string): string[] =>
    folderFiles(join(repository.top, folder), MAX_IN_IGNORED_FOLDER).map((path) => folder + path);
  const paths = [
    ...suspects.map(({ path }) => path),
    ...ignored.filter((path) => !path.endsWith('/')),
    ...base.keys(),
    ...ignored.filter((path) => path.endsWith('/') && !path.endsWith('node_modules/')).flatMap(inside),
  ];
  const replaced = suspects.flatMap(({ path, before }) => (before && policy(path) ? before.oid : []));
  const committed = [...(await comparableTexts(repository, replaced)).values()].filter((text) => text !== undefined);
  return { policy, texts: [...committed, ...onDisk(repository.top, policy, paths)] };
}

function onDisk(top: string, policy: Policy, paths: string[]): string[] {
  const texts: string[] = [];
  let room = MAX_BYTES;
  for (const path of [...new Set(paths.filter(policy))].slice(0, MAX_FILES)) {
    const bytes = readRegularFile(join(top, path));
    if ('refused' in bytes) continue;
    const text = decodeText(bytes);
    if (text) texts.push(text);
    if ((room -= bytes.length) <= 0) break;
  }
  return texts;
}
