// Finds a reply's JSON among prose and code, in time linear in the reply's length. `JSON.parse` cannot do it: the page
// renders unfenced JSON as Markdown, which takes the backslashes off quotation marks and puts others on brackets.
// Libraries that mend JSON also close what was cut off, and half a list of findings would then pass as the whole.
import { ANY_MARKER } from '../../shared/marker.ts';

export type JsonObject = Record<string, unknown>;
/** One that is not whole has what could be read before it broke off. */
export type FoundObject = { object: JsonObject; start: number; end: number; isWhole: boolean };

const MAX_DEPTH = 16;

/** Fields that quote code, and so may hold quotation marks that have lost their backslash. */
const FREE_TEXT = new Set(['quote', 'title', 'detail', 'text']);
const AFTER_FIELD = /\s*(?:,\s*"[^"]*"\s*:|(?:,\s*)?\}\s*(?:\\?[,\]}]|$))/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const SPACE = /\s*(?:\\(?=[[\]{}]))?/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

type FoundObjects = {
  /** The last object whose `marker` is this one, or `broken` if the last attempt at one cannot be read. */
  marked?: FoundObject | 'broken';
  /** Every object that is in no other. What follows a fault, or a verdict that a broken object ran into, is one too. */
  outermost: FoundObject[];
  /** Those of them that give a verdict or ask for evidence, and name no marker. */
  unmarked: FoundObject[];
};

export function findObjects(text: string, marker: string): FoundObjects {
  const reader = new Reader(text, marker);
  for (let start = text.indexOf('{'); start >= 0;) {
    const isWhole = reader.readFrom(start);
    // What looked like the inside of a string may have been the start of the real object.
    start = text.indexOf('{', isWhole ? reader.at : Math.max(start + 1, text.lastIndexOf('{', reader.at)));
  }
  const attempt = new RegExp(`marker\\W{1,8}${marker.replace('-', '\\\\?-')}\\\\?["'”]`);
  const { found, outermost } = reader;
  const isUnmarked = ({ object }: FoundObject): boolean =>
    !ANY_MARKER.test(JSON.stringify(object.marker ?? '')) && ('verdict' in object || 'evidence' in object);
  return {
    marked: attempt.test(text.slice(found?.end ?? 0)) ? 'broken' : found,
    outermost,
    unmarked: outermost.filter(isUnmarked),
  };
}

/** At a fault it stops, and each list or object gives what it has read so far. */
class Reader {
  at = 0;
  found?: FoundObject;
  readonly outermost: FoundObject[] = [];
  readonly #text: string;
  readonly #marker: string;
  #isBroken = false;
  #innerVerdicts: FoundObject[] = [];

  constructor(text: string, marker: string) {
    this.#text = text;
    this.#marker = marker;
  }

  /** Whether the object that starts there is whole. */
  readFrom(start: number): boolean {
    this.at = start;
    this.#isBroken = false;
    this.#innerVerdicts = [];
    this.#value(0);
    if (this.#isBroken) this.outermost.push(...this.#innerVerdicts);
    return !this.#isBroken;
  }

  #value(depth: number, key = ''): unknown {
    if (depth > MAX_DEPTH) return this.#fail();
    if (this.#take('{')) return this.#object(depth + 1);
    if (this.#take('[')) return this.#array(depth + 1);
    if (this.#take('"')) return this.#string(depth > 1 && FREE_TEXT.has(key));
    const literal = this.#peek(LITERAL, this.at);
    if (literal === undefined) return this.#fail();
    this.at += literal.length;
    return JSON.parse(literal);
  }

  #object(depth: number): JsonObject {
    const start = this.at - 1;
    const fields = new Map<string, unknown>();
    this.#items('}', () => {
      const key = this.#take('"') ? this.#string(false) : undefined;
      // A second `findings` would silently replace the first.
      if (key === undefined || fields.has(key) || !this.#take(':')) this.#fail();
      else fields.set(key, this.#value(depth, key));
    });
    const object = Object.fromEntries(fields);
    const found = { object, start, end: this.at, isWhole: !this.#isBroken };
    if (found.isWhole && object.marker === this.#marker) this.found = found;
    if (depth === 1 && fields.size > 0) this.outermost.push(found);
    else if (fields.has('verdict')) this.#innerVerdicts.push(found);
    return object;
  }

  #array(depth: number): unknown[] {
    const values: unknown[] = [];
    this.#items(']', () => void values.push(this.#value(depth)));
    return values;
  }

  #fail(): undefined {
    this.#isBroken = true;
  }

  /** Reads up to the closing bracket. A comma may come before it. */
  #items(close: string, readItem: () => void): void {
    while (!this.#take(close)) {
      readItem();
      if (this.#isBroken) return;
      if (this.#take(',')) continue;
      if (!this.#take(close)) this.#fail();
      return;
    }
  }

  #string(isFreeText: boolean): string | undefined {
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
    return this.#fail();
  }

  /** A string that ran on over a missing comma or bracket must not swallow a finding. */
  #finish(raw: string, strayQuote: boolean): string | undefined {
    if (strayQuote && /"(?:severity|id)"\s*:/.test(raw)) return this.#fail();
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
