import { COLOUR_CODE, endOf, matchAt, pattern } from './patterns.ts';
import type { Span } from './span.ts';

const ESCAPE = pattern('g')`
  ${COLOUR_CODE}
  | \\{1,15} (?: (["'/nrt]) | (?:u00|x)([0-7][0-9a-fA-F]) | u([3-9f][0-9a-f]{3}) )
  | %(?:25){0,2} (0[AD] | 2[0-9A-F] | 3[A-Fadf] | 40 | [57][B-E])
  | &(quot|apos|amp|lt|gt|\#34|\#39);`;

const NAMED: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  quot: '"',
  '#34': '"',
  apos: "'",
  '#39': "'",
  amp: '&',
  lt: '<',
  gt: '>',
};

function decode([, letter, ascii, wide, percent, entity]: RegExpExecArray): string {
  const name = letter ?? entity;
  if (name) return NAMED[name] ?? name;
  const code = ascii ?? wide ?? percent;
  return code ? String.fromCharCode(parseInt(code, 16)) : '';
}

/** A second reading of a text, and the way back from a span in it to the original. */
export type Reading = { text: string; locate: (span: Span) => Span };

/**
 * The lines that hold colour codes or escapes (JSON's at any depth, a URL's, HTML's), as they read without them.
 * Running the rules over this too spares each rule from knowing any encoding.
 */
export function unescapeLines(original: string): Reading {
  const parts: string[] = [];
  // Part i starts at offsets[i] of the reading and at origins[i] of the original.
  const offsets: number[] = [];
  const origins: number[] = [];
  let length = 0;
  let copied = 0;
  let lineEnd = 0;
  const add = (part: string, end: number): void => {
    if (end === copied) return;
    parts.push(part);
    offsets.push(length);
    origins.push(copied);
    length += part.length;
    copied = end;
  };
  const copyTo = (end: number): void => add(original.slice(copied, end), end);

  for (let escape = matchAt(ESCAPE, original, 0); escape; escape = matchAt(ESCAPE, original, copied)) {
    if (escape.index >= lineEnd) {
      copyTo(lineEnd);
      add('\n\n', original.lastIndexOf('\n', escape.index) + 1);
      lineEnd = original.indexOf('\n', escape.index) + 1 || original.length;
    }
    copyTo(escape.index);
    add(decode(escape), endOf(escape));
  }
  copyTo(lineEnd);

  const locate = ({ start, end }: Span): Span => {
    const first = lastAtOrBelow(offsets, start);
    const last = lastAtOrBelow(offsets, end - 1);
    const endsPart = end === offsets[last]! + parts[last]!.length;
    return {
      start: origins[first]! + start - offsets[first]!,
      end: endsPart ? (origins[last + 1] ?? copied) : origins[last]! + end - offsets[last]!,
    };
  };
  return { text: parts.join(''), locate };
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
