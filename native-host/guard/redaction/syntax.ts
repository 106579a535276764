import type { Finder } from './keywords.ts';
import { eachMatch, endOf, matchAt } from './patterns.ts';
import { spanOf } from './span.ts';
import { RULES } from './syntax-rules.ts';
import { isSecret, Proof } from './values.ts';

/** Chinese and Japanese go on right after a value, with no space. */
const NEXT_SENTENCE = /[\u2000-\uffff]/;

/** Credentials in URLs, headers, commands and SQL. */
export const BY_SYNTAX = RULES.map(({ keywords, regex, proof }): Finder => ({
  keywords,
  find({ text, spans }, keyword) {
    const match = matchAt(regex, text, keyword.end);
    if (!match) return keyword.end;
    // The group may lie in a lookbehind.
    const start = text.lastIndexOf(match[1]!, endOf(match) - match[1]!.length);
    const value = match[1]!.split(NEXT_SENTENCE, 1)[0]!;
    if (isSecret(value, proof)) spans.push(spanOf(start, value));
    return endOf(match);
  },
}));

const COOKIE_HEADER = /(?:["'\]]{0,2} ?[:=,] ?\[?| ?)["'`]?(?=[\w.-]{1,80}=)([^\r\n'`]*)/y;
const COOKIE = /(?:^|; ?)[\w.-]{1,80}="?([^\s;"\\\u2000-\uffff]+)/g;

/** Any cookie may carry a session, whatever it is called. */
export const COOKIES: Finder = {
  keywords: ['cookie', ' -b '],
  find({ text, spans }, keyword) {
    const header = matchAt(COOKIE_HEADER, text, keyword.end);
    if (!header) return keyword.end;
    const offset = endOf(header) - header[1]!.length;
    eachMatch(COOKIE, header[1]!, (cookie) => {
      const value = cookie[1]!;
      if (isSecret(value, Proof.Random)) spans.push(spanOf(offset + endOf(cookie) - value.length, value));
    });
    return endOf(header);
  },
};
