// What a job would send, for a dry run and for the popup.
import type { Wording } from '../../shared/phrases.ts';
import type { Preview, Seal } from '../../shared/popup-messages.ts';
import { keepPreviewed } from '../context/archive/stored.ts';
import { distinctOmissions } from '../context/pack/omissions.ts';
import { countMasks } from '../guard/redact.ts';
import { proCount } from '../jobs/message-count.ts';
import { digest } from '../system/digest.ts';
import { inScratchFolder } from '../system/scratch.ts';
import type { Opening } from './messages.ts';

export function sealOf(openings: Opening[]): Seal {
  const messages = openings.flatMap((opening) => opening.messages);
  return { markers: messages.map(({ marker }) => marker), hash: digest(messages.map(({ text }) => text)) };
}

type Planned = { openings: Opening[]; notes?: Wording[] };

/** `plan` gets a folder that is gone afterwards. */
export async function preview(plan: (folder: string) => Promise<Planned>): Promise<Preview> {
  return inScratchFolder(async (folder) => {
    const { openings, notes = [] } = await plan(folder);
    const texts = openings.flatMap(({ messages }) => messages.map(({ text }) => text));
    const [message = '', ...furtherParts] = texts;
    const archive = openings.find((opening) => opening.archive)?.archive;
    const all = texts.join('');
    return {
      message,
      furtherParts,
      messages: texts.length,
      characters: all.length,
      masks: countMasks(all),
      files: openings.flatMap(({ files }, index) => files.map((file) => ({ ...file, message: index + 1 }))),
      notShown: distinctOmissions(openings.flatMap(({ notShown }) => notShown)),
      notes,
      archive: archive && keepPreviewed(archive),
      pro: proCount(),
      seal: sealOf(openings),
    };
  });
}
