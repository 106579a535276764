import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const DIGITS = '0123456789';
const BASE62 = UPPER + LOWER + DIGITS;
const ALPHABETS = {
  a: BASE62,
  u: `${BASE62}-_`,
  b: `${BASE62}+/`,
  h: `${DIGITS}abcdef`,
  d: DIGITS,
  l: LOWER + DIGITS,
  L: LOWER,
  C: UPPER + DIGITS,
  z: UPPER + LOWER,
  p: `${BASE62}!@#$%^&*()-_=+`,
};

const WORDS = `summer winter dragon monkey falcon tiger purple orange coffee rocket maple silver hunter shadow cookie
  marble violet thunder pepper castle wizard garden banana london phoenix sunset panda walrus`.split(/\s+/);

/** Seeded fake secrets, built at run time so that no literal in the repository looks like one. */
export function generator(seed: string) {
  let counter = 0;
  const below = (limit: number) => createHash('sha256').update(`${seed}${counter++}`).digest().readUInt32BE() % limit;
  const pick = <T>(items: ArrayLike<T>) => items[below(items.length)];
  const word = () => pick(WORDS);
  const capital = () => word().replace(/./, (letter) => letter.toUpperCase());

  /** `‹a20›` becomes 20 characters of alphabet `a`; `‹w›` and `‹W›` become a word. */
  const fill = (shape: string) =>
    shape.replace('‹uuid›', '‹h8›-‹h4›-4‹h3›-a‹h3›-‹h12›').replace(/‹(\w)(\d*)›/g, (_, kind, length) => {
      if (kind === 'w') return word();
      if (kind === 'W') return capital();
      return Array.from({ length: Number(length) }, () => pick(ALPHABETS[kind])).join('');
    });

  /** Fills a text, and gives the parts between `«` and `»` as its secrets. */
  const plant = (template: string) => {
    const filled = fill(template);
    return { text: filled.replace(/[«»]/g, ''), secrets: [...filled.matchAll(/«([^»]*)»/g)].map((match) => match[1]) };
  };
  return { below, pick, fill, plant };
}

/** Whether any 8 consecutive characters of a secret, or all of a shorter one, are left. */
export function leaks(secret: string, output: string) {
  for (let start = 0; start <= Math.max(0, secret.length - 8); start++) {
    if (output.includes(secret.slice(start, start + 8))) return true;
  }
  return false;
}

/** One case a line, written raw. `⏎` is a line break, `␛` the escape character, `´` a backtick and `＄` a dollar sign. */
export function cases(literals: TemplateStringsArray) {
  return literals.raw[0]
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('␛', '\x1b').replaceAll('´', '`').replaceAll('＄', '$'));
}
