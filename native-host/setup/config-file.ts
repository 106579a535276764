import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../shared/errors/index.ts';
import { type Keys, nest, valueAt } from './config-format.ts';
import { jsonConfig } from './json-config.ts';
import { tomlConfig } from './toml-config.ts';
import { openUserFile } from './user-file.ts';

/** A config file, edited in memory until it is saved. */
export type Config = {
  get(keys: Keys): unknown;
  set(keys: Keys, value: unknown): void;
  remove(keys: Keys): void;
  removeIfEmpty(keys: Keys): void;
  /** How many of the objects around `keys`, and then the file itself, do not exist yet. */
  missingLevels(keys: Keys): number;
  isBlank(): boolean;
  save(): void;
};

/** Each edit is proved by parsing its result: the entry is as wanted, and all else is as it was. */
export function openConfig(path: string): Config {
  const format = path.endsWith('.toml') ? tomlConfig : jsonConfig;
  const file = openUserFile(path);
  let text = file.text ?? '';
  let values = structuredClone(format.parse(path, text));
  const get = (keys: Keys): unknown => valueAt(values, keys);

  function accept(edited: string, keys: Keys, value: unknown): void {
    const expected = withValue(values, keys, value);
    const found = parseEdited(edited);
    // A TOML table that only held the entry goes with it.
    const alsoFine = value === undefined && isEmpty(valueAt(expected, keys.slice(0, -1))) && keys.length > 1;
    const fine = [expected, ...(alsoFine ? [withValue(values, keys.slice(0, -1), undefined)] : [])];
    if (!found || !fine.some((one) => isDeepStrictEqual(found, one))) throw unsafeEdit(path, keys, value);
    [text, values] = [edited, found];
  }

  function parseEdited(edited: string): Record<string, unknown> | undefined {
    try {
      return structuredClone(format.parse(path, edited));
    } catch {
      return undefined;
    }
  }

  const remove = (keys: Keys): void => accept(format.remove(text, keys), keys, undefined);
  return {
    get,
    set: (keys, value) => accept(format.set(text, keys, value), keys, value),
    remove,
    removeIfEmpty(keys) {
      // One that now holds a comment stays.
      const comments = (of: string): number => of.split(/\/[/*]/).length;
      if (isEmpty(get(keys)) && comments(format.remove(text, keys)) === comments(text)) remove(keys);
    },
    missingLevels: (keys) =>
      file.text === undefined ? keys.length : keys.filter((_, depth) => get(keys.slice(0, depth)) === undefined).length,
    isBlank: () => /^\s*(\{\s*\}\s*)?$/.test(text),
    save: () => file.save(text),
  };
}

const isEmpty = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;

/** What a config should parse to after an edit. `undefined` removes. */
function withValue(outer: unknown, [key, ...deeper]: Keys, value: unknown): unknown {
  if (key === undefined) return value;
  if (outer === undefined) return nest([key, ...deeper], value);
  const inner = withValue(valueAt(outer, [key]), deeper, value);
  const kept = inner === undefined ? [] : [inner];
  if (Array.isArray(outer) && typeof key === 'number')
    return key < 0 ? [inner, ...(outer as unknown[])] : outer.toSpliced(key, 1, ...kept);
  const { [key]: _replaced, ...others } = { ...outer } as Record<string, unknown>;
  return inner === undefined ? others : { ...others, [key]: inner };
}

function unsafeEdit(path: string, keys: Keys, value: unknown): Failure {
  const name = keys.filter((key) => typeof key === 'string').join('.');
  const fix = value === undefined ? 'Remove it yourself.' : `Add it yourself: ${JSON.stringify(value)}`;
  return new Failure('config_refused', `${path} is laid out so that ${name} cannot be edited safely.`, fix);
}
