import type { Span } from './span.ts';

/** A text that is being searched, and what has been found. In code, a word without quotes is a variable. */
export type Search = { text: string; inCode: boolean; spans: Span[] };

/** Looks for secrets wherever one of its cues stands, in any case. */
export type Finder = {
  cues: string[];
  /** Returns how far it has read. It is not called again for a cue that ends by then, which keeps the search linear. */
  find: (search: Search, cue: Span) => number;
};

/** The last three characters, five bits each, which also folds their case. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x7fff;

function hashesOf(cue: string): number[] {
  const hash = cue.split('').reduce((sum, character) => roll(sum, character.charCodeAt(0)), 0);
  return cue.length > 2 ? [hash] : Array.from({ length: 32 }, (_, anyBefore) => (anyBefore << 10) | hash);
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
    const readUpTo = new Uint32Array(finders.length);
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (slots[hash] === 0) continue;
      for (const { cue, index } of groups[slots[hash]!]!) {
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
