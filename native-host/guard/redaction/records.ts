// A field such as `value` or `default` takes its meaning from the record around it: from the record's own name, or
// from a field such as `name` that stands before or after it. This reads JSON, YAML, HCL, XML, calls and flags alike.
import { isExpression, readsAsCode } from './bare-values.ts';
import type { Finder } from './keywords.ts';
import { type Literal, readBare, readQuoted } from './literals.ts';
import { proofFor } from './names.ts';
import { eachMatch, endAt, pattern } from './patterns.ts';
import { spanOf } from './span.ts';
import { isSecret, Proof, stricter } from './values.ts';

/** How far a record may reach on each side of the field. */
const REACH = 600;

const TO_VALUE = pattern('y')`
  ["']? [ \t]{0,40} (?:=>|[:=]) [ \t]{0,40} | "?> \s{0,80} (?:<!\[CDATA\[)? (?=[^<\s]) | (?<=--\w{5,7}) [ ]`;
const NAMING_FIELD = pattern('gi')`
  (?:name|key|\bid|path|type|\benv|variable) ["']? (?: [ \t]{0,40} (?:=>|[:=]) [ \t]{0,40} ["']? (?![\w.]{1,40}">[^<\s]) | "?> | (?<=--\w{3,4})[ ]["']? )
  ([\w.:/#-]{2,120})`;
/** Only a saved cookie has the last two fields. */
const MARKED_SECRET =
  /\b(?:sensitive|NoEcho|secured?|secret|isSecret|masked)["']?\s{0,40}[:=]\s{0,40}["']?true|SecureString|"(?:httpOnly|sameSite)"/i;
const MAY_TELL = /pass|pwd|psk|secre|token|key|auth|cred|sensitive|NoEcho|secure|masked|httpOnly|sameSite/i;

export const RECORDS: Finder = {
  keywords: ['value', 'default', 'content'],
  find({ text, inCode, isTranslation, spans }, keyword) {
    const from = isTranslation ? undefined : endAt(TO_VALUE, text, keyword.end);
    const literal = from === undefined ? undefined : (readQuoted(text, from) ?? readBare(text, from));
    if (!literal || (!literal.quoted && inCode && readsAsCode(literal.value))) return keyword.end;
    const [before, after] = [
      text.slice(Math.max(keyword.start - REACH, 0), keyword.start),
      text.slice(literal.end, literal.end + REACH),
    ];
    if ((!MAY_TELL.test(before) && !MAY_TELL.test(after)) || !isData(literal)) return literal.end;
    const proof = proofOfRecord(recordAround(before, after));
    if (proof !== undefined && isSecret(literal.value, proof)) spans.push(spanOf(literal.start, literal.value));
    return literal.end;
  },
};

const isData = ({ value, quoted }: Literal): boolean => isSecret(value, Proof.None) && (quoted || !isExpression(value));

/** `head` is the line or the words that open the record, and `fields` holds its other fields. */
type FieldRecord = { head: string; fields: string };

function proofOfRecord({ head, fields }: FieldRecord): Proof | undefined {
  const proofs = (head.match(/[\w.-]{2,80}(?=["'>]|\s{0,9}[:=({[]|\s*$)/g) ?? []).slice(-2).map(proofFor);
  eachMatch(NAMING_FIELD, `${head}\n${fields}`, ([field, name]) => {
    const proof = proofFor(name!.replaceAll(/[:/#]/g, '.'));
    proofs.push(proof !== undefined && /^(?:id|type)/i.test(field) ? stricter(proof, Proof.Mixed) : proof);
  });
  if (MARKED_SECRET.test(fields)) proofs.push(Proof.Mixed);
  const known = proofs.filter((proof) => proof !== undefined);
  return known.length > 0 ? (Math.min(...known) as Proof) : undefined;
}

const GROUP = /\{[^{}]*\}|\([^()]*\)/g;
/** A diff's sign, a comment's mark or a log's prefix, and then the indentation with a list's dash. */
const MARGIN = /^([+-](?= {2})|\s*(?:\/\/|#)|\S{1,40} \|)?[ \t]*(?:- +)?/;

/** The brackets around the field if they open on its line, and otherwise the lines that are indented as it is. */
function recordAround(before: string, after: string): FieldRecord {
  const [above, below] = [before.split('\n'), after.split('\n')];
  const [start, end] = [above.pop()!, below.shift()!];
  const flat = (line: string): string => line.replace(GROUP, ' ').replace(GROUP, ' ');
  const [, head, fields] = /^(.*[{(]|.*<(?=[\w:-]+ [^<>]*$))(.*)$/.exec(flat(start)) ?? [];
  const rest = flat(end);
  if (head !== undefined && /[})>]/.test(rest) && !/^[^>]*name="[\w.]*$/.test(fields!))
    return { head: /[^,{([]*.$/.exec(head)![0], fields: `${fields} ${rest.split(/[})>]/, 1)[0]}` };

  const [margin, prefix = ''] = MARGIN.exec(start)!;
  const depthOf = (line: string): number =>
    prefix.length + /^[ \t]*(?:- +)?/.exec(line.slice(prefix.length))![0].length;
  const opensItem = (line: string): boolean => /^\s*- /.test(line.slice(prefix.length));
  const isBorder = (line: string): boolean =>
    margin.length === 0 ? /^(?:\s*$|\[)/.test(line) : line.trim() !== '' && depthOf(line) < margin.length;
  const own = [start, rest];
  let opening = head ?? '';
  for (let line, inItem = !opensItem(start); inItem && (line = above.pop()) !== undefined;) {
    if (isBorder(line)) opening ||= line;
    else if (depthOf(line) === margin.length) own.push(line);
    inItem = !isBorder(line) && !(opensItem(line) && depthOf(line) === margin.length);
  }
  for (const line of below) {
    if (isBorder(line) || (opensItem(line) && depthOf(line) === margin.length)) break;
    if (depthOf(line) === margin.length) own.push(line);
  }
  return { head: opening, fields: own.join('\n') };
}
