/** One line of what stands in for a file's diff. `line` is the line of the file that it is about. */
export type SummaryLine = { text: string; line: number };

/** A value that holds no other, and the keys that lead to it. */
export type Leaf = { keys: (string | number)[]; value: string };

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !(value instanceof Date);

export function leavesOf(value: unknown, keys: Leaf['keys'] = []): Leaf[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, [...keys, index]));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...keys, key]));
  return [{ keys, value: String(value) }];
}

/** Gives the number of the first line that holds some words, or 1. */
export function lineFinder(text: string): (words: string) => number {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return (words) => {
    const place = Math.max(text.indexOf(words), 0);
    return starts.findLastIndex((start) => start <= place) + 1;
  };
}
