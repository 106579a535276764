import { stripVTControlCharacters } from 'node:util';
import { redactTogether } from '../guard/redact.ts';
import { safe, type SafeText, sliceSafe } from '../guard/safe-text.ts';

const KEPT_START = 1000;
const KEPT_END = 4000;

/** Bytes held from each end. They are redacted whole, and what is kept lies far from where they were cut. */
const WINDOW = 256 * 1024;
/** More than the longest private key. Text this close to a cut may be a secret that lost what gives it away. */
const MARGIN = 32 * 1024;

type LogExcerpt = {
  write: (chunk: Buffer) => void;
  /** The redacted start and end. A secret found in one of the `related` texts is masked here too. */
  read(related: string[]): SafeText;
};

/** Follows a stream of any size in bounded memory. */
export function createLogExcerpt(): LogExcerpt {
  const start = Buffer.allocUnsafe(WINDOW);
  // Slides down when it is full, so that it always holds the last `WINDOW` bytes or more.
  const end = Buffer.allocUnsafe(2 * WINDOW);
  let endSize = 0;
  let total = 0;

  return {
    write(chunk) {
      if (total < WINDOW) chunk.copy(start, total);
      total += chunk.length;
      const latest = chunk.subarray(-end.length);
      if (endSize + latest.length > end.length) {
        const kept = Math.min(WINDOW, end.length - latest.length);
        endSize = end.copy(end, 0, endSize - kept, endSize);
      }
      endSize += latest.copy(end, endSize);
    },
    read(related) {
      const tail = plain(end.subarray(0, endSize));
      if (total === endSize) {
        const [whole] = redactTogether([tail, ...related]) as [SafeText];
        return whole.length <= KEPT_START + KEPT_END ? whole : excerpt(whole, whole, 0, total);
      }
      // A word that the cut went through may be of any length.
      const texts = [dropLastWord(plain(start)), tail.replace(/^\S*/, ''), ...related];
      const [first, last] = redactTogether(texts) as [SafeText, SafeText];
      return excerpt(first, last, MARGIN, total);
    },
  };
}

/** Colour codes can split a secret, and a progress bar ends its lines with CR alone. */
function plain(bytes: Buffer): string {
  return stripVTControlCharacters(new TextDecoder().decode(bytes)).replaceAll(/\r\n?/g, '\n').trimEnd();
}

function dropLastWord(text: string): string {
  return text.slice(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n'), 0));
}

/** Cuts at line ends, unless one line is longer than all that is kept. */
function excerpt(first: SafeText, last: SafeText, margin: number, total: number): SafeText {
  const start = sliceSafe(first, 0, Math.max(Math.min(KEPT_START, first.length - margin), 0));
  const end = sliceSafe(last, Math.max(last.length - KEPT_END, margin));
  const wholeStart = start.includes('\n') ? sliceSafe(start, 0, start.lastIndexOf('\n')) : start;
  return safe`${wholeStart}\n[the middle of ${total} bytes is left out]\n${sliceSafe(end, end.indexOf('\n') + 1)}`;
}
