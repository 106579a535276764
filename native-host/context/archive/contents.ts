// Which of a revision's files go into its archive. Their text comes from the same view that serves evidence.
import type { NotShown } from '../../../shared/job.ts';
import { phrase, type Wording } from '../../../shared/phrases.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../guard/read-file.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import type { StoredFile, View } from '../evidence/view.ts';
import { closenessTo, isCode } from '../related/paths.ts';
import { hasBinaryName, kindOf } from '../snapshot/file-kinds.ts';
import type { Cache } from './cache.ts';
import { type Deflated, deflate, sizeInZip } from './zip.ts';

/** A zip without the 64-bit extension counts its files in 16 bits. */
const MOST_FILES = 65_000;
/** Only this much unredacted text is in memory at once. */
const BATCH = { bytes: 4_000_000, files: 1000 };

/** `files` is in the order of nearness. `cache` holds those that git has an id for. */
export type Contents = { files: Map<string, Deflated>; leftOut: NotShown[]; cache: Cache };

type Terms = { near: string[]; room: number; cache: Cache };

export const nameInZip = (path: string): string => `repository/${path}`;

/** Withheld and ignored files are not among a view's paths, so they are not even named. */
export async function chooseContents(view: View, { near, room, cache }: Terms): Promise<Contents> {
  const contents: Contents = { files: new Map(), leftOut: [], cache: new Map() };
  const leaveOut = (path: string, reason: Wording): void =>
    void contents.leftOut.push({ path: redact(path), reason: redactWording(reason) });

  const paths = nearestFirst(view.paths(), near);
  const stored = (await view.stored?.(paths)) ?? new Map<string, StoredFile>();
  const keyOf = (path: string): string | undefined => stored.get(path)?.oid?.concat(' ', path);
  const cached = (path: string): Deflated | undefined => cache.get(keyOf(path) ?? '');
  const wanted = paths.filter((path) => {
    const reason = obstacleTo(path, stored.get(path), cached(path) !== undefined);
    if (reason) leaveOut(path, reason);
    return !reason;
  });

  let free = room;
  for (const batch of inBatches(wanted, (path) => (cached(path) ? undefined : (stored.get(path)?.size ?? 0)))) {
    const unread = free > 0 ? batch.filter((path) => !cached(path)) : [];
    const read = unread.length > 0 ? await view.read(unread) : [];
    const texts = new Map(unread.map((path, index) => [path, read[index]]));
    for (const path of batch) {
      const content = texts.get(path);
      if (content && 'refused' in content) {
        leaveOut(path, content.refused);
        continue;
      }
      const file = content ? deflate(content.text) : cached(path);
      // The first file that does not fit ends the archive, so that the rest need not be read.
      if (file) free -= sizeInZip(nameInZip(path), file);
      if (!file || free < 0 || contents.files.size === MOST_FILES) {
        leaveOut(path, phrase('over_archive_limit'));
        continue;
      }
      contents.files.set(path, file);
      const key = keyOf(path);
      if (key) contents.cache.set(key, file);
    }
  }
  return contents;
}

/** The named files, then code by its distance from them, then prose and data, and generated files last. */
function nearestFirst(paths: string[], near: string[]): string[] {
  const [named, closeness] = [new Set(near), closenessTo(near)];
  function rankOf(path: string): number {
    if (named.has(path)) return 4;
    if (kindOf(path) !== 'source') return closeness(path);
    return (isCode(path) ? 2 : 1) + closeness(path);
  }
  const ranks = new Map(paths.map((path) => [path, rankOf(path)]));
  return paths.toSorted().sort((a, b) => (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0));
}

/** What rules a file out before it is read. */
function obstacleTo(path: string, stored: StoredFile | undefined, isCached: boolean): Wording | undefined {
  if (isCached) return undefined;
  if (stored?.isLink) return phrase('link');
  if (hasBinaryName(path)) return phrase('binary');
  if ((stored?.size ?? 0) > MAX_FILE_BYTES) return TOO_LARGE;
  const isSafe = !/[\\\p{Cc}]|(?:^|\/)\.\.(?:\/|$)/u.test(path) && redact(path) === path;
  return isSafe ? undefined : phrase('unsafe_name');
}

/** `sizeToRead` gives nothing for a file that needs no reading. */
function* inBatches(paths: string[], sizeToRead: (path: string) => number | undefined): Generator<string[]> {
  let batch = { paths: [] as string[], bytes: 0, files: 0 };
  for (const path of paths) {
    const size = sizeToRead(path);
    batch.paths.push(path);
    if (size === undefined) continue;
    batch.bytes += size;
    if (++batch.files < BATCH.files && batch.bytes < BATCH.bytes) continue;
    yield batch.paths;
    batch = { paths: [], bytes: 0, files: 0 };
  }
  yield batch.paths;
}
