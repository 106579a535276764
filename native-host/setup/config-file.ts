import assert from 'node:assert';
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../shared/errors/index.ts';
import { digest } from '../system/digest.ts';
import { editJsonc, type Keys, nest, parseJsonc } from '../system/jsonc.ts';
import type { InsertedText } from './addition.ts';
import { editToml, inlineToml, parseToml } from './toml.ts';
import { openUserFile } from './user-file.ts';

/** Another program's JSON or TOML config, edited in memory until it is saved. */
export type AgentConfig = {
  get(keys: Keys): unknown;
  /** `undefined` removes. The result is parsed to prove that the entry is as wanted, and all else as it was. */
  set(keys: Keys, value: unknown): void;
  /** Removes an object or a list that holds nothing, not even a comment. */
  removeIfEmpty(keys: Keys): void;
  /** How many of the objects around `keys`, and then the file itself, do not exist yet. */
  missingLevels(keys: Keys): number;
  insertion(): InsertedText;
  /** Cuts it out, if that gives the earlier text. Only so can an empty file be told from `{}`, or that from `{\n}`. */
  takeBack(insertion: InsertedText): boolean;
  isBlank(): boolean;
  prepareSave(): () => void;
};

export function openConfig(path: string): AgentConfig {
  const [parse, edit] = isToml(path) ? [parseToml, editToml] : [parseJsonc, editJsonc];
  const file = openUserFile(path);
  const original = file.text ?? '';
  let text = original;
  // A clone has plain objects, whatever the parser makes.
  let values = structuredClone(parse(path, text));
  const get = (keys: Keys): unknown => valueAt(values, keys);

  function set(keys: Keys, value: unknown): void {
    const edited = edit(text, keys, value);
    const expected = withValue(values, keys, value);
    // A TOML table that only held the entry goes with it.
    const parent = keys.slice(0, -1);
    const orElse = isEmpty(valueAt(expected, parent)) ? withValue(values, parent, undefined) : expected;
    try {
      const found = structuredClone(parse(path, edited));
      assert(isDeepStrictEqual(found, expected) || isDeepStrictEqual(found, orElse));
      [text, values] = [edited, found];
    } catch {
      throw unsafeEdit(path, keys, value);
    }
  }

  const slashes = (of: string): number => of.split('/').length;
  return {
    get,
    set,
    removeIfEmpty(keys) {
      if (isEmpty(get(keys)) && slashes(edit(text, keys, undefined)) === slashes(text)) set(keys, undefined);
    },
    missingLevels: (keys) =>
      keys.filter((_, depth) => file.text === undefined || get(keys.slice(0, depth)) === undefined).length,
    insertion() {
      let at = 0;
      while (at < original.length && text[at] === original[at]) at++;
      return { at, length: text.length - original.length, before: digest(original) };
    },
    takeBack({ at, length, before }) {
      const cut = text.slice(0, at) + text.slice(at + length);
      if (digest(cut) !== before) return false;
      [text, values] = [cut, structuredClone(parse(path, cut))];
      return true;
    },
    isBlank: () => /^\s*(\{\s*\}\s*)?$/.test(text),
    prepareSave: () => file.prepareSave(text),
  };
}

export const valueAt = (root: unknown, keys: Keys): unknown =>
  keys.reduce((outer, key) => (outer as Record<string, unknown> | null | undefined)?.[key], root);

const isToml = (path: string): boolean => path.endsWith('.toml');
const isEmpty = (value: unknown): boolean => isDeepStrictEqual(value, {}) || isDeepStrictEqual(value, []);

/** What a config should parse to after an edit. */
function withValue(outer: unknown, [key, ...deeper]: Keys, value: unknown): unknown {
  if (key === undefined) return value;
  if (outer === undefined) return nest([key, ...deeper], value);
  const inner = withValue(valueAt(outer, [key]), deeper, value);
  if (Array.isArray(outer) && typeof key === 'number') {
    return outer.toSpliced(key < 0 ? outer.length : key, 1, ...(inner === undefined ? [] : [inner]));
  }
  const { [key]: _replaced, ...others } = { ...outer } as Record<string, unknown>;
  return inner === undefined ? others : { ...others, [key]: inner };
}

function unsafeEdit(path: string, keys: Keys, value: unknown): Failure {
  const name = keys.filter((key) => typeof key === 'string').join('.');
  const print = isToml(path) ? inlineToml : JSON.stringify;
  const fix = value === undefined ? 'Remove it yourself.' : `Add it yourself, with: ${print(value)}`;
  return new Failure('config_refused', `${path} is laid out so that ${name} cannot be edited safely.`, fix);
}
