// git passes over a rule that it cannot match, without a word. Here that would send what the rule was meant to
// withhold, so each rule counts both as git reads it and as people type it, or stops the job.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { decode, holdsUndecoded } from '../system/decode.ts';
import { declaredEncoding, declaringLine } from './encodings.ts';

/** A word that can only be a rule, unlike the first half of `customer data/`. */
const WHOLE_RULE = /\*|\/$|\.\w+$/;
/** Words after a whole rule, or after a `#` with no space before it. `tmp/#*#` is a rule for an editor's files. */
const REMARK = /(?<=[/\\]|\.\w{1,9})(?:\s[^/]*(?<!\.\w{1,9}|\*)|#[^/]*(?<![#*]))$/;
/** The `*` was left out. Other endings are also the names of tools' files, as `.config` is. */
const ENDING_OF_DATA = /^(?:\* )?(?=\.(?:[ct]sv|sql|sqlite3?|db|dump|jsonl?|parquet|xlsx?|docx?|pdf|log|txt)$)/i;
/** How an editor or a shell names the project's folder. */
const THIS_FOLDER = /^\$[{(]?(?:workspace(?:Folder|Root)|pwd)[})]?(?=\/)/i;
/** A bullet, a number, a label or a verb before the rule. */
const LEAD_IN = /^(?:(?:[-*•]|\d+[.)]|\w{2,}:|exclude|ignore) +)+/i;
const MAX_ALTERNATIVES = 1000;

const DECLARE = `Save it as UTF-8, or add \`${declaringLine('.brainignore')}\` to the .gitattributes beside it, with a NAME such as GBK or windows-1252.`;
const RETYPE =
  'Check its rules in an editor, and save it as UTF-8. In PowerShell, append with `Add-Content -Encoding utf8`, not `>>`.';

/** The rules of the file at `path`, in gitignore syntax. `bytes` is missing if they could not be read. */
export function readRules(path: string, bytes: Buffer | undefined): string {
  if (!bytes) throw new Failure('bad_rules', `${path} cannot be read.`);
  const { text, encoding = '' } = decode(bytes, () => declaredEncoding(path));
  // PowerShell writes UTF-16 and other shells UTF-8, whatever the file that they append to is in.
  const isMixed = /^utf-?16/i.test(encoding) ? /[ -~]{4}\r?\n?$/.test(bytes.toString('latin1')) : bytes.includes(0);
  if (isMixed) throw new Failure('bad_rules', `${path} has text in UTF-16 with no BOM, or mixed with UTF-8.`, RETYPE);
  const rules = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const typed = line.trim();
    if (typed === '' || typed.startsWith('#')) return [];
    if (holdsUndecoded(typed)) throw new Failure('bad_rules', `Line ${index + 1} of ${path} is not UTF-8.`, DECLARE);
    const sign = typed.startsWith('!') ? '!' : '';
    const patterns = readings(typed.slice(sign.length)).flatMap((rule) => asMeant(rule, dirname(path)));
    const problem = patterns.map(problemOf).find(Boolean);
    if (problem) throw new Failure('bad_rules', `Line ${index + 1} of ${path}, ${JSON.stringify(typed)}, ${problem}.`);
    // In `app/[id]/`, the brackets are part of the name.
    const literal = patterns.map((pattern) => pattern.replaceAll(/[[\]]/g, '\\$&'));
    return [line, ...[...patterns, ...literal].map((pattern) => sign + pattern.replace(/^[#!]/, '\\$&'))];
  });
  return [...new Set(rules.toReversed())].reverse().join('\n');
}

/** An input method for Chinese or Japanese types punctuation in full width, and pasted text has invisible marks. */
function readings(rule: string): string[] {
  const plain = rule
    .normalize('NFKC')
    .replaceAll(/\p{Cf}/gu, '')
    .replaceAll('、', ',');
  return [rule, plain, plain.replaceAll(' / ', '/').replace(REMARK, '').replace(ENDING_OF_DATA, '*')];
}

function asMeant(rule: string, folder: string): string[] {
  const bare = rule
    .replace(/\s(?:#|\/\/\s).*/, '')
    .trim()
    .replace(LEAD_IN, '');
  return expandBraces(bare)
    .flatMap((list) => list.split(/\s*[,;]\s*/))
    .map((item) => item.replace(/^["'`“‘](.*)["'`”’]$/, '$1').replaceAll(/\\(?![ #!])/g, '/'))
    .flatMap((item) => (item.split(/\s+/).every((word) => WHOLE_RULE.test(word)) ? item.split(/\s+/) : item))
    .filter(Boolean)
    .map((item) => fromInside(item.replace(THIS_FOLDER, ''), folder).replaceAll(/(?<=\/)\*\*(?=[^/*])/g, '**/*'))
    .map((item) => item.replaceAll(/(?:^|\/)\.(?=\/|$)/g, '/').replaceAll(/\/+/g, '/'))
    .map((item) => (item === '/' ? '*' : item));
}

/** A path that leads through the rules' own folder, as one does that was copied in an editor or on another machine. */
function fromInside(item: string, folder: string): string {
  const absolute = `${folder.replaceAll('\\', '/')}/`.toLowerCase();
  if (item.toLowerCase().startsWith(absolute)) return item.slice(absolute.length - 1);
  const names = item.split('/').filter(Boolean);
  const own = names.findIndex((name) => name.toLowerCase() === basename(folder).toLowerCase());
  const isFromOutside = own === 0 || (own > 0 && /^\/(?:\/|(?:home|Users|mnt)\/)/.test(item));
  // A project often holds a folder of its own name, and `name/*` must not come to mean all of it.
  if (!isFromOutside || (names[own + 1] ?? '*').includes('*') || existsSync(join(folder, names[0] as string)))
    return item;
  return `/${names.slice(own + 1).join('/')}${item.endsWith('/') ? '/' : ''}`;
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
