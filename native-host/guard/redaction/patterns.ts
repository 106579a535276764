/**
 * Tags a pattern that is made of parts and laid out over lines. White space in the template is only layout, except
 * in a character class. Patterns write `x{8}x*` for `x{8,}`, since V8 keeps a stack entry for each turn of the latter.
 */
export function pattern(flags = ''): (literals: TemplateStringsArray, ...parts: (RegExp | string)[]) => RegExp {
  return (literals, ...parts) => {
    const raw = literals.raw.map((literal) => literal.replace(/(\[(?:\\.|[^\]\\])*\]|\\.)|\s+/g, '$1'));
    const sources = parts.map((part) => `(?:${typeof part === 'string' ? part : part.source})`);
    return new RegExp(String.raw({ raw }, ...sources), flags);
  };
}

export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** A pattern's source for any one of a list of words. */
export function anyOf(list: string): string {
  return words(list).join('|');
}

/** Which character codes an ASCII class holds, for loops in which a pattern would be too slow. */
export function tableOf(characterClass: RegExp): Uint8Array {
  const table = new Uint8Array(0x10000);
  for (let code = 0; code < 128; code++) table[code] = Number(characterClass.test(String.fromCharCode(code)));
  return table;
}

/** Matches a sticky pattern at a position, or a global one from there on. */
export function matchAt(regex: RegExp, text: string, position: number): RegExpExecArray | null {
  regex.lastIndex = position;
  return regex.exec(text);
}

/** Where a sticky pattern ends, if it matches at a position. This spares building the match. */
export function endAt(regex: RegExp, text: string, position: number): number | undefined {
  regex.lastIndex = position;
  return regex.test(text) ? regex.lastIndex : undefined;
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** Visits each match of a global pattern. Unlike `matchAll` it does not copy the pattern, which is slow for a large one. */
export function eachMatch(regex: RegExp, text: string, visit: (match: RegExpExecArray) => void): void {
  for (let match = matchAt(regex, text, 0); match; match = matchAt(regex, text, endOf(match))) visit(match);
}

/** A terminal's colour code, as it is printed and as JSON, shells and pagers spell it. */
export const COLOUR_CODE = /(?:\x1b|\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\^\[)(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)/;
