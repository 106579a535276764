// A zip of a revision's redacted text files, which ChatGPT can search without spending a message.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { NotShown } from '../../../shared/job.ts';
import { english } from '../../../shared/phrases.ts';
import { ARCHIVE_TYPE } from '../../../shared/uploads.ts';
import { restoreSafe } from '../../guard/restore.ts';
import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { digest } from '../../system/digest.ts';
import type { Upload } from '../evidence/attachments.ts';
import type { View } from '../evidence/view.ts';
import { cacheIdFor, readCache, writeCache } from './cache.ts';
import { chooseContents, nameInZip } from './contents.ts';
import { storeZip } from './stored.ts';
import { deflate, type Deflated, writeZip } from './zip.ts';

const MOST_BYTES = 20_000_000;

/** Plain JSON. `token` stands only inside the zip, so an answer that holds it has opened it. */
export type Archive = Upload & { token: string; masks: number };

/** `near` are the files that matter most. The zip is written into `folder`, and equal files give an equal zip. */
type ArchiveTerms = { root: string; near: string[]; folder: string; room?: number };

export async function buildArchive(
  view: View,
  { root, near, folder, room = MOST_BYTES }: ArchiveTerms,
): Promise<Archive> {
  const cacheId = cacheIdFor(await view.withheldDigest?.());
  const before = readCache(root, cacheId);
  const { files, leftOut, cache } = await chooseContents(view, { near, room, cache: before });
  if ([...cache.keys()].some((key) => !before.has(key))) writeCache(root, cacheId, cache);

  const entries = [...files].map(([path, file]): [string, Deflated] => [nameInZip(path), file]);
  const token = tokenFor(files, root);
  const zip = writeZip([['README.txt', deflate(readme(token, leftOut))], ...entries]);
  const hash = createHash('sha256').update(zip).digest('hex');
  const masks = [...files.values()].reduce((sum, file) => sum + file.masks, 0);

  const file = join(folder, 'uploads', hash);
  storeZip(file, zip, { files: [...files.keys()].sort(), leftOut, masks, bytes: zip.length });
  const name = `repository-${hash.slice(0, 8)}.zip`;
  return { name, mediaType: ARCHIVE_TYPE, file, bytes: zip.length, hash, token, masks };
}

/** It follows from the files, so that a dry run and its job make the same zip. */
function tokenFor(files: Map<string, Deflated>, root: string): string {
  const checksums = [...files].map(([path, { crc }]) => [path, crc]);
  return `ZIP-${digest(checksums, root).slice(0, 12).toUpperCase()}`;
}

function readme(token: string, leftOut: NotShown[]): SafeText {
  const missing = leftOut.map(({ path, reason }) => safe`${safeName(english(path))}: ${safeName(english(reason))}`);
  const introduction = safe`Token: ${restoreSafe(token)}

repository/ holds the project's text files, with secrets masked. It has no history, and no file that is withheld or that git ignores.
Other files that are left out: ${leftOut.length}`;
  return joinSafe([introduction, ...missing, safe``], safe`\n`);
}
