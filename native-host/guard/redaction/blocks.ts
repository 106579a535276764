// Values that YAML and its like set on lines of their own.
import { readsAsCode } from './bare-values.ts';
import { eachMatch, endOf, matchAt, pattern } from './patterns.ts';
import { type Span, spanAtEnd } from './span.ts';
import { isSecret, Proof, stricter } from './values.ts';

export const BLOCK_START = pattern(
  'y',
)`["']? (?: : (?:[ ]{1,4}([|>])[+-]?)? | [ ]?=[ ]? (?:<<[-~]?\w{1,20}|"""|''') ) [ \t]{0,20} \r?\n`;
const LONE_VALUE = /[+-]?[ \t]{0,60}(?:- ["']?)?([^\s"']+)(?=["']?[ \t]{0,20}(?:\r?\n|$))/y;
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

const SECRET_KIND = /kind["']?: ?["']?Secret\b/g;
const DATA_FIELD = /^[+-]?([ \t]{0,60})"?(data|stringData)"?: ?\{?[ \t]{0,20}\r?\n|"(data|stringData)": ?\{(?=")/gm;
const ENTRY = pattern('y')`
  ([+-]?[ \t]{0,60}) ["']? ([\w.-]{1,100}) ["']? : [ ]{0,20} (?:[|>][+-]?\r?\n[+-]?[ ]{1,60})? ["']? ([^\s"']*)`;
const REST_OF_ENTRY = /",(?=")|[^\n]*\n?/y;
const HARMLESS_ENTRY = /(?:\.crt|\.pub|cert|host|port|name|user|namespace|type|env|region|level)$/i;

/** Finds every value of a Kubernetes Secret, whatever its key. */
export function findKubernetesSecrets(text: string, spans: Span[]): void {
  if (!matchAt(SECRET_KIND, text, 0)) return;
  let offset = 0;
  for (const document of text.split(/(?=\n[+-]?(?:---|-? ?apiVersion:))/)) {
    if (matchAt(SECRET_KIND, document, 0)) {
      let done = 0;
      eachMatch(DATA_FIELD, document, (field) => {
        if (field.index >= done) done = findEntries(text, offset, field, spans) - offset;
      });
    }
    offset += document.length;
  }
}

function findEntries(text: string, offset: number, field: RegExpExecArray, spans: Span[]): number {
  const depth = field[1]?.length ?? -1;
  const encoded = (field[2] ?? field[3]) === 'data';
  let position = offset + endOf(field);
  while (position < text.length) {
    const entry = matchAt(ENTRY, text, position);
    if (entry ? entry[1]!.replace(/^[+-]/, '').length <= depth : !/[\s#]/.test(text[position]!)) break;
    if (entry && isSecretEntry(entry[2]!, entry[3]!, encoded)) spans.push(spanAtEnd(entry, entry[3]!));
    position = endOf(matchAt(REST_OF_ENTRY, text, entry ? endOf(entry) : position)!);
  }
  return position;
}

function isSecretEntry(key: string, value: string, encoded: boolean): boolean {
  if (!encoded) return !HARMLESS_ENTRY.test(key) && isSecret(value, Proof.Mixed);
  return value.length % 4 === 0 && /^[A-Za-z0-9+/]{6}[A-Za-z0-9+/]*={0,2}$/.test(value) && !/\.(?:crt|pub)$/.test(key);
}
