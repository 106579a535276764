import { eachMatch } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import { type Span, spanOf } from './span.ts';

/** A text, and where its secrets lie. */
type Scan = { text: string; spans: Span[] };

/** A secret, and how far into it lies the word by which it is looked up. */
type Known = { value: string; offset: number; distinctive: boolean };

const SHORTEST = 6;
// These keep a crafted text from making the search slow.
const MAX_VALUES = 10_000;
const MAX_PER_WORD = 8;
const WORD = /[A-Za-z0-9]+/g;

/**
 * Adds the other places where the secrets that were found stand, in any of the texts. A value that could be a word or
 * an identifier counts only as a whole string or a whole setting: masked everywhere, it would wreck, or hide, the code.
 */
export function addEchoes(scans: Scan[]): void {
  const byWord = indexByWord(scans);
  if (byWord.size === 0) return;
  const anchors = [...byWord.keys()].sort((a, b) => b.length - a.length);
  const search = anchors.length <= 32 && anchors[0]!.length <= 200 ? new RegExp(anchors.join('|'), 'g') : WORD;
  for (const { text, spans } of scans) {
    eachMatch(search, text, (word) => {
      for (const { value, offset, distinctive } of byWord.get(word[0]) ?? []) {
        const span = spanOf(word.index - offset, value);
        if (span.start < 0 || !text.startsWith(value, span.start)) continue;
        if (distinctive || standsAlone(text, span)) spans.push(span);
      }
    });
  }
}

function indexByWord(scans: Scan[]): Map<string, Known[]> {
  const values = scans.flatMap(({ text, spans }) =>
    spans.slice(0, MAX_VALUES).map(({ start, end }) => text.slice(start, end)),
  );
  const byWord = new Map<string, Known[]>();
  for (const value of new Set(values)) {
    const word = value.length >= SHORTEST ? anchorOf(value) : undefined;
    if (!word) continue;
    const known = byWord.get(word) ?? [];
    if (known.length < MAX_PER_WORD)
      known.push({ value, offset: value.indexOf(word), distinctive: isDistinctive(value) });
    byWord.set(word, known);
  }
  return byWord;
}

/** A value's longest word, if it holds that only once, so that failed comparisons cannot overlap. */
function anchorOf(value: string): string | undefined {
  const longest = value.match(WORD)?.reduce((best, word) => (word.length > best.length ? word : best));
  return longest && !value.includes(longest, value.indexOf(longest) + 1) ? longest : undefined;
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
