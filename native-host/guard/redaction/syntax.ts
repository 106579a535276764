import { cueScanner } from './cues.ts';
import { eachMatch, endOf, matchAt } from './patterns.ts';
import { type Span, spanOf } from './span.ts';
import { RULES } from './syntax-rules.ts';
import { isSecret, Proof } from './values.ts';

const scan = cueScanner(RULES.flatMap(({ cues }, item) => cues.map((cue) => ({ cue, item }))));

/** Finds credentials in URLs, headers, commands and SQL. */
export function findBySyntax(text: string, spans: Span[]): void {
  const readUpTo = new Uint32Array(RULES.length);
  scan(text, (index, position) => {
    const { regex, proof } = RULES[index]!;
    const match = position > readUpTo[index]! && matchAt(regex, text, position);
    if (!match) return;
    const value = match[1]!;
    readUpTo[index] = endOf(match);
    // The group may lie in a lookbehind.
    if (isSecret(value, proof)) spans.push(spanOf(text.lastIndexOf(value, endOf(match) - value.length), value));
  });
}

const COOKIE_HEADER =
  /cookie["'\]]{0,2} ?[:=,] ?\[?["'`]?([\w.-]{1,80}=[^\r\n'`]*)| (?:-b|--cookie) ["']?([\w.-]{1,80}=[^\r\n'"]*)/gi;
const COOKIE = /(?:^|; ?)[\w.-]{1,80}="?([^\s;"\\]+)/g;

/** Any cookie may carry a session, whatever it is called. */
export function findCookies(text: string, spans: Span[]): void {
  eachMatch(COOKIE_HEADER, text, (header) => {
    const cookies = header[1] ?? header[2]!;
    const offset = header.index + header[0].length - cookies.length;
    eachMatch(COOKIE, cookies, (cookie) => {
      const value = cookie[1]!;
      if (isSecret(value, Proof.Random))
        spans.push(spanOf(offset + cookie.index + cookie[0].length - value.length, value));
    });
  });
}
