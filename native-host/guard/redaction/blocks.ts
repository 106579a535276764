// Values that YAML and its like set on lines of their own.
import { readsAsCode } from './bare-values.ts';
import type { SecretName } from './names.ts';
import { endOf, matchAt, pattern } from './patterns.ts';
import { type Span, spanAtEnd } from './span.ts';
import { DICEWARE, isSecret, Proof, stricter } from './values.ts';

export const BLOCK_START = pattern(
  'y',
)`["']? (?: : (?:[ ]{1,4}([|>])[+-]?)? | [ ]?=[ ]? (?:<<[-~]?\w{1,20}|"""|''') ) [ \t]{0,20} \r?\n`;
const LONE_VALUE = pattern('y')`
  [+-]?[ \t]{0,60} (?:-[ ]["']?)? ( ${DICEWARE} | [^\s"'\u2000-\uffff]+ ) (?= ["']?[ \t]{0,20}(?:[\r\n\u2000-\uffff]|$) | "[,}] )`;
/** Under a plural such as `passwords`, each key says whose the value is. */
const ENTRY = pattern('y')`[+-]?[ \t]{1,60} [\w.@-]{1,60} (?<![iI][dD]|[nN]ame) :[ ] ["']? ${LONE_VALUE}`;
const LINE_END = /[^\n]*\n?/y;

/** Finds the lines of a block scalar, here-document, list or map that follows a name. Returns where they end. */
export function findInBlock(text: string, { text: name, end: nameEnd, proof }: SecretName, spans: Span[]): number {
  const opening = matchAt(BLOCK_START, text, nameEnd);
  if (!opening) return nameEnd;
  let needed = opening[1] ? proof : stricter(proof, Proof.Mixed);
  let position = endOf(opening);
  const plural = /[^s]s$/i.test(name);
  for (let line; (line = (plural && matchAt(ENTRY, text, position)) || matchAt(LONE_VALUE, text, position));) {
    const value = line[1]!;
    // In Python, `if token:` is followed by a statement.
    if ((!opening[1] && (value.endsWith(':') || readsAsCode(value))) || !isSecret(value, needed)) break;
    spans.push(spanAtEnd(line, value));
    position = endOf(matchAt(LINE_END, text, endOf(line))!);
    needed = stricter(needed, Proof.Mixed);
  }
  return position;
}
