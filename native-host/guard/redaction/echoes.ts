// A secret that is known from one place is masked in the others too.
import type { Scan } from './find.ts';
import { matchAt } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import { type Span, spanOf } from './span.ts';

/**
 * Where a value is masked: `anywhere`, where it is a whole `word`, where it stands `alone` between separators, or only
 * where it is a whole `value` of a setting or an argument. A password that could be a word or a name would otherwise
 * wreck, or hide, the code.
 */
type Reach = 'anywhere' | 'word' | 'alone' | 'value';

/** Values by a hash of their last characters. */
export type SecretIndex = { hashes: Uint8Array; values: Map<number, Map<string, Reach>> };

const SHORTEST = 6;
// This keeps a crafted text from making the search slow.
const MAX_PER_ENDING = 16;

/** Five bits of each character, so that the last six fill it. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x3fffffff;
const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 16;

/** `isCertain`: the values come from files of credentials, and not from a text that may only speak of one. */
export function indexSecrets(secrets: string[], isCertain = false): SecretIndex | undefined {
  let index: SecretIndex | undefined;
  for (const value of new Set(secrets)) {
    const ending = value.slice(-SHORTEST);
    // Comparisons with a long value that repeats itself could overlap without end.
    if (value.length < SHORTEST || (value.length > 100 && value.indexOf(ending) < value.length - SHORTEST)) continue;
    const hash = ending.split('').reduce((sum, unit) => roll(sum, unit.charCodeAt(0)), 0);
    index ??= { hashes: new Uint8Array(0x10000), values: new Map() };
    const alike = index.values.get(hash) ?? new Map<string, Reach>();
    if (alike.size < MAX_PER_ENDING) alike.set(value, reachOf(value, isCertain));
    index.values.set(hash, alike);
    index.hashes[slotOf(hash)] = 1;
  }
  return index;
}

function reachOf(value: string, isCertain: boolean): Reach {
  if (/^\d{1,11}$/.test(value)) return 'value';
  const isOdd = value.length >= 8 && /\d/.test(value) && /[!@#%^~]/.test(value);
  if (isOdd || (value.length >= 12 && looksRandom(value, 0.45))) return 'anywhere';
  if (!isCertain) return 'value';
  return value.length >= 16 || /[\d!@#$%^&*+~ ]/.test(value) ? 'word' : 'alone';
}

export function addEchoes({ text, spans, maskable }: Scan, { hashes, values }: SecretIndex): void {
  for (let end = 1, hash = 0; end <= text.length; end++) {
    hash = roll(hash, text.charCodeAt(end - 1));
    if (hashes[slotOf(hash)] === 0) continue;
    for (const [value, reach] of values.get(hash) ?? []) {
      const span = spanOf(end - value.length, value);
      if (span.start >= 0 && text.startsWith(value, span.start) && isWithin(reach, text, span))
        spans.push(...maskable(span));
    }
  }
}

/** A value may follow a flag or an escape with nothing between: `-pVALUE`, `\nVALUE`. */
const WORD_START = /(?<![A-Za-z\d])|(?<=(?:\s-|\\)[A-Za-z]|%[\dA-F]{2})/y;
const OPENS_STRING = /(?<=(?:[=:,(>]|\breturn|\s-[\w-]{1,30})\s{0,40}\w?["'`])(?<!\b(?:import|require)\(.)/y;
const OPENS_SETTING = /(?<=[A-Z]=|: )/y;
const AFTER_SEPARATOR = /(?<![^\s"'`=:>,;|])|(?<=\s-[A-Za-z])/y;
const BEFORE_SEPARATOR = /(?![^\s"'`@<,;|&)\]}])/y;
const NAMES_MODULE = /(?<=\b(?:from|import|require)[ (]["'`]?|\bpackage )/y;
const OPENS_KEY = /(?<=(?:^|[{,])[ \t]{0,40}["'])/my;
/** A word that another follows is a command or part of a sentence, unless a name or a flag asks for it. */
const WORDS_FOLLOW = /,? -{0,2}[A-Za-z]/y;
const IS_ASKED_FOR = /(?<=[=:] ?|\s-[\w-]{1,30} ?)/y;

function standsAlone(text: string, { start, end }: Span): boolean {
  const at = (regex: RegExp, position: number): boolean => matchAt(regex, text, position) !== null;
  if (!at(AFTER_SEPARATOR, start) || !at(BEFORE_SEPARATOR, end) || at(NAMES_MODULE, start)) return false;
  if (/^["']:/.test(text.slice(end, end + 2)) && at(OPENS_KEY, start)) return false;
  return !at(WORDS_FOLLOW, end) || at(IS_ASKED_FOR, start);
}

function isWithin(reach: Reach, text: string, { start, end }: Span): boolean {
  const next = text[end] ?? '';
  if (reach === 'anywhere') return true;
  if (reach === 'alone') return standsAlone(text, { start, end });
  if (reach === 'word') return matchAt(WORD_START, text, start) !== null && !/[A-Za-z\d]/.test(next);
  if (matchAt(OPENS_STRING, text, start)) return next === text[start - 1] && text[end + 1] !== ':';
  return matchAt(OPENS_SETTING, text, start) !== null && /^[\r\n]?$/.test(next);
}
