// A file's structure, read from its indentation and a few header patterns. A parser would find about one function in a
// hundred more, and would know fewer languages.
import type { LineSpan } from '../pack/listing.ts';

/** A statement with all that is indented under it. `from` includes the comments and decorators above `header`. */
type Block = { from: number; header: number; to: number; indent: number; inner: Block[] };

const PIECE_LINES = 30;
/** Neighbouring statements are joined into one piece up to this length. */
const SMALL_PIECE_LINES = 12;
const NEAR_LINES = 12;

/** Comments, preprocessor lines, decorators and C's labels stand at any indentation. */
const FLOATING = /^\s*(?:\/[/*]|\*(?:\s|\/|$)|#|@|--\s)|^ {0,2}[a-zA-Z_]\w*:\s*(?:;\s*)?$/;
const CONTINUING =
  /^\s*(?:[{}\])]|end\b|where\b|throws\b|(?:else|elif|elsif|except|finally|catch|rescue|fi|done|esac)\b)/;
const CONTAINER = /\b(?:class|interface|namespace|module|impl|trait|enum|struct|object|mod|describe|registerClass)\b/;
const CONTROL = /^\s*(?:if|for|foreach|while|switch|with|try|do|match|return|case|using|unless|until|select)\b/;
const FUNCTION_WORD = /\b(?:def|fn|func|function|fun|sub|proc)\b|=>/;

export class Outline {
  readonly #lines: string[];
  readonly #top: Block[] = [];

  constructor(lines: string[]) {
    this.#lines = lines;
    const open: Block[] = [];
    let [lead, inString] = [0, false];
    for (const [index, text] of lines.entries()) {
      const line = index + 1;
      const indent = text.search(/\S/);
      const isQuoted = inString;
      if (text.includes('"""') || text.includes("'''"))
        inString = inString !== (text.split(/"""|'''/).length % 2 === 0);
      if (indent < 0 || (!isQuoted && FLOATING.test(text))) {
        lead = indent < 0 ? 0 : lead || line;
        continue;
      }
      if (!isQuoted) {
        const continues = CONTINUING.test(text);
        while (open.length > 0 && (open.at(-1) as Block).indent >= indent + (continues ? 1 : 0)) open.pop();
        if (!continues || open.length === 0) {
          const block: Block = { from: lead || line, header: line, to: line, indent, inner: [] };
          (open.at(-1)?.inner ?? this.#top).push(block);
          open.push(block);
        }
      }
      for (const block of open) block.to = line;
      lead = 0;
    }
  }

  /** The blocks that hold a line, the outermost first. */
  #around(line: number): Block[] {
    const found: Block[] = [];
    for (let blocks = this.#top; ;) {
      const block = blocks.find(({ from, to }) => from <= line && line <= to);
      if (!block) return found;
      found.push(block);
      blocks = block.inner;
    }
  }

  #isFunction({ header, to }: Block): boolean {
    const text = (this.#lines[header - 1] ?? '').slice(0, 300);
    if (header === to || CONTROL.test(text)) return false;
    const beforeBracket = text.split('(', 1)[0] ?? '';
    // C writes `struct point *make(…)`, and Python `class Point(Base):`.
    if (CONTAINER.test(beforeBracket) && !/\b(?:struct|enum)\b.*\w\s*\(/.test(text)) return false;
    return FUNCTION_WORD.test(text) || text.includes('(');
  }

  /**
   * What to show around a line, the best first: the functions that hold it from the outermost in, or else its whole
   * statement, and last of all the lines near it.
   */
  enclosing(line: number): LineSpan[] {
    const around = this.#around(line);
    const functions = around.filter((block) => this.#isFunction(block));
    const near: LineSpan = [Math.max(line - NEAR_LINES, 1), Math.min(line + NEAR_LINES, this.#lines.length)];
    if (functions.length > 0)
      return [
        ...around
          .slice(around.indexOf(functions[0] as Block))
          .map(spanOf)
          .filter((span, at) => at === 0 || span[1] - span[0] > 2 * NEAR_LINES),
        near,
      ];
    const statement = around.find(({ from, to }) => to - from <= 2 * PIECE_LINES);
    return statement ? [[Math.min(statement.from, near[0]), Math.max(statement.to, near[1])], near] : [near];
  }

  /** The first lines of the classes and functions that hold a line, the outermost first. */
  headers(line: number): number[] {
    const named = (block: Block): boolean =>
      this.#isFunction(block) || CONTAINER.test(this.#lines[block.header - 1] ?? '');
    return this.#around(line)
      .filter(named)
      .map(({ header }) => header);
  }

  /** The whole statement that starts at a line. */
  statementAt(line: number): LineSpan {
    const block = this.#around(line).find(({ header }) => header === line);
    return block ? spanOf(block) : [line, line];
  }

  /** The file cut into pieces of a function or less, which can be ranked one by one. */
  pieces(): LineSpan[] {
    const pieces: LineSpan[] = [];
    const add = (from: number, to: number, most: number): void => {
      const last = pieces.at(-1);
      if (last && to - last[0] < most) last[1] = to;
      else pieces.push([from, to]);
    };
    const cut = (blocks: Block[], most: number): void => {
      for (const block of blocks) {
        const { from, to, inner } = block;
        const [first] = inner;
        if (to - from < PIECE_LINES || !first) {
          for (let start = from; start <= to; start += PIECE_LINES)
            add(start, Math.min(start + PIECE_LINES - 1, to), most);
          continue;
        }
        add(from, first.from - 1, most);
        cut(inner, this.#isFunction(block) ? PIECE_LINES : most);
        (pieces.at(-1) as LineSpan)[1] = to;
      }
    };
    cut(this.#top, SMALL_PIECE_LINES);
    return pieces;
  }
}

const spanOf = ({ from, to }: Block): LineSpan => [from, to];

const DECLARING =
  'def|fn|func|function|fun|class|struct|enum|union|interface|trait|type|const|let|var|val|define|module';

/** The name that a line defines, if it looks like a definition. */
export function nameDefinedBy(text: string): string | undefined {
  if (text.length > 300 || CONTROL.test(text)) return undefined;
  return DEFINITIONS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
}

/** Words that can stand before a name without declaring it. */
const USING =
  /^(?:if|elif|else|for|while|until|unless|switch|match|select|case|when|with|try|catch|except|do|return|yield|await|throw|raise|new|in|of|not|import|from|use|using|extends|implements)$/;

/** It also knows a block that any keyword declares, such as Prisma's `model User {` or Terraform's `variable "region" {`. */
export function definesName(text: string, name: string): boolean {
  if (text.length > 300 || !text.includes(name)) return false;
  if (nameDefinedBy(text) === name) return true;
  const words =
    /^\s*((?:"?[\w$.]+"? +){1,6}"?[\w$.]+"?) *(?:[{(<:=]|$)/.exec(text)?.[1]?.replaceAll('"', '').split(/ +/) ?? [];
  const at = words.findIndex((word) => word.split('.').at(-1) === name);
  const opensBlock = /(?:[{(:]|\{.*\}|\b(?:do|AS|is))\s*$/.test(text);
  return at > 0 && opensBlock && !words.slice(0, at).some((word) => USING.test(word));
}

const DEFINITIONS = [
  // A Go method names its receiver first.
  /^func \([^)]*\) (\w+)/,
  // C, Java and their kin: types, then the name and its parameters.
  /^(?!\s*(?:await|new|throw|else|yield|assert|raise|print|defer|go|not)\b)\s*(?:[\w:<>,.?[\]]+[ *&]+)+(?:\w+::)*(\w+)\s*\([^;]*$/,
  new RegExp(`^[\\s#]*(?:[a-z()]+ )*?(?:${DECLARING})[ *]+(?:mut )?([\\w$]+)(?![\\w$]|\\s*\\*|\\s+[\\w*]+[;,)])`),
  // A method with no types, and a C function whose type stands on the line above.
  /^\s*([\w$#]+)\s*\([^()]*\)\s*(?::[^;=]+)?\{\s*$/,
  /^(\w+) ?\([^;]*,$/,
  /^(\w+)\s*(?::[^=]+)?=[^=]/,
];
