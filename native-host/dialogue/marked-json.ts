// Finds a reply's JSON among prose and code, in time linear in the reply's length. `JSON.parse` cannot do it: the page
// renders unfenced JSON as Markdown, which takes the backslashes off quotation marks and puts others on brackets.
// Libraries that mend JSON also close what was cut off, and half a list of findings would then pass as the whole.
import { ANY_MARKER } from '../../shared/marker.ts';

export type JsonObject = Record<string, unknown>;
export type FoundObject = { object: JsonObject; start: number; end: number };

const MAX_DEPTH = 16;
const FAILED = Symbol('failed');

/** Fields that quote code, and so may hold quotation marks that have lost their backslash. */
const FREE_TEXT = new Set(['quote', 'title', 'detail', 'text']);
const AFTER_FIELD = /\s*(?:,\s*"[^"]*"\s*:|(?:,\s*)?\}\s*(?:\\?[,\]}]|$))/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const SPACE = /\s*(?:\\(?=[[\]{}]))?/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

type FoundObjects = {
  /** The last object whose `marker` is this one, or `broken` if the last attempt at one cannot be read. */
  marked?: FoundObject | 'broken';
  /** The outermost objects that give a verdict or ask for evidence, and name no marker. */
  unmarked: FoundObject[];
};

export function findObjects(text: string, marker: string): FoundObjects {
  const reader = new Reader(text, marker);
  for (let start = text.indexOf('{'); start >= 0;) {
    reader.at = start;
    const failed = reader.value(0) === FAILED;
    // What looked like the inside of a string may have been the start of the real object.
    start = text.indexOf('{', failed ? Math.max(start + 1, text.lastIndexOf('{', reader.at)) : reader.at);
  }
  const attempt = new RegExp(`marker\\W{1,8}${marker.replace('-', '\\\\?-')}\\\\?["'”]`);
  return {
    marked: attempt.test(text.slice(reader.found?.end ?? 0)) ? 'broken' : reader.found,
    unmarked: reader.unmarked,
  };
}

class Reader {
  at = 0;
  found?: FoundObject;
  readonly unmarked: FoundObject[] = [];
  readonly #text: string;
  readonly #marker: string;

  constructor(text: string, marker: string) {
    this.#text = text;
    this.#marker = marker;
  }

  value(depth: number, key = ''): unknown {
    if (depth > MAX_DEPTH) return FAILED;
    if (this.#take('{')) return this.#object(depth + 1);
    if (this.#take('[')) return this.#array(depth + 1);
    if (this.#take('"')) return this.#string(depth > 1 && FREE_TEXT.has(key));
    const literal = this.#peek(LITERAL, this.at);
    if (literal === undefined) return FAILED;
    this.at += literal.length;
    return JSON.parse(literal);
  }

  #object(depth: number): JsonObject | typeof FAILED {
    const start = this.at - 1;
    const fields = new Map<string, unknown>();
    const whole = this.#items('}', () => {
      const key = this.#take('"') ? this.#string(false) : FAILED;
      // A second `findings` would silently replace the first.
      if (key === FAILED || fields.has(key) || !this.#take(':')) return false;
      return fields.set(key, this.value(depth, key)).get(key) !== FAILED;
    });
    if (!whole) return FAILED;
    const object = Object.fromEntries(fields);
    const found = { object, start, end: this.at };
    if (object.marker === this.#marker) this.found = found;
    else if (
      depth === 1 &&
      !ANY_MARKER.test(JSON.stringify(object.marker ?? '')) &&
      ('verdict' in object || 'evidence' in object)
    )
      this.unmarked.push(found);
    return object;
  }

  #array(depth: number): unknown[] | typeof FAILED {
    const values: unknown[] = [];
    return this.#items(']', () => values.push(this.value(depth)) > 0 && values.at(-1) !== FAILED) ? values : FAILED;
  }

  /** Reads up to the closing bracket. A comma may come before it. */
  #items(close: string, readItem: () => boolean): boolean {
    while (!this.#take(close)) {
      if (!readItem()) return false;
      if (!this.#take(',')) return this.#take(close);
    }
    return true;
  }

  #string(isFreeText: boolean): string | typeof FAILED {
    const start = this.at;
    let [strayQuote, lineBreak] = [false, false];
    // Either fault can be mended. Both together are a string that was never closed.
    for (; this.at < this.#text.length; this.at++) {
      const character = this.#text[this.at];
      if (character === '\\') this.at++;
      else if (character === '\n') lineBreak = true;
      else if (character !== '"') continue;
      else if (isFreeText && this.#peek(AFTER_FIELD, this.at + 1) === undefined) strayQuote = true;
      else return this.#finish(this.#text.slice(start, this.at++), strayQuote);
      if (strayQuote && lineBreak) break;
    }
    return FAILED;
  }

  /** A string that ran on over a missing comma or bracket must not swallow a finding. */
  #finish(raw: string, strayQuote: boolean): string | typeof FAILED {
    if (strayQuote && /"(?:severity|id)"\s*:/.test(raw)) return FAILED;
    return raw.replaceAll(
      /\\(?:u([0-9a-fA-F]{4})|([ntrbf])|([^\w\s]|_))/g,
      (_, hex?: string, letter?: string, sign?: string) =>
        hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (sign ?? ESCAPES[letter ?? ''] ?? ''),
    );
  }

  #take(character: string): boolean {
    this.at += this.#peek(SPACE, this.at)?.length ?? 0;
    if (this.#text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  #peek(pattern: RegExp, at: number): string | undefined {
    pattern.lastIndex = at;
    return pattern.exec(this.#text)?.[0];
  }
}
