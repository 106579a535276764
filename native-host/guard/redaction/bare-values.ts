// A value without quotes is data in a config file, a log or a command, and code in a program.
import type { Literal } from './literals.ts';
import { isNoise } from './look-alikes.ts';
import { isDirective, type SecretName } from './names.ts';
import { matchAt, pattern } from './patterns.ts';
import { looksRandom, withoutTechnicalWords } from './randomness.ts';
import { isDiceware } from './values.ts';

const IDENTIFIER = /^[&*!@$:~+-]{0,2}[A-Za-z_$][\w$]*[!?]?$/;
const EXPRESSION = /^[&*!@$([{<+-]{0,3}[A-Za-z_$][\w$]*(?:[!?]?\.[A-Za-z_$#]|[([<]|::|->|[,;:=?|+*/%][\w$(!])/;
const PLAINLY_CODE = pattern()`
  ^0x[\da-fA-F]{1,16}[uUlL]{0,3}$ | ^![01]\b | ^\/[*^] | ^qr\/ | ^[a-z_]+!\( | ^[\#<([{\\]\D*$ | ^\([\w\#-]+\)?$
  | ^[\w$]+(?:\??\.[\w$]+)*\??\.[A-Za-z_][a-z][A-Za-z_]+$ | ^[A-Z]+_\w+, | ^[\w$.:]*[a-z]{3}[A-Za-z_]*\d{0,3}[([] | ^[a-z_]{3,40}\.[a-z_]{3,40}\.\w+$`;

/** Whether a value without quotes is an expression, such as `user.token` or `load(key`. */
export function isExpression(value: string): boolean {
  if (isNoise(value)) return false;
  if (value.length >= 12 && /^[\w+/=.-]+$/.test(value) && looksRandom(value, 0.45) && !value.startsWith('0x'))
    return false;
  return PLAINLY_CODE.test(value) || (EXPRESSION.test(value) && !looksRandom(value, 0.45) && !hasOwnDigits(value));
}

/** Whether a value without quotes reads as a variable, such as `newPassword2`, rather than as `Summer2024`. */
function isVariable(value: string): boolean {
  if (/^(?:[a-z\d]{1,12}(?:Secret|Token|Key|Password)|\w{1,20}(?:Private|Public)Key)$/.test(value)) return true;
  if (!IDENTIFIER.test(value) || (value.length >= 8 && looksRandom(withoutTechnicalWords(value), 0.42))) return false;
  return !(hasOwnDigits(value) || value.endsWith('!')) || /^[A-Z\d]+_[A-Z\d_]+$|^_/.test(value);
}

function hasOwnDigits(value: string): boolean {
  return /\d\d|\d[a-z]/.test(withoutTechnicalWords(value));
}

export function readsAsCode(value: string): boolean {
  return isExpression(value) || isVariable(value);
}

const DECLARED = /(?<=\b(?:const|let|var|val|final|return) )/y;
const ENDS_LINE = /[ \t]{0,40}(?:[\r\n\u3000-\uffff]|$|# )/y;
const ENDS_PAIR = /["']|[ &][\w-]{1,30}=|;[A-Z]/y;

/** Whether what follows a name, without quotes, is data. `inCode` says that the file is a program. */
export function isData(text: string, name: SecretName, { value, start, end }: Literal, inCode: boolean): boolean {
  const joint = text.slice(name.end, start);
  if (/(?<![=-])>\s*$|CDATA\[$/.test(joint)) return true;
  // A part of a longer name, as in an ARN.
  if (joint === ':' && text[name.start - 1] === ':') return false;
  // A shell's `${NAME:+word}` gives no default.
  if (joint === ':' && text[name.start - 1] === '{' && /^[+?]/.test(value)) return false;
  if (name.text.startsWith('-')) return joint === '=' || !value.startsWith('-');
  if (isExpression(value) || (joint !== '=' && matchAt(DECLARED, text, name.start))) return false;
  if (/[=!]=/.test(joint) && IDENTIFIER.test(value) && !looksRandom(value, 0.45)) return false;
  if (isDiceware(value) || (!isVariable(value) && !/^[a-z]+(?:-[a-z]+){1,20}$/.test(value))) return true;

  // What is left is a word or a few, which a variable could be as well.
  const shouted = name.text === name.text.toUpperCase();
  const whole = end === start + value.length;
  if (joint === '=' && whole && matchAt(ENDS_PAIR, text, end)) return true;
  if (joint === '=' && /^;[A-Z]/.test(text.slice(name.start - 1, name.start + 1))) return true;
  if (joint === ' ' && !shouted && isDirective(text, name)) return true;
  if (inCode || /^[*&$@:]/.test(value)) return false;
  if (joint === '=' && (shouted || /[?&;]/.test(text[name.start - 1] ?? ''))) return true;
  if (!shouted && /^[a-z_]\w*?(?:_|[a-z][A-Z])/.test(value)) return false;
  return whole && value.length >= 6 && matchAt(ENDS_LINE, text, end) !== null;
}
