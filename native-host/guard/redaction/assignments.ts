import { BLOCK_START, findInBlock } from './blocks.ts';
import { type Link, LINKS } from './links.ts';
import { isExpression, isVariable, type Literal, readBare, readQuoted } from './literals.ts';
import { CANDIDATE, proofFor } from './names.ts';
import { endOf, matchAt, pattern } from './patterns.ts';
import { type Span, spanOf } from './span.ts';
import { isSecret, Proof, stricter } from './values.ts';

/** A name that speaks of a secret, and where it stands. */
type Name = { text: string; start: number; end: number; proof: Proof; inCode: boolean };

const NAME_HEAD = /(?<=([\w.-]{0,40}))/y;
const WORD_BEFORE = /(?<=\b((?:api|access|secret|private|license|account|public|primary|foreign|cache) ))/iy;

/** Most names lead to no value at all, which one test tells. */
const LEADS_TO_VALUE = pattern('y')`
  ${LINKS.map(({ regex }) => regex.source).join('|')} (?: ["'\`[({“‘「] | [^\s,;]{4} ) | ${BLOCK_START}`;

/** Finds values that are known only by the name beside them. `inCode` says that a bare word is a variable. */
export function findAssignments(text: string, spans: Span[], inCode: boolean): void {
  let position = 0;
  for (let match = matchAt(CANDIDATE, text, 0); match; match = matchAt(CANDIDATE, text, position)) {
    position = endOf(match);
    LEADS_TO_VALUE.lastIndex = position;
    const name = LEADS_TO_VALUE.test(text) && readName(text, match, inCode);
    if (name) position = Math.max(position, findValue(text, name, spans));
  }
}

function readName(text: string, match: RegExpExecArray, inCode: boolean): Name | undefined {
  if (match[0].length > 80) return undefined;
  const head = matchAt(NAME_HEAD, text, match.index)![1]!;
  const start = match.index - head.length;
  const qualifier = text[start - 1] === ' ' ? (matchAt(WORD_BEFORE, text, start)?.[1] ?? '') : '';
  const name = head + match[0];
  const proof = proofFor(qualifier + name);
  return proof === undefined ? undefined : { text: name, start, end: endOf(match), proof, inCode };
}

/** Tries each link, and returns the position up to which nothing is left to find. */
function findValue(text: string, name: Name, spans: Span[]): number {
  let position = findInBlock(text, name.end, name.proof, spans);
  for (const link of LINKS) {
    link.regex.lastIndex = name.end;
    if (!link.regex.test(text)) continue;
    const from = link.regex.lastIndex;
    const end = findQuoted(text, from, proofOf(text, name, link.quoted), spans);
    if (end) return end;
    const bare = link.bare === undefined ? undefined : readBare(text, from, text[name.start - 1]);
    if (!bare) continue;
    if (isBareSecret(text, name, link, bare)) {
      spans.push(spanOf(bare.start, bare.value));
      return bare.end;
    }
    // Reading a long run again for each name in it would take quadratic time.
    if (bare.end - from > 80) position = bare.end - 40;
  }
  return position;
}

const DIRECTIVE = /(?<=(?:\b(?:ENV|ARG|SetEnv|setx?|login \S{1,40})|#define)\s{1,20})/y;

/** After a flag or a directive, a mere space or comma is as clear as an equals sign. */
function proofOf(text: string, name: Name, least: Proof): Proof {
  if (least <= name.proof) return name.proof;
  const isClear = name.text.startsWith('--') || /^(?:requirepass|masterauth)$/.test(name.text);
  return isClear || matchAt(DIRECTIVE, text, name.start) ? name.proof : least;
}

const LIST_START = /(?:\[\]string|listOf|vec!)?[[({]\s{0,80}/y;
const NEXT_IN_LIST = /\s{0,80},\s{0,80}/y;
const NEXT_PART = /[ \t]{0,4}[+.\\]?\s{0,80}(?:\+ )?/y;

/** Finds a quoted value, with the further parts of a joined string or items of a list. Returns where they end. */
function findQuoted(text: string, from: number, proof: Proof, spans: Span[]): number | undefined {
  const list = matchAt(LIST_START, text, from);
  let needed = list ? stricter(proof, proof === Proof.None ? Proof.Mixed : Proof.Random) : proof;
  let end: number | undefined;
  let literal = readQuoted(text, list ? endOf(list) : from);
  while (literal && isSecret(literal.value, needed)) {
    spans.push(spanOf(literal.start, literal.value));
    end = literal.end;
    const next = (list && matchAt(NEXT_IN_LIST, text, end)) || matchAt(NEXT_PART, text, end)!;
    literal = readQuoted(text, endOf(next));
    if (!list) needed = Proof.Random;
  }
  return end;
}

const ENDS_STATEMENT = pattern('y')`[ \t]{0,40} (?: [\r\n] | $ | \#[ ] )`;

function isBareSecret(text: string, name: Name, link: Link, { value, start, end }: Literal): boolean {
  if (!isSecret(value, proofOf(text, name, link.bare!))) return false;
  const joint = text.slice(name.end, start);
  const opener = text[name.start - 1] ?? '';
  // No language would read a variable in these places.
  if (joint.endsWith('>') && !/[=-]>$/.test(joint)) return true;
  if (name.text.startsWith('-') || (joint === '=' && /^[?&;]$/.test(opener) && !name.inCode))
    return !value.startsWith('-');
  if (isExpression(value)) return false;
  if (!isVariable(value) && /[^A-Za-z_-]/.test(value)) return true;
  if (!isVariable(value) && !value.includes('-')) return true;
  // What is left is a word or a few, which only a line of configuration gives as a value.
  if (name.inCode || (/_|[a-z][A-Z]/.test(value) && !isEnvironment(name, joint))) return false;
  if (isEnvironment(name, joint)) return true;
  return end === start + value.length && value.length >= 6 && matchAt(ENDS_STATEMENT, text, end) !== null;
}

function isEnvironment(name: Name, joint: string): boolean {
  return joint === '=' && name.text === name.text.toUpperCase();
}
