import type { Span } from './span.ts';

/** A text that is being searched, what its path says of it, and what has been found. */
export type Search = {
  text: string;
  /** A word without quotes is a variable. */
  inCode: boolean;
  /** The word under the name `password` is a label. */
  isTranslation: boolean;
  /** The whole file is a table. */
  isTable: boolean;
  listsCredentials: boolean;
  spans: Span[];
};

/** Looks for secrets wherever one of its keywords stands, in any case. */
export type Finder = {
  keywords: string[];
  /** Returns how far it has read. It is not called again for a keyword that ends by then, which keeps the search linear. */
  find: (search: Search, keyword: Span) => number;
};

/** The three characters before a position, five bits each, which also folds their case. */
function hashBefore(text: string, end: number): number {
  let hash = 0;
  for (let index = Math.max(0, end - 3); index < end; index++) hash = (hash << 5) | (text.charCodeAt(index) & 31);
  return hash;
}

function hashesOf(keyword: string): number[] {
  const hash = hashBefore(keyword, keyword.length);
  return keyword.length > 2 ? [hash] : Array.from({ length: 32 }, (_, anyBefore) => (anyBefore << 10) | hash);
}

/**
 * The next position at which a keyword may end, or 0. This loop calls nothing, so V8 optimises it at once: with the finders
 * inlined that would take longer than a review.
 */
function nextCandidate(text: string, from: number, slots: Uint16Array): number {
  const { length } = text;
  for (let index = from, hash = hashBefore(text, from); index < length; index++) {
    hash = ((hash << 5) | (text.charCodeAt(index) & 31)) & 0x7fff;
    if (slots[hash] !== 0) return index + 1;
  }
  return 0;
}

/** Runs many finders in one pass, which costs as much as two or three passes of a regular expression. */
export function inOnePass(finders: Finder[]): (search: Search) => void {
  const slots = new Uint16Array(0x8000);
  const groups: { keyword: string; index: number }[][] = [[]];
  for (const [index, { keywords }] of finders.entries()) {
    for (const keyword of keywords) {
      for (const hash of hashesOf(keyword)) {
        slots[hash] ||= groups.push([]) - 1;
        groups[slots[hash]]!.push({ keyword, index });
      }
    }
  }
  return (search) => {
    const { text } = search;
    const readUpTo = finders.map(() => 0);
    for (let end = nextCandidate(text, 0, slots); end > 0; end = nextCandidate(text, end, slots)) {
      for (const { keyword, index } of groups[slots[hashBefore(text, end)]!]!) {
        if (end <= readUpTo[index]! || !endsWith(text, end, keyword)) continue;
        readUpTo[index] = finders[index]!.find(search, { start: end - keyword.length, end });
      }
    }
  };
}

function endsWith(text: string, end: number, keyword: string): boolean {
  if (end < keyword.length) return false;
  for (let back = 1; back <= keyword.length; back++) {
    if ((text.charCodeAt(end - back) | 32) !== (keyword.charCodeAt(keyword.length - back) | 32)) return false;
  }
  return true;
}
