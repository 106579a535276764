import { stripVTControlCharacters } from 'node:util';
import { redactTogether } from '../guard/redact.ts';
import { joinSafe, safe, type SafeText, sliceSafe } from '../guard/safe-text.ts';
import { decodeOutput } from '../system/output.ts';
import { holdsFailure } from './failures.ts';

const BLOCK_BYTES = 64 * 1024;
/** Blocks that are kept from each end of a stream, and as many again around the failures between. */
const KEPT_BLOCKS = 16;
/** More than the longest private key. Text this close to a cut may be a secret that lost what gives it away. */
const MARGIN = 32 * 1024;

type Capture = {
  write: (chunk: Buffer) => void;
  /** What was kept, redacted. A secret found in one of the `related` texts is masked here too. */
  read(related: string[]): SafeText;
};

/** Follows a stream of any size in bounded memory. */
export function createCapture(): Capture {
  const blocks = new Map<number, Buffer>();
  const wanted = new Set(Array.from({ length: KEPT_BLOCKS }, (_, index) => index));
  let total = 0;

  /** Reuses the block that falls out of the end, unless a failure stands in it or beside it. */
  function open(index: number): Buffer {
    const last = blocks.get(index - 1);
    if (last && index >= KEPT_BLOCKS && wanted.size < 2 * KEPT_BLOCKS && holdsFailure(plain(last.toString()))) {
      for (const near of [index - 2, index - 1, index]) wanted.add(near);
    }
    const old = index - KEPT_BLOCKS - 1;
    const free = wanted.has(old) ? undefined : blocks.get(old);
    if (free) blocks.delete(old);
    const block = free ?? Buffer.allocUnsafe(BLOCK_BYTES);
    blocks.set(index, block);
    return block;
  }

  return {
    write(chunk) {
      for (let copied = 0; copied < chunk.length;) {
        const index = Math.floor(total / BLOCK_BYTES);
        const size = chunk.copy(blocks.get(index) ?? open(index), total % BLOCK_BYTES, copied);
        copied += size;
        total += size;
      }
    },
    read(related) {
      const stretches: Buffer[][] = [];
      for (const [index, block] of blocks) {
        if (!blocks.has(index - 1)) stretches.push([]);
        stretches.at(-1)?.push(block.subarray(0, total - index * BLOCK_BYTES));
      }
      const texts = stretches.map((stretch) => plain(decodeOutput(Buffer.concat(stretch))));
      return joinAtCuts(texts, related, total);
    },
  };
}

/** Colour codes can split a secret, and a progress bar ends its lines with CR alone. */
function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll(/\r\n?/g, '\n');
}

/** Each stretch is redacted whole, and what is kept of it lies far from where it was cut. */
function joinAtCuts(stretches: string[], related: string[], total: number): SafeText {
  const last = stretches.length - 1;
  // A word that a cut went through may be of any length.
  const texts = stretches.map((text, index) => {
    const from = index > 0 ? (/^\S*/.exec(text)?.[0].length ?? 0) : 0;
    const to = index < last ? Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n'), 0) : text.trimEnd().length;
    return text.slice(from, to);
  });
  const kept = redactTogether([...texts, ...related])
    .slice(0, texts.length)
    .map((text, index) => {
      const end = index < last ? lineBreakNear(text, Math.max(text.length - MARGIN, 0), 'before') : text.length;
      return sliceSafe(text, index > 0 ? lineBreakNear(text, MARGIN, 'after') + 1 : 0, end);
    });
  return joinSafe(kept, safe`\n[a part of the ${total} bytes of output was not recorded]\n`);
}

/** The position itself, within a line that is longer than the margin. */
function lineBreakNear(text: string, position: number, side: 'before' | 'after'): number {
  const found = side === 'before' ? text.lastIndexOf('\n', position) : text.indexOf('\n', position);
  return found >= 0 && Math.abs(found - position) < MARGIN ? found : position;
}
