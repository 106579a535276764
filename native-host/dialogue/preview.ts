import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { NotShown } from '../../shared/job.ts';
import { countMasks } from '../guard/redact.ts';
import { digest } from '../system/digest.ts';
import type { Enclosure, Opening } from './messages.ts';

/** Binds a later send to the bytes that were previewed. */
export type Seal = { markers: string[]; hash: string };

export type Preview = {
  /** The first message. Empty if nothing would be sent. */
  message: string;
  /** The messages that follow it unasked. */
  furtherParts: string[];
  /** In all the messages together. */
  characters: number;
  masks: number;
  files: Enclosure[];
  notShown: NotShown[];
  seal: Seal;
};

export function sealOf({ messages }: Opening): Seal {
  return { markers: messages.map(({ marker }) => marker), hash: digest(messages) };
}

/** `prepare` gets a folder that is gone afterwards. */
export async function preview(prepare: (folder: string) => Promise<{ opening: Opening }>): Promise<Preview> {
  const folder = mkdtempSync(join(tmpdir(), 'dualbrain-preview-'));
  try {
    const { opening } = await prepare(folder);
    const texts = opening.messages.map(({ text }) => text);
    const [message = '', ...furtherParts] = texts;
    const all = texts.join('');
    const { files, notShown } = opening;
    return {
      message,
      furtherParts,
      characters: all.length,
      masks: countMasks(all),
      files,
      notShown,
      seal: sealOf(opening),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
