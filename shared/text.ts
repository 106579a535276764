/** A piece of text that may be left out. */
export type Part = string | false | null | undefined;

export const lines = (...parts: Part[]): string => parts.filter(Boolean).join('\n');
export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join('\n\n');

/** Such as `a, b, and 3 more`. */
export function firstFew(items: string[], most: number): string {
  return [...items.slice(0, most), ...(items.length > most ? [`and ${items.length - most} more`] : [])].join(', ');
}

/** A run of backticks that nothing in `text` can close. */
export function fenceFor(text: string, least = 3): string {
  const runs = text.match(new RegExp(`\`{${least},}`, 'g')) ?? [];
  return '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

export function inlineCode(source: string): string {
  const ticks = fenceFor(source, 1);
  const padding = /^`|`$|^ .*\S.* $/.test(source) ? ' ' : '';
  return `${ticks}${padding}${source}${padding}${ticks}`;
}

/** The value, or `undefined` if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One word for a POSIX shell. */
export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
