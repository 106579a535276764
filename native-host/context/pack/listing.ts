// Code as a model sees it. `12: text` is unchanged, `13:+text` is added, and `   -text` is removed. A number counts in
// the new file, and `...` stands for lines that are left out.
import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from '../../guard/safe-text.ts';

/** For a removed line, or git's remark on the line above, `line` is that of the next line in the new file. */
export type DiffRow = { sign: ' ' | '+' | '-' | '\\'; line: number; text: SafeText };

/** The first and the last line, counted from 1. */
export type LineSpan = [from: number, to: number];

export const SKIP = safe`...`;

/** A minified neighbour of a changed line would cost more than the change. */
const LONGEST_UNCHANGED = 1000;

export function linesOf(text: SafeText): SafeText[] {
  const lines = safeLines(text);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The rows of a unified diff's hunks. */
export function rowsOf(diff: SafeText): DiffRow[] {
  const rows: DiffRow[] = [];
  let line = 1;
  for (const row of diff === '' ? [] : safeLines(diff)) {
    if (row.startsWith('@@')) {
      const [, start, count] = /\+(\d+)(?:,(\d+))?/.exec(row) ?? [];
      // An empty side is numbered by the line before it.
      line = Number(start) + (count === '0' ? 1 : 0);
      continue;
    }
    const sign = row.charAt(0) as DiffRow['sign'];
    rows.push({ sign, line, text: sliceSafe(row, 1) });
    if (isInNewFile({ sign })) line++;
  }
  return rows;
}

export const isInNewFile = ({ sign }: Pick<DiffRow, 'sign'>): boolean => sign === ' ' || sign === '+';
export const isEdit = ({ sign }: DiffRow): boolean => sign === '+' || sign === '-';

export const numbered = (line: number, text: SafeText): SafeText => safe`${line}: ${text}`;

function shown({ sign, line, text }: DiffRow): SafeText {
  if (sign === '+') return safe`${line}:+${text}`;
  if (sign === '\\') return safe`\\${text}`;
  if (sign === '-') return safe`${sliceSafe(safe`          `, 0, `${line}:`.length)}-${text}`;
  return numbered(line, text.length > LONGEST_UNCHANGED ? safe`${sliceSafe(text, 0, LONGEST_UNCHANGED)}…` : text);
}

/** The room that an unchanged line takes in a listing. */
export const costOf = (line: number, text: string): number =>
  `${line}: \n`.length + Math.min(text.length, LONGEST_UNCHANGED + 1);

/** A diff's rows, with the `extra` lines of the new text in their places among them. */
export function listing(rows: DiffRow[], lines: SafeText[] = [], extra: Iterable<number> = []): SafeText {
  const present = new Set(rows.filter(isInNewFile).map(({ line }) => line));
  const unchanged = [...extra]
    .filter((line) => !present.has(line))
    .map((line): DiffRow => ({ sign: ' ', line, text: lines[line - 1] ?? safe`` }));
  const output: SafeText[] = [];
  let next: number | undefined;
  for (const row of unchanged.length > 0 ? [...rows, ...unchanged].sort((a, b) => a.line - b.line) : rows) {
    if (next !== undefined && row.line > next) output.push(SKIP);
    output.push(shown(row));
    next = row.line + (isInNewFile(row) ? 1 : 0);
  }
  return joinSafe(output, safe`\n`);
}
