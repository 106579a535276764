import type { Search } from './keywords.ts';
import { endOf, matchAt, pattern } from './patterns.ts';
import { spanAtEnd } from './span.ts';
import { isSecret, Proof } from './values.ts';

const SECRET_KIND = /kind["']?: ?["']?Secret\b/;
const NEXT_DOCUMENT = /(?=---\r?\n|apiVersion:)/;
const DATA_FIELD = /"?\b(data|stringData)"?: ?(?:\{?[ \t]{0,20}\r?\n|(\{))/g;
const ENTRY = pattern('y')`
  [ \t]{0,60} ["']? ([\w.-]{1,100}) ["']? : [ ]{0,20} (?:[|>][+-]?\r?\n[^\n]{0,40}?[ ]{2,60})? ["']? ([^\s"',}\u2000-\uffff]*)`;
const WRAPPED_LINE = /[ ]{1,60}([A-Za-z0-9+/]+={0,2})(?=\r?\n|$)/y;
const SHORTEST_WRAP = 60;
const NEXT_IN_BRACES = /["']?,/y;
const HARMLESS_KEY = /(?:cert|host|port|name|user|namespace|type|env|region|level)$/i;

/** Finds every value of a Kubernetes Secret, whatever its key. */
export function findKubernetesSecrets(search: Search): void {
  if (!SECRET_KIND.test(search.text)) return;
  let offset = 0;
  for (const document of search.text.split(NEXT_DOCUMENT)) {
    let field = SECRET_KIND.test(document) ? matchAt(DATA_FIELD, document, 0) : null;
    while (field) {
      const read = field[2] ? readBraces : readIndented;
      const end = read(search, offset + field.index, offset + endOf(field), field[1] === 'data');
      field = matchAt(DATA_FIELD, document, end - offset);
    }
    offset += document.length;
  }
}

/** Going by the field's column works under any prefix: a diff's, a comment's or a log's. */
function readIndented(search: Search, field: number, from: number, encoded: boolean): number {
  const { text } = search;
  const column = field - text.lastIndexOf('\n', field) - 1;
  let start = from;
  while (start < text.length) {
    const next = text.indexOf('\n', start) + 1 || text.length;
    if (/^[^\s#]/.test(text.slice(start + column, next))) break;
    if (start + column < next) readEntry(search, start + column, encoded);
    if (encoded) readWrappedLine(search, start, column);
    start = next;
  }
  return start;
}

function readWrappedLine({ text, spans }: Search, start: number, column: number): void {
  const line = matchAt(WRAPPED_LINE, text, start + column);
  const before = spans.at(-1);
  if (!line || !before || before.end - before.start < SHORTEST_WRAP) return;
  // It goes on from the line before, unless that was a certificate's and stayed.
  if (start - before.end <= '\r\n'.length) spans.push(spanAtEnd(line, line[1]!));
}

function readBraces(search: Search, _field: number, from: number, encoded: boolean): number {
  let end = readEntry(search, from, encoded);
  for (let comma; (comma = matchAt(NEXT_IN_BRACES, search.text, end));) end = readEntry(search, endOf(comma), encoded);
  return end;
}

function readEntry({ text, spans }: Search, position: number, encoded: boolean): number {
  const entry = matchAt(ENTRY, text, position);
  if (entry && isSecretEntry(entry[1]!, entry[2]!, encoded)) spans.push(spanAtEnd(entry, entry[2]!));
  return entry ? endOf(entry) : position;
}

function isSecretEntry(key: string, value: string, encoded: boolean): boolean {
  if (/\.(?:crt|pub)$/.test(key)) return false;
  if (!encoded) return !HARMLESS_KEY.test(key) && isSecret(value, Proof.Mixed);
  return value.length % 4 === 0 && /^[A-Za-z0-9+/]{6}[A-Za-z0-9+/]*={0,2}$/.test(value);
}
