import { groupBy } from '../../../shared/group-by.ts';

/** A line in more texts than this says nothing about where a text came from, and would make matching quadratic. */
const COMMON = 16;

/** Licence headers make unrelated files look alike. */
const LEADING_COMMENT = /^(?:\/[/*]|\*|#(?:$|[ !#])|--)/;

type Likeness<T> = {
  item: T;
  /** How much of the item's text is found in the text asked about, from 0 to 1. */
  ofItem: number;
  /** And how much of that text is found in the item's. */
  ofText: number;
  /** How many characters they share. */
  length: number;
};

/** Finds, for any text, the items that share lines with it, the most alike first. */
export function similarityIndex<T>(items: T[], textOf: (item: T) => string): (text: string) => Likeness<T>[] {
  const indexed = items.map((item) => ({ lines: bodyOf(textOf(item)), holder: { item, size: 0 } }));
  const holders = groupBy(
    indexed.flatMap(({ lines, holder }) => lines.map((line) => ({ line, holder }))),
    ({ line }) => line,
  );
  const telling = (lines: string[]): string[] => lines.filter((line) => (holders.get(line)?.length ?? 0) <= COMMON);
  for (const { lines, holder } of indexed) holder.size = sizeOf(telling(lines));

  return (text) => {
    if (items.length === 0) return [];
    const lines = telling(bodyOf(text));
    const shared = new Map<{ item: T; size: number }, number>();
    for (const line of lines) {
      for (const { holder } of holders.get(line) ?? []) shared.set(holder, (shared.get(holder) ?? 0) + line.length);
    }
    const size = sizeOf(lines);
    return [...shared]
      .map(([holder, length]) => ({ item: holder.item, ofItem: length / holder.size, ofText: length / size, length }))
      .sort((a, b) => likeness(b) - likeness(a));
  };
}

/** From one half up, git too calls two files a rename or a copy. */
export function likeness({ ofItem, ofText }: Likeness<unknown>): number {
  return Math.min(ofItem, ofText);
}

/** A text's different lines, without indentation. */
export function linesOf(text = ''): string[] {
  return [...new Set(text.split('\n').map((line) => line.trim()))].filter(Boolean);
}

type Texts = { before?: { text?: string }; after?: { text?: string } };

/** The lines that a file has after a change, and did not have before. */
export function newLinesOf({ before, after }: Texts): string[] {
  const old = new Set(linesOf(before?.text));
  return linesOf(after?.text).filter((line) => !old.has(line));
}

/** About the size of a diff, without making one. */
export function changedCharacters({ before, after }: Texts): number {
  return sizeOf(newLinesOf({ before, after })) + sizeOf(newLinesOf({ before: after, after: before }));
}

/** Its different lines, after the comments at its top. */
export function bodyOf(text = ''): string[] {
  const lines = linesOf(text);
  const start = lines.findIndex((line) => !LEADING_COMMENT.test(line));
  return lines.slice(Math.max(start, 0));
}

export const sizeOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length, 0);
