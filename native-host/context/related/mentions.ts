// The files, lines and symbols that a question or a stack trace names. It does no I/O.
import { posix } from 'node:path';
import { groupBy } from '../../../shared/group-by.ts';

/** A name that fits more files than this does not say which is meant. */
const MOST_ALIKE = 3;

/** `line` is missing where the whole file is meant. */
export type Place = { path: string; line?: number };

const WORD = /[\p{L}\p{N}_@$+.\\/[\]-]+/gu;
/** These scripts put no space between a file's name and the words around it. */
const SPACED_PART = /[^\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]+/gu;
/** After a path: `:18`, Python's `", line 18`, tsc's `(18,5)`, .NET's `:line 18`, PHP's ` on line 18`, and `#L18`. */
const LINE = /^(?::|",? line |\(|:line |,? (?:on |at )?line |#L)(\d{1,7})\b/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|dist-packages|\.cargo|pkg\/mod)\//;

/** In the order of their first mention. A trace may give a path on another machine, or only a file's name. */
export function placesIn(text: string, paths: string[]): Place[] {
  const byName = groupBy(paths, (path) => posix.basename(path));
  const places = new Map<string, Place>();
  function note(word: string, index: number): boolean {
    const named = word.replaceAll('\\', '/').replace(/^(?:@|\.\/|\[(?![^/]*\][./]))|\]?\.*$/g, '');
    // Without this, a file called `test` or `build` would pass for named.
    if (!/[./A-Z]/.test(named)) return false;
    const digits = LINE.exec(text.slice(index + word.length, index + word.length + 20))?.[1];
    const meant = filesMeantBy(named, byName.get(posix.basename(named)) ?? []);
    for (const path of meant) places.set(`${path}:${digits}`, digits ? { path, line: Number(digits) } : { path });
    return meant.length > 0;
  }

  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (INSTALLED.test(word.replaceAll('\\', '/'))) continue;
    if (note(word, index)) continue;
    for (const part of word.matchAll(SPACED_PART)) note(part[0], index + part.index);
  }
  return [...places.values()];
}

function filesMeantBy(named: string, namesakes: string[]): string[] {
  const [longest] = namesakes.filter((path) => `/${named}`.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
  const alike = longest ? [longest] : namesakes.filter((path) => path.endsWith(`/${named}`));
  return alike.length <= MOST_ALIKE ? alike : [];
}

/** Words that can only be code: in backticks, before `(`, or written as `camelCase`, `TCPSite` or `snake_case`. */
export function symbolsIn(text: string): string[] {
  const words = text.replaceAll(/[!-~]*\/[!-~]*/g, ' ');
  const found = [...words.matchAll(/[A-Za-z_$][\w$]{2,}/g)].filter(({ 0: name, index }) => {
    const [before, after] = [words[index - 1], words[index + name.length]];
    const isQuoted = before === '`' && (after === '`' || after === '.');
    const hasInnerCapital = /.[A-Z]/.test(name) && /[a-z]/.test(name);
    return isQuoted || after === '(' || hasInnerCapital || /[A-Za-z\d]_[A-Za-z]/.test(name);
  });
  return [...new Set(found.map(([name]) => name))];
}
