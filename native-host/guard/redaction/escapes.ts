import { COLOUR_CODE, endOf, matchAt, pattern } from './patterns.ts';
import type { Span } from './span.ts';

const ESCAPE = pattern('g')`
  ${COLOUR_CODE}
  | \\ (?<!\\\\) \\* (?: ["'/nrt] | (?:u00|x)[0-7][0-9a-fA-F] | u[3-9f][0-9a-f]{3} )
  | % (?:25){0,2} (?: 0[ADad] | [23][0-9A-Fa-f] | 40 | [57][B-Eb-e] )
  | &(?:quot|apos|amp|lt|gt|\#\d\d|\#x[0-7]?[\dA-Fa-f]);`;
const ESCAPE_HERE = pattern('y')`${ESCAPE}`;

const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', "'": "'", '/': '/' };
const ENTITIES: Record<string, string> = { q: '"', ap: "'", am: '&', l: '<', g: '>' };

function decode(escape: string): string {
  if (escape[0] === '%') return String.fromCharCode(parseInt(escape.slice(-2), 16));
  if (escape[1] === '#') return String.fromCharCode(Number(`0${escape.slice(2, -1)}`));
  if (escape[0] === '&') return ENTITIES[escape[1]!] ?? ENTITIES[escape.slice(1, 3)]!;
  if (escape.at(-2) === '\\') return LETTERS[escape.at(-1)!]!;
  if (escape.includes('[') || escape.includes('(')) return '';
  return String.fromCharCode(parseInt(escape.slice(escape.lastIndexOf('\\') + 2), 16));
}

/** A second reading of a text, and the way back from a span in it to the original. */
type Unescaped = { text: string; locate: (span: Span) => Span };

/**
 * The lines that hold colour codes or escapes (JSON's at any depth, a URL's, HTML's), as they read without them.
 * Running the rules over this too spares each rule from knowing any encoding.
 */
export function unescapeLines(original: string): Unescaped {
  let text = '';
  // From offsets[i] of the reading on, the original lies shifts[i] further.
  const offsets: number[] = [];
  const shifts: number[] = [];
  let end = 0;
  for (let first = matchAt(ESCAPE, original, 0); first; first = matchAt(ESCAPE, original, end)) {
    const start = original.lastIndexOf('\n', first.index) + 1;
    if (start > end) text += '\n\n';
    end = original.indexOf('\n', start) + 1 || original.length;
    let shift = start - text.length;
    offsets.push(text.length);
    shifts.push(shift);
    text += original.slice(start, end).replace(ESCAPE, (escape, column: number) => {
      const decoded = decode(escape);
      shift += escape.length - decoded.length;
      offsets.push(start + column + escape.length - shift);
      shifts.push(shift);
      return decoded;
    });
  }

  const originOf = (offset: number): number => offset + shifts[lastAtOrBelow(offsets, offset)]!;
  const locate = (span: Span): Span => {
    const last = originOf(span.end - 1);
    const escape = matchAt(ESCAPE_HERE, original, last);
    return { start: originOf(span.start), end: escape ? endOf(escape) : last + 1 };
  };
  return { text, locate };
}

function lastAtOrBelow(sorted: number[], value: number): number {
  let low = 0;
  for (let high = sorted.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle]! <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
