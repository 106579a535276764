// Which keys of a withheld file of settings have changed. A value is shown only if it cannot be private.
import { parseEnv } from 'node:util';
import { proofFor } from '../../guard/redaction/names.ts';
import { lineFinder, type SummaryLine } from './summary.ts';

const SWITCH = /^(?:true|false|yes|no|on|off|null|0|1|\*|)$/i;
/** Under a secret's name, even these may be a password. */
const MODE = /^(?:dev(?:elopment)?|prod(?:uction)?|staging|test|debug|info|warn|error|none|enabled|disabled)$/i;

/** Words, as in `REQUIRE_AUTH` and `strict-ssl`. A line of base64 that ends in `=` is no key, and an address is private. */
const WORD = /[A-Z]{1,20}\d{0,2}|[a-z]{1,20}\d{0,2}(?:[A-Z][a-z]{2,20}){0,4}|\d{1,2}/.source;
const PLAIN_KEY = new RegExp(`^_?(?:${WORD})(?:[_.-]{1,2}(?:${WORD})){0,11}$`);

export function summariseSettings(path: string, before = '', after = ''): SummaryLine[] {
  const read = /\.npmrc[^/]*$/i.test(path) ? npmSettings : variables;
  const [was, is] = [read(before), read(after)];
  const lineOf = lineFinder(after || before);
  const changed = [...new Set([...is.keys(), ...was.keys()])].filter((key) => was.get(key) !== is.get(key));
  const lines = changed.flatMap((key) => {
    const name = nameOf(key);
    return name === undefined ? [] : { text: describe(name, was.get(key), is.get(key)), line: lineOf(key) };
  });
  if (lines.length < changed.length)
    lines.push({ text: `${changed.length - lines.length} more changed, whose names may be private`, line: 1 });
  const old = new Set(strayLinesOf(before));
  const stray = strayLinesOf(after).filter((line) => !old.has(line)).length;
  if (stray > 0) lines.push({ text: `new lines that set no key, and are withheld: ${stray}`, line: 1 });
  return lines.length > 0 ? lines : [{ text: 'No key has changed.', line: 1 }];
}

/** A shell that reads the file would run these. */
const strayLinesOf = (text: string): string[] => text.match(/^(?![ \t]*(?:$|[#;]|(?:export +)?[^\s=]+ *=)).*/gm) ?? [];

const variables = (text: string): Map<string, string> =>
  new Map(Object.entries(parseEnv(text) as Record<string, string>));

/** A key with no value is true. */
function npmSettings(text: string): Map<string, string> {
  const rows = [...text.matchAll(/^[ \t]*([^\s#;=][^\n=]*)(?:=(.*))?/gm)];
  return new Map(rows.map(([, key = '', value = 'true']) => [key.trim(), value.trim()]));
}

/** npm puts a registry's address, or a scope, before a key. */
function nameOf(key: string): string | undefined {
  const [, owner, name = key] = /^(\/\/|@).*:([^:]*)$/.exec(key) ?? [];
  if (!PLAIN_KEY.test(name)) return undefined;
  return owner ? `${name} (of one ${owner === '@' ? 'scope' : 'registry'})` : name;
}

function describe(name: string, was: string | undefined, is: string | undefined): string {
  const shown = (value: string): string => {
    const isPublic = SWITCH.test(value) || (MODE.test(value) && proofFor(name) === undefined);
    return isPublic ? value || '(empty)' : '(a withheld value)';
  };
  if (is === undefined) return `removed ${name}, which was ${shown(was ?? '')}`;
  return was === undefined ? `added ${name} = ${shown(is)}` : `changed ${name} from ${shown(was)} to ${shown(is)}`;
}
