import type { Search } from './keywords.ts';
import { isPlaceholderToken } from './look-alikes.ts';
import { anyOf, eachMatch, endAt, endOf, matchAt, pattern, tableOf } from './patterns.ts';
import { hasBothCases, looksRandom } from './randomness.ts';
import { type Span, spanAtEnd, spanOf } from './span.ts';
import { LONG_PREFIXES, PREFIXES, SHAPES } from './vendor-formats.ts';

const prefixes = (table: Record<string, string>): string => anyOf(Object.values(table).join(' '));
const shapes = Object.values(SHAPES).map((shape) => shape.source);

/** These are too distinct to occur by chance, so they count even when glued to the end of another word. */
const UNMISTAKABLE = /gh[pousr]_[A-Za-z0-9]{36}|github_pat_|glpat-|xox[bp]-\d|sk-(?:ant|proj)-|[sr]k_live_|AIzaSy/;

const TOKEN = pattern('g')`
  (?: (?<![A-Za-z0-9]) | (?<=:\d\d(?:\.\d{1,9})?Z) | (?=${UNMISTAKABLE}) )
  (?: ${prefixes(LONG_PREFIXES)} ( [\w+/-]{20} [\w+/=-]* (?: \.[\w+/=-]{2} [\w+/=-]* ){0,3} )
    | ${prefixes(PREFIXES)} ( [\w-]{16} [\w-]* (?: \.eyJ[\w-]+\.[\w-]+ )? )
    | ${shapes.join('|')} (?![A-Za-z0-9]) )`;

/** A hash or other base64 holds any short prefix by chance, after a `/`, `+`, `-` or `_`. */
const WITHIN_BASE64 = /(?<=[A-Za-z0-9+/]{40}[\w+/-]{20}[+/_-]|sha\d{3}[=-][\w+/-]{0,86})/y;

/** A key id does not say what its secret half is called, but that is seldom far away. */
const KEY_ID = /^(?:AKIA|ASIA|LTAI|AKID)/;
const SECRET_HALF = pattern('y')`[^]{1,100}? (?<![\w+/]) ([A-Za-z0-9+/]{40} | [A-Za-z0-9]{30,32}) (?![\w+/=])`;

/** Finds tokens by their vendor's format alone. */
export function findVendorTokens({ text, spans }: Search): void {
  eachStretch(text, (stretch, offset) => {
    if (!hasRandomPart(stretch)) return;
    eachMatch(TOKEN, stretch, (match) => {
      const start = offset + match.index;
      const body = match[1] ?? match[2] ?? match[0];
      if (!looksRandom(body, 0.3) || isPlaceholderToken(body) || matchAt(WITHIN_BASE64, text, start)) return;
      spans.push(spanOf(start, match[0]));
      if (KEY_ID.test(match[0])) findSecretHalf(text, offset + endOf(match), spans);
    });
  });
}

/** Random text holds a digit, a hump of one or two letters, or a long run in one case or after a prefix. Few identifiers do. */
const UNEVEN = /\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]|[a-z]{16}|[A-Z]{16}|[_-][A-Za-z]{16}/;

/** Compiling `TOKEN` takes longer than redacting a typical change, so ordinary text should never get that far. */
function hasRandomPart(stretch: string): boolean {
  if (!UNEVEN.test(stretch)) return false;
  if (looksRandom(stretch, 0.3)) return true;
  return (stretch.match(/[\w-]{16}[\w-]*/g) ?? []).some((part) => looksRandom(part, 0.3));
}

function findSecretHalf(text: string, from: number, spans: Span[]): void {
  const match = matchAt(SECRET_HALF, text, from);
  const half = match?.[1];
  if (half && hasBothCases(half) && looksRandom(half) && !isPlaceholderToken(half)) spans.push(spanAtEnd(match, half));
}

const SHORTEST_TOKEN = 20;
const IN_TOKEN = /[\w.+/=:~|$%!-]/;
const STRETCH = new RegExp(`${IN_TOKEN.source}+`, 'y');
const inToken = tableOf(IN_TOKEN);

/** Visits each run of token characters that is long enough. */
function eachStretch(text: string, visit: (stretch: string, offset: number) => void): void {
  for (let start = nextStretch(text, 0); start < text.length;) {
    const end = endAt(STRETCH, text, start)!;
    visit(text.slice(start, end), start);
    start = nextStretch(text, end);
  }
}

/** Looking at a window's end first skips most of a text. The loop stands alone so that V8 optimises it in no time. */
function nextStretch(text: string, from: number): number {
  for (let start = from, index; start + SHORTEST_TOKEN <= text.length; start = index + 1) {
    index = start + SHORTEST_TOKEN - 1;
    while (index >= start && inToken[text.charCodeAt(index)]) index--;
    if (index < start) return start;
  }
  return text.length;
}
