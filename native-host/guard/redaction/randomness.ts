import { words } from './patterns.ts';

/** Each letter, then the letters that often follow it. These 300 pairs make up 95% of the words in source code. */
const COMMON_PAIRS = `
  abcdfgiklmnprstuvwxy babceijlorsuy cacdehiklmorstuy dadeilnorstu eabcdefgiklmnopqrstvwxy faefilorstu gaeghilnorsu
  haeiort iabcdefglmnoprstvxz je kaeils lacdeilopstuy mabdeimopsu nacdefgiklnopstuv oabcdfgiklmnoprstuvw padehiloprstuy
  qu racdefgiklmnoprstuvwy sacefghiklmnoprstuwy tabcdefhilmnoprstuwy uabcdefgilmnprst vaeiov waehinors xceipt yeinpst zei`;

const letterOf = (code: number): number => code & 31;
const followers = new Uint32Array(32);
for (const row of words(COMMON_PAIRS)) {
  for (const next of row.slice(1)) followers[letterOf(row.charCodeAt(0))]! |= 1 << letterOf(next.charCodeAt(0));
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLower = (code: number): boolean => code >= 97 && code <= 122;
const isAlphanumeric = (code: number): boolean => isDigit(code) || isLower(code) || isLower(code + 32);

/** How unlike the inside of a word two neighbours are. */
function surprise(earlier: number, first: number, second: number): number {
  if (isDigit(first) && isDigit(second)) return 0.4;
  if (isDigit(first) || isDigit(second)) return 1;
  // Camel case has humps too, but seldom after a single small letter.
  if (isLower(first) && !isLower(second)) return isLower(earlier) ? 0.6 : 1.5;
  return (followers[letterOf(first)]! >>> letterOf(second)) & 1 ? 0 : 1;
}

/**
 * Whether text reads as generated rather than written. Entropy cannot tell `getOwnPropertyDescriptor` from a key of
 * that length; their letter pairs can. Identifiers score about 0.15, and random text 0.55 to 0.75 in any alphabet.
 */
export function looksRandom(text: string, threshold = 0.35): boolean {
  let pairs = 0;
  let total = 0;
  for (let index = 1; index < text.length; index++) {
    const first = text.charCodeAt(index - 1);
    const second = text.charCodeAt(index);
    if (!isAlphanumeric(first) || !isAlphanumeric(second)) continue;
    pairs++;
    total += surprise(text.charCodeAt(index - 2), first, second);
  }
  // The longer the text, the less chance has to do with its score.
  return pairs >= 5 && total >= pairs * threshold * (pairs >= 24 ? 0.85 : 1);
}

export function hasBothCases(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

/** Digits that belong to a word: `base64`, `Uint8Array`, `v2`. */
const TECHNICAL =
  /(?:base|utf-?|int|float|aes-?|sha-?|zip|\b[uif]|\b[ehr]s)(?:8|16|32|64|128|256|384|512)(?!\d)|(?:md5|sha[123]|saml2|oauth2|argon2|pbkdf2|latin1|asn1|(?<![a-z])x509|25519|(?:\b|_)v\d)(?!\d)|pkcs#?\d+|rfc\d+|\bb64|\b\d{1,4}-(?:bit|byte|char|digit)/gi;

export function withoutTechnicalWords(text: string): string {
  return text.replace(TECHNICAL, '');
}
