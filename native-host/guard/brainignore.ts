// git passes over a rule that it cannot match, without a word. Here that would send what the rule was meant to
// withhold, so each rule counts both as git reads it and as people type it, or stops the job.
import { dirname } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { decodeTogether } from '../system/decode.ts';

/** A word that can only be a rule, unlike the first half of `customer data/`. */
const WHOLE_RULE = /\*|\/$|\.\w+$/;
const MAX_ALTERNATIVES = 1000;

/** The rules of the file at `path`, in gitignore syntax. `bytes` is missing if they could not be read. */
export function readRules(path: string, bytes: Buffer | undefined): string {
  const [decoded] = bytes ? decodeTogether([bytes]) : [];
  if (!decoded) throw new Failure('bad_rules', `${path} is not text.`);
  const isGuessed = !/^utf/i.test(decoded.encoding ?? 'utf-8');
  const rules = decoded.text.split(/[\r\n]/).flatMap((line, index) => {
    const typed = line.trim();
    if (typed === '' || typed.startsWith('#')) return [];
    const sign = typed.startsWith('!') ? '!' : '';
    const patterns = asMeant(typed.slice(sign.length), dirname(path));
    const problem = isGuessed && /[^\0-~]/.test(typed) ? 'is not in UTF-8' : patterns.map(problemOf).find(Boolean);
    if (problem) throw new Failure('bad_rules', `Line ${index + 1} of ${path}, ${JSON.stringify(typed)}, ${problem}.`);
    // In `app/[id]/`, the brackets are part of the name.
    const literal = patterns.map((pattern) => pattern.replaceAll(/[[\]]/g, '\\$&'));
    return [line, ...[...patterns, ...literal].map((pattern) => sign + pattern.replace(/^[#!]/, '\\$&'))];
  });
  return [...new Set(rules.toReversed())].reverse().join('\n');
}

function asMeant(rule: string, folder: string): string[] {
  const bare = rule
    .replace(/\s(?:#|\/\/\s).*/, '')
    .trim()
    .replace(/^[-*] +/, '');
  const absolute = `${folder.replaceAll('\\', '/')}/`.toLowerCase();
  return expandBraces(bare)
    .flatMap((list) => list.split(/\s*[,;]\s*/))
    .map((item) => item.replace(/^["'`“‘](.*)["'`”’]$/, '$1').replaceAll(/\\(?![ #!])/g, '/'))
    .flatMap((item) => (item.split(/\s+/).every((word) => WHOLE_RULE.test(word)) ? item.split(/\s+/) : item))
    .filter(Boolean)
    .map((item) => (item.toLowerCase().startsWith(absolute) ? item.slice(absolute.length - 1) : item))
    .map((item) => item.replaceAll(/(?:^|\/)\.(?=\/|$)/g, '/').replaceAll(/\/+/g, '/'))
    .map((item) => (item === '/' ? '*' : item));
}

function expandBraces(pattern: string): string[] {
  const expanded = [pattern];
  for (let index = 0; index < expanded.length && expanded.length < MAX_ALTERNATIVES;) {
    const [, start, choices, end] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(expanded[index] as string) ?? [];
    if (choices === undefined) index++;
    else expanded.splice(index, 1, ...choices.split(',').map((choice) => `${start}${choice.trim()}${end}`));
  }
  return expanded;
}

function problemOf(pattern: string): string | undefined {
  if (/^(?:~|[a-z]:|\$HOME|%\w+%)\/|(?:^|\/)\.\.(?:\/|$)/i.test(pattern)) return 'leads out of its folder';
  return /^\^|(?:\/\.\w+|\.\*)\$$/.test(pattern) ? 'is a regular expression' : undefined;
}
