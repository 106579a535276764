// A table is edited as lines, and the caller parses the result to prove the edit. Even toml-patch, which keeps comments,
// rewrites the user's own line ends and trailing spaces, and deletes the comments in and above a table that it removes.
import { parse, stringify, TomlError } from 'smol-toml';
import { Failure } from '../../shared/errors/index.ts';
import { type Keys, lineEnd, nest } from '../system/jsonc.ts';

export function parseToml(path: string, text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Failure('bad_settings', `${path} is not valid TOML on line ${error.line}.`, 'Correct that line.');
  }
}

/** Puts a table at the end of the file in place of the one at `keys`, or only removes that one if `undefined`. */
export function editToml(text: string, keys: Keys, value: unknown): string {
  const [topLevel = ''] = text.split(/^[ \t]*\[/m, 1);
  const opening = new RegExp(String.raw`^[ \t]*["']?${keys[0]}["']?[ \t]*=[ \t]*\{`, 'm').exec(topLevel);
  if (opening) return editInline(text, opening.index + opening[0].length, String(keys[1]), value);
  const rest = removeTable(text, keys);
  if (value === undefined) return rest;
  const table = `${rest && '\n'}${stringify(nest(keys, value)).trim()}${/(^|\n)$/.test(rest) ? '\n' : ''}`;
  return rest + table.replaceAll('\n', lineEnd(text));
}

export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return stringify({ value }).trim().slice('value = '.length);
  const pairs = Object.entries(value).map(
    ([key, inner]) => `${/^[\w-]+$/.test(key) ? key : inlineToml(key)} = ${inlineToml(inner)}`,
  );
  return `{ ${pairs.join(', ')} }`;
}

/** No header may add to `servers = { … }`, so the entry goes first inside its braces, which open at `start`. */
function editInline(text: string, start: number, name: string, value: unknown): string {
  const flat = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'|[^{}"']`;
  const entry = String.raw`${name}\s*=\s*\{(?:${flat}|\{(?:${flat})*\})*\}`;
  const rest = text.slice(start).replace(new RegExp(String.raw` ?\b${entry},|,? ?\b${entry}(?!,)`), '');
  const own = value === undefined ? '' : ` ${name} = ${inlineToml(value)}${/^\s*\}/.test(rest) ? '' : ','}`;
  return text.slice(0, start) + own + rest;
}

/** The tables below it go too, as does the empty line before each. Comment lines stay. */
function removeTable(text: string, keys: Keys): string {
  const name = keys.map((key) => `["']?${key}["']?`).join(String.raw`\s*\.\s*`);
  const ownHeader = new RegExp(String.raw`^\s*\[\s*${name}\s*[.\]]`);
  const kept: string[] = [];
  let inside = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[/.test(line)) inside = ownHeader.test(line);
    if (ownHeader.test(line) && kept.at(-1)?.trim() === '') kept.pop();
    if (!inside || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  const rest = kept.join('');
  return text.endsWith('\n') ? rest : rest.replace(/\r?\n$/, '');
}
