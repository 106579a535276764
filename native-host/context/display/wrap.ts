import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from '../../guard/safe-text.ts';

const LONGEST_LINE = 2000;
const PIECE = { least: 200, most: 900 };
const GOES_ON = safe`↪`;

/** After these a line may break. None stands in a mask. */
const BREAK = /[>;,} ]/g;

/** Nothing if no line is long. `fileLines` has for each new line the number of the line that it is a piece of. */
export function wrapLongLines(text: SafeText): { text: SafeText; fileLines: number[] } | undefined {
  const lines = text.length > LONGEST_LINE ? safeLines(text) : [];
  if (lines.every(({ length }) => length <= LONGEST_LINE)) return undefined;
  // A line of the file must not pass for the rest of a comment above it.
  const pieces = lines.map((line) => piecesOf(line.startsWith(GOES_ON) ? safe`\\${line}` : line));
  const wrapped = pieces.map((line) => joinSafe(line, safe`\n${GOES_ON}`));
  return { text: joinSafe(wrapped, safe`\n`), fileLines: pieces.flatMap((line, index) => line.map(() => index + 1)) };
}

function piecesOf(line: SafeText): SafeText[] {
  if (line.length <= LONGEST_LINE) return [line];
  const pieces: SafeText[] = [];
  for (let start = 0, end; start < line.length; start = end) {
    end = line.length - start <= PIECE.most ? line.length : start + breakIn(line.slice(start, start + PIECE.most + 1));
    pieces.push(sliceSafe(line, start, end));
  }
  return pieces;
}

/**
 * The break whose last characters have the lowest hash. It depends on the content and not on the column, so after an
 * edit the breaks soon fall where they did before, and the diff holds only the pieces around the edit.
 */
function breakIn(window: string): number {
  const marked = [...window.slice(PIECE.least, PIECE.most).matchAll(BREAK)].map(({ index }) => PIECE.least + index + 1);
  const places =
    marked.length > 0 ? marked : Array.from({ length: PIECE.most - PIECE.least }, (_, n) => PIECE.least + n);
  let best = { place: PIECE.most, hash: Infinity };
  for (const place of places) {
    let hash = 0;
    for (let index = place - 16; index < place; index++) hash = Math.imul(hash ^ window.charCodeAt(index), 0x9e3779b1);
    if (hash <= best.hash && (marked.length > 0 || !splitsWhole(window, place))) best = { place, hash };
  }
  return best.place;
}

/** A character of two halves, or a mask. */
function splitsWhole(window: string, place: number): boolean {
  return /[\udc00-\udfff]/.test(window.charAt(place)) || window.slice(place - 21, place + 2).includes('***');
}
