import { eachMatch } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import { type Span, spanOf } from './span.ts';

/** A known secret, and how far into it lies the word by which it is looked up. */
type Known = { value: string; offset: number; distinctive: boolean };

const SHORTEST = 6;
/** With more values than this under one word, a crafted text could make the search quadratic. */
const MAX_PER_WORD = 8;
const WORD = /[A-Za-z0-9]+/g;

/**
 * Prepares a search for the other places where known secrets stand. A value that could be a word or an identifier
 * counts only as a whole string or a whole setting, since masking it everywhere would wreck, or hide, the code.
 */
export function echoFinder(values: Set<string>): (text: string, spans: Span[]) => void {
  const byWord = new Map<string, Known[]>();
  for (const value of values) {
    const word = value.length >= SHORTEST ? rarestWord(value) : undefined;
    if (!word) continue;
    const known = byWord.get(word[0]) ?? [];
    if (known.length < MAX_PER_WORD) known.push({ value, offset: word.index, distinctive: isDistinctive(value) });
    byWord.set(word[0], known);
  }
  if (byWord.size === 0) return () => {};
  const few = [...byWord.keys()].slice(0, 33).sort((a, b) => b.length - a.length);
  const search = few.length <= 32 && few[0]!.length <= 200 ? new RegExp(few.join('|'), 'g') : WORD;

  return (text, spans) =>
    eachMatch(search, text, (word) => {
      for (const { value, offset, distinctive } of byWord.get(word[0]) ?? []) {
        const span = spanOf(word.index - offset, value);
        if (span.start >= 0 && text.startsWith(value, span.start) && (distinctive || standsAlone(text, span)))
          spans.push(span);
      }
    });
}

/** The longest word that a value holds only once, so that failed comparisons cannot overlap. */
function rarestWord(value: string): RegExpExecArray | undefined {
  const found: RegExpExecArray[] = [];
  eachMatch(WORD, value.slice(0, 2000), (word) => found.push(word));
  const longest = found.reduce<RegExpExecArray | undefined>(
    (best, word) => (best && best[0].length >= word[0].length ? best : word),
    undefined,
  );
  return longest && value.lastIndexOf(longest[0]) === longest.index ? longest : undefined;
}

function isDistinctive(value: string): boolean {
  if (value.length < 8 || /^\d{1,11}$/.test(value)) return false;
  return (/\d/.test(value) && /[!@#%^~]/.test(value)) || (value.length >= 12 && looksRandom(value, 0.45));
}

function standsAlone(text: string, { start, end }: Span): boolean {
  const before = text[start - 1] ?? '';
  if (/["'`]/.test(before)) return text[end] === before;
  const isSetting = /(?:[A-Z]=|: )$/.test(text.slice(Math.max(0, start - 2), start));
  return isSetting && /^[\r\n]?$/.test(text[end] ?? '');
}
