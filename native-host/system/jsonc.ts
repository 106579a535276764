import {
  createScanner,
  findNodeAtLocation,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { Failure } from '../../shared/errors/index.ts';

/** The way to a value: names in objects, and indexes in lists. */
export type Keys = (string | number)[];

/** Parses an object as people write one: comments and trailing commas are fine, and an empty file is `{}`. */
export function parseJsonc(path: string, text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Failure(
      'bad_settings',
      `${path} is not valid JSON: ${printParseErrorCode(first.error)} on line ${line}.`,
      'Correct that line.',
    );
  }
  if (typeof value !== 'object' || Array.isArray(value)) {
    throw new Failure('bad_settings', `${path} does not hold a JSON object.`);
  }
  return value as Record<string, unknown>;
}

/**
 * Sets one value, or removes it if `undefined`. The index -1 adds an item to a list. No character but the entry's own
 * changes: jsonc-parser's `modify` reformats the lines around an edit, and drops comments beside what it removes.
 */
export function editJsonc(text: string, keys: Keys, value: unknown): string {
  const root = parseTree(text);
  const existing = root && findNodeAtLocation(root, keys);
  if (value === undefined) return existing ? remove(text, existing) : text;
  if (!root) return editJsonc(`${text}${/(^|\n)$/.test(text) ? '' : lineEnd(text)}{}${lineEnd(text)}`, keys, value);
  if (existing)
    return splice(text, existing.offset, end(existing), print(text, value, indentAt(text, existing.offset)));
  const [outer, last] = [keys.slice(0, -1), keys.slice(-1)];
  const parent = findNodeAtLocation(root, outer);
  return parent ? append(text, parent, last[0], value) : editJsonc(text, outer, nest(last, value));
}

export const lineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** `value` inside the objects and lists that `keys` lead through. */
export const nest = (keys: Keys, value: unknown): unknown =>
  keys.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

function append(text: string, parent: Node, key: Keys[number] | undefined, value: unknown): string {
  const outer = indentAt(text, parent.offset);
  const inner = outer + indentUnit(text);
  const name = parent.type === 'object' ? `${JSON.stringify(key)}: ` : '';
  const member = lineEnd(text) + inner + name + print(text, value, inner);
  const at = text.slice(0, end(parent) - 1).trimEnd().length;
  const last = parent.children?.at(-1);
  if (!last) return splice(text, at, at, parent.length === 2 ? member + lineEnd(text) + outer : member);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), end(last), end(last), ',');
}

function remove(text: string, value: Node): string {
  const member = value.parent?.type === 'property' ? value.parent : value;
  const { offset, children = [] } = member.parent ?? member;
  const previous = children[children.indexOf(member) - 1];
  const [ownComma, commaBefore] = [commaAfter(text, member), previous && commaAfter(text, previous)];
  const after = (ownComma === undefined ? text : splice(text, ownComma, ownComma + 1, '')).slice(end(member));

  const gapStart = previous ? end(previous) : offset + 1;
  const gap = text.slice(gapStart, member.offset);
  const shorter = gap.replace(/\r?\n[ \t]*$/, '');
  // What follows on the same line must not be pulled up into a `//` comment.
  const kept = /\/\/.*$/.test(shorter) && !/^[ \t]*\r?\n/.test(after) ? gap : shorter;
  const edited = text.slice(0, gapStart) + (kept + after).replace(previous ? '' : /^\r?\n\s*(?=[}\]])/, '');
  return ownComma === undefined && commaBefore ? splice(edited, commaBefore, commaBefore + 1, '') : edited;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(end(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const end = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, put: string): string =>
  text.slice(0, from) + put + text.slice(to);
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
const print = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnd(text) + indent);
