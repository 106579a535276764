// On a machine that borrows a browser: the answers that were cancelled while the link was down. The worker ends with its
// job, so it leaves an empty file, named by the message's marker, for whoever next has the link.
import { listFolder, removePath, writeAtomically } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { askLender } from './links.ts';

export function oweStop(link: string, marker: string): void {
  writeAtomically(statePath('stops', link, marker), '');
  // The link may have come back a moment ago.
  void sendOwedStops(link);
}

/** A stop that does not get through stays owed. */
export async function sendOwedStops(link: string): Promise<void> {
  async function send(marker: string): Promise<void> {
    await askLender(link, { type: 'stop', marker });
    removePath(statePath('stops', link, marker));
  }
  await Promise.allSettled(listFolder(statePath('stops', link)).map(send));
}
