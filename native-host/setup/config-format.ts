export type Keys = (string | number)[];

/** Edits of a config file's text that keep its other entries, its comments and its line ends. */
export type ConfigFormat = {
  parse(path: string, text: string): Record<string, unknown>;
  /** Creates the objects on the way. The index -1 adds an item to a list. */
  set(text: string, keys: Keys, value: unknown): string;
  remove(text: string, keys: Keys): string;
};

export const lineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export const nest = (keys: Keys, value: unknown): unknown =>
  keys.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

export const valueAt = (root: unknown, keys: Keys): unknown =>
  keys.reduce((outer, key) => (outer as Record<string, unknown> | null | undefined)?.[key], root);
