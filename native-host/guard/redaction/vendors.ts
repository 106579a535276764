import type { Search } from './cues.ts';
import { isPlaceholderToken } from './look-alikes.ts';
import { anyOf, eachMatch, endOf, matchAt, pattern } from './patterns.ts';
import { hasBothCases, looksRandom } from './randomness.ts';
import { type Span, spanAtEnd, spanOf } from './span.ts';
import { LONG_PREFIXES, PREFIXES, SHAPES } from './vendor-formats.ts';

const prefixes = (table: Record<string, string>): string => anyOf(Object.values(table).join(' '));
const shapes = Object.values(SHAPES).map((shape) => shape.source);

/** These are too distinct to occur by chance, so they count even when glued to the end of another word. */
const UNMISTAKABLE = /gh[pousr]_[A-Za-z0-9]{36}|github_pat_|glpat-|xox[bp]-\d|sk-(?:ant|proj)-|[sr]k_live_|AIzaSy/;

const TOKEN = pattern('g')`
  (?: (?<![A-Za-z0-9]) | (?=${UNMISTAKABLE}) )
  (?: ${prefixes(LONG_PREFIXES)} ( [\w+/-]{20} [\w+/=-]* (?: \.[\w+/=-]{2} [\w+/=-]* ){0,3} )
    | ${prefixes(PREFIXES)} ( [\w-]{16} [\w-]* )
    | ${shapes.join('|')} (?![A-Za-z0-9]) )`;

/** Base64 holds any short prefix by chance, after a `/`, `+`, `-` or `_`. */
const WITHIN_BASE64 = /(?<=[A-Za-z0-9+/]{40}[\w+/-]{20}[+/_-])/y;

/** A key id does not say what its secret half is called, but that is seldom far away. */
const KEY_ID = /^(?:AKIA|ASIA|LTAI|AKID)/;
const SECRET_HALF = pattern('y')`[^]{1,100}? (?<![\w+/]) ([A-Za-z0-9+/]{40} | [A-Za-z0-9]{30,32}) (?![\w+/=])`;

/** Finds tokens by their vendor's format alone. */
export function findVendorTokens({ text, spans }: Search): void {
  eachStretch(text, (stretch, offset) => {
    if (!/\d/.test(stretch) && !looksRandom(stretch, 0.25)) return;
    eachMatch(TOKEN, stretch, (match) => {
      const start = offset + match.index;
      const body = match[1] ?? match[2] ?? match[0];
      if (!looksRandom(body, 0.3) || isPlaceholderToken(body) || matchAt(WITHIN_BASE64, text, start)) return;
      spans.push(spanOf(start, match[0]));
      if (KEY_ID.test(match[0])) findSecretHalf(text, offset + endOf(match), spans);
    });
  });
}

function findSecretHalf(text: string, from: number, spans: Span[]): void {
  const match = matchAt(SECRET_HALF, text, from);
  const half = match?.[1];
  if (half && hasBothCases(half) && looksRandom(half) && !isPlaceholderToken(half)) spans.push(spanAtEnd(match, half));
}

const SHORTEST_TOKEN = 20;
const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/=:~|$%!-]/.test(String.fromCharCode(code))),
);

/** Visits each run of token characters that is long enough. Looking at a window's end first skips most of a text. */
function eachStretch(text: string, visit: (stretch: string, offset: number) => void): void {
  const fits = (index: number): boolean => text.charCodeAt(index) < 128 && IN_TOKEN[text.charCodeAt(index)] === 1;
  let start = 0;
  while (start + SHORTEST_TOKEN <= text.length) {
    let index = start + SHORTEST_TOKEN - 1;
    while (index >= start && fits(index)) index--;
    if (index < start) {
      for (index = start + SHORTEST_TOKEN; index < text.length && fits(index);) index++;
      visit(text.slice(start, index), start);
    }
    start = index + 1;
  }
}
