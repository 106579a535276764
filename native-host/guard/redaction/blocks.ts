// Values that YAML and its like set on lines of their own.
import { readsAsCode } from './bare-values.ts';
import { endOf, matchAt, pattern } from './patterns.ts';
import { type Span, spanAtEnd } from './span.ts';
import { isSecret, Proof, stricter } from './values.ts';

export const BLOCK_START = pattern(
  'y',
)`["']? (?: : (?:[ ]{1,4}([|>])[+-]?)? | [ ]?=[ ]? (?:<<[-~]?\w{1,20}|"""|''') ) [ \t]{0,20} \r?\n`;
const LONE_VALUE =
  /[+-]?[ \t]{0,60}(?:- ["']?)?([^\s"'\u2000-\uffff]+)(?=["']?[ \t]{0,20}(?:[\r\n\u2000-\uffff]|$)|"[,}])/y;
const LINE_END = /[^\n]*\n?/y;

/** Finds the lines of a block scalar, here-document or list that follows a name. Returns where they end. */
export function findInBlock(text: string, nameEnd: number, proof: Proof, spans: Span[]): number {
  const opening = matchAt(BLOCK_START, text, nameEnd);
  if (!opening) return nameEnd;
  let needed = opening[1] ? proof : stricter(proof, Proof.Mixed);
  let position = endOf(opening);
  for (let line = matchAt(LONE_VALUE, text, position); line; line = matchAt(LONE_VALUE, text, position)) {
    const value = line[1]!;
    // In Python, `if token:` is followed by a statement.
    if ((!opening[1] && (value.endsWith(':') || readsAsCode(value))) || !isSecret(value, needed)) break;
    spans.push(spanAtEnd(line, value));
    position = endOf(matchAt(LINE_END, text, endOf(line))!);
    needed = stricter(needed, Proof.Mixed);
  }
  return position;
}
