import { eachMatch, endOf, pattern } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import type { Span } from './span.ts';

/** Tokens and base64 hold these, and so do expressions and commands. */
const OPERATOR = /[.+/&|>=-]/;
const NAME = /[a-z]{2,20}(?:[A-Z_][a-z]{2,20}){0,6}/;
const WORDS = pattern('g')`(?: ${OPERATOR}{1,2} ${NAME} ){1,20} ${OPERATOR}{0,2} (?:$|(?<=${OPERATOR}))`;

/** A shorter value is not random enough to carry words along unnoticed. */
const SHORTEST_PADDING = 16;

/**
 * Takes written words back out of generated text. In `RANDOM+user.isAdmin=true` the random part makes the whole look
 * like a token, and its mask would hide the rest from the reviewer.
 */
export function spareWords(text: string, spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans) {
    if (span.end - span.start <= SHORTEST_PADDING || isWholeString(text, span)) kept.push(span);
    else keepAroundWords(text.slice(span.start, span.end), span.start, kept);
  }
  return kept;
}

function isWholeString(text: string, { start, end }: Span): boolean {
  return text[start - 1] === text[end] && (text[end] === '"' || text[end] === "'");
}

function keepAroundWords(value: string, offset: number, kept: Span[]): void {
  let from = 0;
  eachMatch(WORDS, value, (words) => {
    if (words.index < SHORTEST_PADDING || !isWritten(words[0])) return;
    if (!looksRandom(value.slice(words.index - SHORTEST_PADDING, words.index), 0.45)) return;
    if (words.index > from) kept.push({ start: offset + from, end: offset + words.index });
    from = endOf(words);
  });
  if (from < value.length) kept.push({ start: offset + from, end: offset + value.length });
}

/** A token seldom holds six such letters by chance, and showing those gives nothing away. */
function isWritten(words: string): boolean {
  return /[A-Za-z]{6}|[a-z]{4}.[a-z]{4}/.test(words) && /[g-z]/.test(words) && !looksRandom(words, 0.28);
}
