// A zip on disk, and what a person is shown of it.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { ArchiveView } from '../../../shared/popup-messages.ts';
import { isArchive } from '../../../shared/uploads.ts';
import { ifPresent, listFolder, writeAtomically } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { readStored, writeStored } from '../../system/stored.ts';

type Listing = Pick<ArchiveView, 'files' | 'leftOut' | 'masks' | 'bytes'>;

type StoredZip = { name: string; file: string };

const listingPath = (file: string): string => `${file}.json`;

export function storeZip(file: string, zip: Buffer, listing: Listing): void {
  writeAtomically(file, zip);
  writeStored(listingPath(file), listing);
}

export function viewOfArchive({ name, file }: StoredZip): ArchiveView {
  const { files = [], leftOut = [], masks = 0, bytes = 0 } = readStored<Listing>(listingPath(file)) ?? {};
  return { name, file, bytes, masks, files, leftOut };
}

/** The archive that goes with a message, if one does. */
export function archiveAmong(uploads: (StoredZip & { mediaType: string })[] = []): ArchiveView | undefined {
  const upload = uploads.find(isArchive);
  return upload && viewOfArchive(upload);
}

/** The popup previews anew after each edit, and a zip can have 20 MB. */
const PREVIEWED_ZIPS = 5;

/** A copy outlives the preview, so that a person can open the very zip. Only the latest few are kept. */
export function keepPreviewed(zip: StoredZip): ArchiveView {
  const file = statePath('previews', zip.name);
  writeAtomically(file, readFileSync(zip.file));
  const zips = listFolder(statePath('previews')).filter((name) => name.endsWith('.zip'));
  const newestFirst = zips.map((name) => statePath('previews', name)).sort((a, b) => writtenAt(b) - writtenAt(a));
  for (const older of newestFirst.slice(PREVIEWED_ZIPS)) rmSync(older, { force: true });
  return { ...viewOfArchive(zip), file };
}

const writtenAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function readPreviewed(name: string): Buffer {
  const zip = ifPresent(() => readFileSync(statePath('previews', basename(name))));
  if (!zip) throw new Failure('wrong_state', 'The zip of this preview is gone.', 'Open the preview again.');
  return zip;
}
