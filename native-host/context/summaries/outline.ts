// Reads YAML as tools write it, and yarn's first format, by indentation alone. A value stays the text that it is.

const ENTRY = /^( *)(?:"([^"]*)"|'([^']*)'|(- .*|\S.*?))(?::$|: +(.*)| +(?<=^ +\S+ +)(.*)|(?<=^ *- .*)$)/;

/** With no prototype, so that `__proto__` is a key like any other. */
const emptyFields = (): Record<string, unknown> => Object.create(null) as Record<string, unknown>;

/** Throws on a line that is none of `key:`, `key: value`, `key value` and `- item`. */
export function parseOutline(text: string): Record<string, unknown> {
  const top = emptyFields();
  const open = [{ indent: -1, fields: top }];
  for (const line of text.split('\n')) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    const [, spaces, doubleQuoted, singleQuoted, bare, afterColon, afterSpace] = ENTRY.exec(line.trimEnd()) ?? [];
    if (spaces === undefined) throw new SyntaxError('Not a key and its value');
    while ((open.at(-1)?.indent ?? -1) >= spaces.length) open.pop();
    const parent = open.at(-1)?.fields ?? top;
    const key = doubleQuoted ?? singleQuoted ?? bare ?? '';
    const value = afterColon ?? afterSpace;
    if (value !== undefined) parent[key] = value.replace(/^(["'])(.*)\1$/, '$2');
    else open.push({ indent: spaces.length, fields: (parent[key] = emptyFields()) });
  }
  return top;
}
