// How a value looks by itself, whatever stands around it.
import { pattern } from './patterns.ts';
import { hasBothCases, looksRandom, withoutTechnicalWords } from './randomness.ts';
import { isDiceware, isLabelWord, isSentence } from './values.ts';

/**
 * - `password`: `Summer2024!`, `xK9#mP2$vL`. Little else looks like that.
 * - `random`: letters of both cases, as in an id too.
 * - `hex`: or any other random text in one case, as in a hash too.
 * - `weak`: `dragon482`, `Sup3rS3cr3t`, `purple-tiger-rocket-42`, as in a name too.
 * - `words`: `correct horse battery staple`, as in a message too.
 */
export type ValueShape = 'password' | 'random' | 'hex' | 'uuid' | 'weak' | 'words';

const SEPARATOR = /(:-|[=:,;/<>()[\]{}|]+|@(?=[a-z\d-]+(?:\.[a-z]|:\d))|\\[nr]|^-p(?=\w)|[.?]$)/;

/** A word, a name or a number, with at most one digit in it, as `neo4j` has. */
function isWritten(piece: string): boolean {
  if (/^(?:[\d.]{0,15}|0x\w{1,16})$/.test(piece)) return true;
  const isWords = /^[-+~*@$!&_]{0,2}[A-Za-z._-]*(?:[\d@][A-Za-z._-]*)?$/.test(piece);
  return isWords && !(piece.length >= 10 && looksRandom(piece, 0.45));
}

/** Takes off what is plainly written at each end, as in `-Duser=ann:VALUE,admin`. Gives the offset and the rest. */
export function valueIn(word: string, isQuoted: boolean): [offset: number, value: string] {
  const isLabelled = /^[\w.@-]{2,60}[:=][^=]|^-p|\\[nr]$/.test(word);
  if ((isQuoted && !isLabelled) || (/^[A-Za-z\d+/]{24}[A-Za-z\d+/]*=*$/.test(word) && looksRandom(word, 0.5)))
    return [0, word];
  const pieces = word.split(SEPARATOR);
  const isOwn = (piece: string, index: number): boolean => index % 2 === 0 && !isWritten(piece);
  const first = pieces.findIndex(isOwn);
  if (first < 0) return [0, ''];
  const last = pieces.findLastIndex(isOwn);
  const padding = /^==?$/.test(pieces.slice(last + 1).join('')) ? 1 : 0;
  return [pieces.slice(0, first).join('').length, pieces.slice(first, last + 1 + padding).join('')];
}

const NAME_AND_NUMBER = pattern()`
  ^ [A-Za-z][a-z]{3,30} (?: (?:[._+-][A-Z]?|[A-Z])[a-z]{2,20} ){0,5} (?: (?<=[A-Z._-][a-z]{3,20})[._+-] )? \d{2,8} (?<!\D(?:32|64|86)|-\d?[05]0) [a-z]{0,2} [_+-]? $`;
/** Digits stand for letters. */
const LEET = /^(?=(?:.*[a-z][013457]+[a-zA-Z]){2}|[Pp]a[s5]{2}w0rd)[A-Za-z\d]{8,30}$/;

export function shapeOf(value: string): ValueShape | undefined {
  if (/^(?:[a-z]{4} ){3}[a-z]{4}$/.test(value) && looksRandom(value, 0.3)) return 'weak';
  if (isDiceware(value) && !isSentence(value)) return 'words';
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(value)) return 'uuid';
  if (/[!@#$%^&*?~]/.test(value)) return value.length <= 64 ? shapeWithSymbols(value) : undefined;
  if (
    !/^[\w+/=.-]+$/.test(value) ||
    /00112233|01020304|012345678|abcdefg|0{6}|A{5}|^[A-Za-z]?[a-z]{2,20}[_/][a-z]{2,20}[_/]/.test(value)
  )
    return undefined;
  const plain = withoutTechnicalWords(value);
  if (plain === value && NAME_AND_NUMBER.test(value))
    return value.split(/[^A-Za-z]+|(?=[A-Z])/).some((word) => isLabelWord(word.toLowerCase())) ? undefined : 'weak';
  const isRandom = looksRandom(plain, 0.45) && !value.includes('.');
  if (isRandom && value.length >= 16) {
    if (hasBothCases(value)) return 'random';
    return /^(?=.*\d)(?=.*[A-Za-z].*[A-Za-z])[A-Za-z\d]+$/.test(value) ? 'hex' : undefined;
  }
  const isVaried = hasBothCases(value) ? /[A-Za-z\d]{8}/.test(value) : /^(?=.*[g-z])(?=.*\d)[a-z\d]{12,}$/.test(value);
  const isShortRandom = isRandom && isVaried && looksRandom(plain, /\d/.test(value) ? 0.5 : 0.6);
  return isShortRandom || LEET.test(plain) ? 'weak' : undefined;
}

/** Words, with digits and a symbol among or after them. Letters may be written as look-alike digits. */
const CHOSEN = pattern()`
  ^ (?=.*\d) (?=.*[a-z]{2}) [A-Za-z] [a-z@$013457]{2,24} (?: [_.!@\#$&*-]? [A-Z] [a-z@$013457]{1,15} ){0,4}
  (?: [_.-]?\d{0,8} [!@\#$%&*?^+~]{1,4} \d{0,8} (?:[A-Za-z]{1,2}|[A-Z][a-z]{2,12}\d{0,4})? [!\#$]{0,2} | \d{0,6} ) $`;

/** Formats, escapes, entities, queries, variables, versions, optional fields and inner classes hold symbols too. */
const OTHER_USE = pattern()`
  %.*% (?<!\w[!@\#^&*].*) | %\d\$ | ^[\w.!-]*%(?:[\dA-F]{2}|[sd]\b|[A-Z]{2}$) [\w.!-]*$ | \\ | &\#\d+;?$ | &\w+; | [?&][a-z]{2}\w*= | \$[A-Z]{3}[A-Z_\d]*$ | \$[A-Za-z]{4,40}\$ | \.[a-z]{3}$ | \$[A-Z][a-z]{3}[A-Za-z]{4,60}\d?$
  | @[\d^~v]+\. | [a-z]{2}[@$\#]\d$ | ^[a-z]+![01]$ | =[\dA-F]{2}= | ^=?\? | \^A | \#[A-Za-z][a-z]+(?:[A-Z][a-z]+)*$ | ^\#[A-Z]: | a-z | A-Z | 0-9 | \?$ (?<!\d\d\?) | \$[a-z]{4}[A-Za-z]*(?:$|\$) | ^[\#$@%&*!~][\w.-]+$ | [[\]{}|<>;,/] | \..*\.`;

function shapeWithSymbols(value: string): ValueShape | undefined {
  if (OTHER_USE.test(value) || !/[A-Za-z].*[A-Za-z].*[A-Za-z]/.test(value)) return undefined;
  if (CHOSEN.test(withoutTechnicalWords(value))) return /^[A-Z]/.test(value) ? 'password' : 'weak';
  if (/^(?=.*[a-z]{4})(?=.*\d\d)(?:[\w-]+!|![A-Z]\w+)$/.test(withoutTechnicalWords(value))) return 'weak';
  if (!hasBothCases(value) || !looksRandom(value.replaceAll(/[\W_]/g, ''), 0.45)) return undefined;
  return /\d/.test(value) && value.length >= 10 ? 'password' : 'weak';
}
