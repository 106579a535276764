// jsonc-parser's own `modify` reformats the lines around an edit, and drops comments beside an entry that it removes.
// These edits touch no character but the entry's own, so that taking it out again restores the file.
import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { parseJsonc } from '../system/jsonc.ts';
import { type ConfigFormat, type Keys, lineEnd, nest } from './config-format.ts';

export const jsonConfig: ConfigFormat = { parse: parseJsonc, set, remove };

function set(text: string, keys: Keys, value: unknown): string {
  const root = parseTree(text);
  if (!root) return set(`${text}${/(^|\n)$/.test(text) ? '' : lineEnd(text)}{}${lineEnd(text)}`, keys, value);
  const existing = findNodeAtLocation(root, keys);
  if (existing)
    return splice(text, existing.offset, end(existing), print(text, value, indentAt(text, existing.offset)));
  const parent = findNodeAtLocation(root, keys.slice(0, -1));
  const key = keys.at(-1);
  return parent ? insertFirst(text, parent, key, value) : set(text, keys.slice(0, -1), nest(keys.slice(-1), value));
}

/** A first member brings its own comma, so no neighbour changes. */
function insertFirst(text: string, parent: Node, key: Keys[number] | undefined, value: unknown): string {
  const outer = indentAt(text, parent.offset);
  const inner = outer + indentUnit(text);
  const name = parent.type === 'object' ? `${JSON.stringify(key)}: ` : '';
  const member = lineEnd(text) + inner + name + print(text, value, inner);
  const opening = /^.([ \t]*\/\/.*)?/.exec(text.slice(parent.offset))?.[0] ?? '';
  const after = parent.children?.length ? ',' : parent.length === 2 ? lineEnd(text) + outer : '';
  return splice(text, parent.offset + opening.length, parent.offset + opening.length, member + after);
}

function remove(text: string, keys: Keys): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, keys);
  const member = value?.parent?.type === 'property' ? value.parent : value;
  if (!member?.parent) return text;
  const { parent } = member;
  const previous = parent.children?.[parent.children.indexOf(member) - 1];
  const start = text.slice(0, member.offset).replace(/\r?\n[ \t]*$/, '').length;
  const ownComma = commaAfter(text, member);
  const rest =
    ownComma === undefined ? text.slice(end(member)) : text.slice(end(member), ownComma) + text.slice(ownComma + 1);
  // What follows on the same line must not be pulled up into a `//` comment.
  const before = /^[ \t]*\r?\n/.test(rest) || !/\/\/.*$/.test(text.slice(0, start)) ? start : member.offset;
  const edited = text.slice(0, before) + rest;
  const spareComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (spareComma !== undefined) return splice(edited, spareComma, spareComma + 1, '');
  return edited.slice(0, parent.offset + 1) + edited.slice(parent.offset + 1).replace(/^\s+(?=[}\]])/, '');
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
