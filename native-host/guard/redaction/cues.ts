import type { Span } from './span.ts';

/** A text that is being searched, what its path says of it, and what has been found. */
export type Search = {
  text: string;
  /** A word without quotes is a variable. */
  inCode: boolean;
  /** The word under the name `password` is a label. */
  isTranslation: boolean;
  listsCredentials: boolean;
  spans: Span[];
};

/** Looks for secrets wherever one of its cues stands, in any case. */
export type Finder = {
  cues: string[];
  /** Returns how far it has read. It is not called again for a cue that ends by then, which keeps the search linear. */
  find: (search: Search, cue: Span) => number;
};

/** The three characters before a position, five bits each, which also folds their case. */
function hashBefore(text: string, end: number): number {
  let hash = 0;
  for (let index = Math.max(0, end - 3); index < end; index++) hash = (hash << 5) | (text.charCodeAt(index) & 31);
  return hash;
}

function hashesOf(cue: string): number[] {
  const hash = hashBefore(cue, cue.length);
  return cue.length > 2 ? [hash] : Array.from({ length: 32 }, (_, anyBefore) => (anyBefore << 10) | hash);
}

/**
 * The next position at which a cue may end, or 0. This loop calls nothing, so V8 optimises it at once: with the finders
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
  const groups: { cue: string; index: number }[][] = [[]];
  for (const [index, { cues }] of finders.entries()) {
    for (const cue of cues) {
      for (const hash of hashesOf(cue)) {
        slots[hash] ||= groups.push([]) - 1;
        groups[slots[hash]]!.push({ cue, index });
      }
    }
  }
  return (search) => {
    const { text } = search;
    const readUpTo = finders.map(() => 0);
    for (let end = nextCandidate(text, 0, slots); end > 0; end = nextCandidate(text, end, slots)) {
      for (const { cue, index } of groups[slots[hashBefore(text, end)]!]!) {
        if (end <= readUpTo[index]! || !endsWith(text, end, cue)) continue;
        readUpTo[index] = finders[index]!.find(search, { start: end - cue.length, end });
      }
    }
  };
}

function endsWith(text: string, end: number, cue: string): boolean {
  if (end < cue.length) return false;
  for (let back = 1; back <= cue.length; back++) {
    if ((text.charCodeAt(end - back) | 32) !== (cue.charCodeAt(cue.length - back) | 32)) return false;
  }
  return true;
}
