// What only resembles something harmless, and when that is enough to leave it unmasked.
import { anyOf, matchAt, pattern } from './patterns.ts';
import { looksRandom, withoutTechnicalWords } from './randomness.ts';
import { standsIn } from './stand-ins.ts';

const ALPHANUMERIC = /^[A-Za-z0-9]+$/;
const FILLER = /x{6}|0{12}|example|placeholder|redacted|your[_-]|[_-]here$/i;

/** Whether text in a vendor's format is from its documentation. */
export function isPlaceholderToken(body: string): boolean {
  return FILLER.test(body);
}

const PLACEHOLDER = pattern('i')`
  ${FILLER} | \*\*\* | ^\*[A-Za-z_]+\*$ | [a-z]\*\*$ | \.\.\. | … | •• | (?:^|[_-])x{3}x*(?:$|[_-]) | ^__\w+__$ | ^@[\w.]+@$
  | <[a-z_ -]{3,40}> | ^\[[a-z_ -]*\]$
  | (?:^|[ _-]) ${anyOf('dummy fake sample mock replace insert todo fixme tbd change[_-]?(?:me|this|it)')} (?:$|[ _-])`;

/** Variables, templates and format strings, and references to a value that is kept elsewhere. */
const REFERENCE = pattern()`
  [$\#%]\{[^]*\} | \$\{\w | \{\$[a-z] | \\\(\w+\) | \{\{ | \{% | <%= | <\?(?:php|=) | \$\([\w.-]{2,40}[ )]
  | (?:^|[^A-Za-z0-9]) \{[\w.:!\[\]]{0,40}\} (?:$|[^A-Za-z0-9]) | \{[a-z_.]{3,40}\}
  | (?:^|[ :/_-]) \$ (?: [A-Z_][A-Z_\d]* | [a-z_][A-Za-z_]*\d? | \d | env:\w+ ) (?:$|[ :/.\[-])
  | ^%[A-Z]{4} | ^(?:%[sdn])+$ | %[.0][\d*]+[sdxX] | %\(\w+\)s | (?:^|[ :_-])%[sdvqr](?:$|[ :_@&-])`;

/** Alphabets, versions, and what is public by design. */
const PUBLIC = pattern()`
  ^(?:sha\d+-|pk[_.-]|phc_|sb_publishable_|age1|ssh-|ecdsa-|-----|AAAA[BCE]\w{4}(?:za|Zj)|MFkwEw|MCowBQ|LS0tLS1CRUdJTi)
  | ^(?:0123456789)?(?:ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef|abcdefghijklmnopqrstuvwxyzABCDEF)
  | ^MI[IG]\w{1,3}(?:ANBgkq|A0GCSq|CC[A-Z]) | ^0x[a-fA-F0-9]{40}$ | :\d+\.\d+\.\d+$ | ^\d{4}-\d\d-\d\d | ^(?:npm:|workspace:)?[~^<>=v]{0,2}\d+\.\d+\.[\dx]`;

const LOCATION = pattern('i')`
  [a-z]{2}:\/\/ | ^(?:~|\.\.?|[a-z]:)[\/\\] | ^\/[a-z]{2,12}\/[a-z._-]{3}
  | ^[\w./-]+\.${anyOf('pem key crt json ya?ml txt p12 pfx jks [jt]sx? py html com org net io')}$
  | ^[\w.+-]+@[a-z][a-z.-]*\.[a-z]{2,6}$`;

const RESOURCE_PATH = /^(?:[a-z-]{2,30}\/){2}[a-z]{2}[a-z-]*(?:$|[/.])/;

/** How people put digits into a password. In `required|min:12` and `{8,64}`, a number stands by itself. */
const WORD_WITH_DIGITS = /[A-Z][a-z]{2,20}\W{0,3}\d|[A-Za-z]\d\d|[a-z]\d[a-z]/;

/** For a value that its place only hints at. A likeness is enough to leave it. */
export function isLookAlike(value: string): boolean {
  if (standsIn(value) || PLACEHOLDER.test(value) || PUBLIC.test(value)) return true;
  if (ALPHANUMERIC.test(value)) return false;
  if (LOCATION.test(value) || RESOURCE_PATH.test(value)) return true;
  return !isNoise(value) && (REFERENCE.test(value) || isCode(value));
}

/**
 * For a value under a secret's name. Placeholders, references and logic are made of words, so a likeness to one counts
 * only in such text: `Example2024!x` is a password, and so is a generated key with brackets in it.
 */
export function isSurelyNoSecret(value: string): boolean {
  const isWritten = !WORD_WITH_DIGITS.test(withoutTechnicalWords(value)) && !looksRandom(value);
  return isWritten ? isLookAlike(value) : standsIn(value);
}

/** Whether a setting's value only stands in for one, or says where it is. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || /^<.*>$|^(.)\1*$|^\$[{(]?\w+[})]?$|\$\{|^op:|^[~./]+\w+\//.test(value);
}

/** A long generated password holds spaces and every kind of bracket by chance. */
export function isNoise(value: string): boolean {
  if (value.length < 32 || !/[!^~*@#|]/.test(value) || /\{[\w.]{3,60}\}/.test(value)) return false;
  return looksRandom(value.replaceAll(/[^\w ]/g, ''), 0.42);
}

/**
 * A word that is called, assigned or follows an operator, or text that leaves a string or a comment and opens another.
 * No amount of random padding excuses it.
 */
const WORD_IN_USE = pattern('g')`
  (?<![A-Za-z\d]) ([a-z_]{2}[A-Za-z_]+) \d{0,2} (?:\(.*\)|\[.*\]|\`.*\`)
  | (?:&&|\|\||=>|[=!]=|\$[({]) !? ([a-z_]{2}[A-Za-z_]+)
  | [;?|+,=] ([a-z_]{3}[A-Za-z_]*[.=][a-z_]{2}[A-Za-z_]*)
  | (?<![A-Za-z\d]) ([a-z_]{2}[A-Za-z_]+) (?:[-+|&]?=[^=]|\+\+|--[;,])
  | \(["'].*["']\) | \*\/.*\/[*/] | ^["'\`][;,)+].*["'\`]$`;
const OPERATOR = /[\w$][([](?!\d+[)\]]).*[)\]]|&&(?!\d)|\|\|(?!\d)|=>|->|::|[=!<>]=[\w'"!$]|\+\+|\$\(|`.*`/;
const PATTERN_SYNTAX = /\\[dwsb][+*{]|\[\^|\w-\w\]|\(\?[:=!i<]|\.[*+][?)$]|^\^.*\$$|[a-z]{3}\|[a-z]{3}/;

/**
 * Whether a value could be logic. It is then left for the reviewer to read, whatever its name says. A generated
 * password may hold brackets and operators too, but not between words.
 */
export function isCode(value: string): boolean {
  if (ALPHANUMERIC.test(value)) return false;
  for (let use = matchAt(WORD_IN_USE, value, 0); use; use = matchAt(WORD_IN_USE, value, use.index + 1)) {
    if (!looksRandom(use[1] ?? use[2] ?? use[3] ?? use[4] ?? '')) return true;
  }
  return (OPERATOR.test(value) || PATTERN_SYNTAX.test(value)) && !looksRandom(value.replace(/\W/g, ''), 0.45);
}
