import { isData } from './bare-values.ts';
import { BLOCK_START, findInBlock } from './blocks.ts';
import type { Finder, Search } from './keywords.ts';
import { LINKS } from './links.ts';
import { BARE_PHRASE, readBare, readQuoted } from './literals.ts';
import { isDirective, isVague, type SecretName, NAME_KEYWORDS, readName } from './names.ts';
import { endAt, endOf, matchAt, pattern } from './patterns.ts';
import { type Span, spanOf } from './span.ts';
import { isSecret, Proof, stricter } from './values.ts';

/** Most names lead to no value at all, which one test tells. */
const LEADS_TO_VALUE = pattern(
  'y',
)`${LINKS.map(({ regex }) => regex.source).join('|')} (?: ["'\`[({“‘「] | [^\s,;]{4} | new[ ] ) | ${BLOCK_START}`;

/** A sentence goes on like this. Only a flag or a directive takes so plain a word for its value. */
const PLAIN_WORDS = pattern('y')`[ ] (?!used|value|${BARE_PHRASE}) [a-z]{4,9} [ ][a-z]`;

/** In a properties file, a password may hold spaces and have no quotes. */
const WORDS_TO_LINE_END =
  /(?<=(?:^|\n)(?!- )[+-]?[ \t]{0,40}[\w.-]{1,80} {0,40}[=:] {0,40})[a-z\d]{2,20}(?: [a-z\d]{2,20}){2,23}(?= *(?:[\r\n]|$))/y;

const REST_OF_NAME = /[\w.-]*/y;

/** Values that are known only by the name beside them. */
export const ASSIGNMENTS: Finder = {
  keywords: NAME_KEYWORDS,
  find(search, keyword) {
    const { text } = search;
    const end = endOfName(text, keyword);
    const inProse = endAt(PLAIN_WORDS, text, end);
    const name = (inProse ?? endAt(LEADS_TO_VALUE, text, end)) && readName(text, { start: keyword.start, end });
    if (!name || (inProse && !isDirective(text, name))) return end;
    const found = search.spans.length;
    const readUpTo = findValue(
      search,
      search.isTranslation ? { ...name, proof: stricter(name.proof, Proof.Mixed) } : name,
    );
    // Under `PASSWORD_ITERATIONS`, a number is a number.
    if (isVague(name.text)) {
      for (const span of search.spans.splice(found))
        if (/\D/.test(text.slice(span.start, span.end))) search.spans.push(span);
    }
    return Math.max(end, readUpTo);
  },
};

function endOfName(text: string, keyword: Span): number {
  const last = text[keyword.end - 1]!;
  if (` =:"'`.includes(last)) return keyword.end - 1;
  // In Chinese a value may follow its name with nothing between.
  return last > '\u3000' ? keyword.end : endAt(REST_OF_NAME, text, keyword.end)!;
}

/** Tries each link, and returns the position up to which nothing is left to find. */
function findValue({ text, inCode, spans }: Search, name: SecretName): number {
  let position = findInBlock(text, name, spans);
  for (const link of LINKS) {
    const from = endAt(link.regex, text, name.end);
    if (from === undefined) continue;
    const end = findQuoted(text, from, proofOf(text, name, link.quoted), spans);
    if (end !== undefined) return end;
    const bare = link.bare !== undefined && readBare(text, from, text[name.start - 1]);
    if (!bare) continue;
    const phrase =
      name.proof <= Proof.Mixed &&
      link.bare === Proof.None &&
      !/key|token/i.test(name.text) &&
      matchAt(WORDS_TO_LINE_END, text, from)?.[0];
    if (phrase && isSecret(phrase, Proof.None)) return (spans.push(spanOf(from, phrase)), from + phrase.length);
    if (isSecret(bare.value, proofOf(text, name, link.bare!)) && isData(text, name, bare, inCode)) {
      spans.push(spanOf(bare.start, bare.value));
      return bare.end;
    }
    // Reading a long run again for each name in it would take quadratic time.
    if (bare.end - from > 80) position = bare.end - 40;
  }
  return position;
}

const VERB = /(?<=\w[ ,] ?)pass (?:to |`)/y;

/** After a flag or a directive, a mere space or comma is as clear as an equals sign. */
function proofOf(text: string, name: SecretName, least: Proof): Proof {
  if (matchAt(VERB, text, name.start)) return Proof.Opaque;
  if (least <= name.proof) return name.proof;
  return isDirective(text, name) ? name.proof : least;
}

const LIST_START = /(?:\[\]string|listOf|vec!)?[[({](?!\])\s{0,80}/y;
const NEXT_IN_LIST = /\s{0,80},\s{0,80}/y;
const NEXT_PART = /[ \t]{0,4}[+.\\]?\s{0,80}(?:\+ )?/y;

/**
 * Finds a quoted value, with the further parts of a joined string or items of a list. Returns where the last secret
 * ends, which is 0 if there is none, or nothing if no string stands here.
 */
function findQuoted(text: string, from: number, proof: Proof, spans: Span[]): number | undefined {
  const list = endAt(LIST_START, text, from);
  let needed = list ? stricter(proof, proof === Proof.None ? Proof.Mixed : Proof.Random) : proof;
  let literal = readQuoted(text, list ?? from);
  if (!literal) return undefined;
  let end = 0;
  while (literal && isSecret(literal.value, needed)) {
    spans.push(spanOf(literal.start, literal.value));
    end = literal.end;
    const next = (list && matchAt(NEXT_IN_LIST, text, end)) || matchAt(NEXT_PART, text, end)!;
    literal = readQuoted(text, endOf(next));
    if (!list) needed = Proof.Random;
  }
  return end;
}
