// Where a program holds text: in its strings and comments. A mask anywhere else would hide code from the reviewer.
import { listsVariables, mayListVariables } from '../languages.ts';
import { endOf, matchAt, pattern } from './patterns.ts';
import type { Span } from './span.ts';

/**
 * `opener` finds the next comment, string or brace. Its first group is a piece that is text as a whole, its second is
 * the quote that opens a string, and anything else that it matches is code in which a quote opens nothing.
 */
export type Syntax = {
  opener: RegExp;
  /** The quotes whose strings may go over several lines, besides triple ones. */
  multiline: string;
  /** What begins code inside a string, by its quote. If that ends in a brace, the code goes on to the closing one. */
  interpolation: Record<string, RegExp>;
};

const upTo = (closer: string): RegExp => new RegExp(`[^]*?(?:${closer}|$)`);
const SLASHES = pattern()`\/\/[^\n]* | \/\*${upTo('\\*/')}`;
const HASH = /(?<![$?])#[^\n]*/;
const HEREDOC = pattern()`<<[<~-]? (?:[ ](?=["']?[A-Z_]{2}))? ["']? (?!self\b) (?<end>[A-Za-z_]\w{1,40}) \b ${upTo('\\n[ \\t]{0,60}\\k<end>\\b')}`;
const RAW = pattern()`\bb?r(?<hashes>\#{0,9})"${upTo('"\\k<hashes>')} | R"(?<tag>\w{0,16})\(${upTo('\\)\\k<tag>"')} | @\$?(?:"[^"]*"){1,1000}`;
/** What stands between two tags, as in JSX. */
const MARKUP = /(?<=<\/?[A-Za-z][^<>\n]{0,200})(?<![=-])>[^<>{};=]{1,500}(?=<\/?[A-Za-z>]|\{)/;
const PREFORMATTED = /<(?:pre|code)\b[^<>\n]{0,200}(?<![=/])>[^<{]{1,2000}/;
/** Ruby's `%q`, Perl's `q` and Elixir's `~s`, with any delimiter. */
const GENERAL_QUOTE = pattern()`
  (?:%[qQwWx]? | \bq[qw]? | ~[sS]) [({[] [^)}\]]{0,2000} |
  (?:%[qQwWx] | \bq[qw] | ~[sS]) (?<delimiter>[|/!]) [^]{0,2000}? \k<delimiter>`;
const REGEX =
  /\/(?<=(?:[(,=:[!&|?{};~+]|=>|\b(?:return|case|if|when))\s{0,40}\/)(?![*/])(?:\\.|\[[^\]\n]{0,2000}\]|[^\\/\n[]){1,2000}\//;
const LIFETIME = /'\w+\b(?!')/;
// A notebook may hand a line, a cell or all of its cells to another program, such as a shell.
const LINE_MAGIC = /(?<![^\n])[ \t]{0,40}[!%](?:[^\n]*\\\n){0,50}[^\n]*/;
const CELL_MAGIC = pattern()`(?<![^\n]) %% (?!(?:time|timeit|capture|prun|cython)\b) \w ${upTo('(?=\\n# %%)')}`;
const OTHER_KERNEL = /# Metadata: \{"kernelspec":[^\n]{0,300}"language": ?"(?![Pp]ython|R"|julia)[^]*/;
const NOTHING = /(?!)/;

/** `$name`, unless it is more likely the middle of a password. */
const VARIABLE = /\$\{|(?<!\$)\$[a-z_][a-z]{2}[A-Za-z_]*\b/y;
const HASH_BRACE = /#\{/y;

const syntax = (text: RegExp[], quotes: RegExp, rest: Partial<Syntax> & { code?: RegExp } = {}): (() => Syntax) => {
  let built: Syntax | undefined;
  const { code = NOTHING, multiline = '', interpolation = {} } = rest;
  const anyText = text.map(({ source }) => source).join('|');
  return () =>
    (built ??= { opener: pattern('g')`(${anyText}) | ${code} | (?<quote>${quotes}) | [{}]`, multiline, interpolation });
};

const QUOTES = /"""|'''|["']/;
const SCRIPT = { multiline: '`', interpolation: { '`': /\$\{/y } };

const SYNTAXES: [extensions: RegExp, syntax: () => Syntax][] = [
  [/^[cm]?[jt]sx?$/, syntax([SLASHES, REGEX, PREFORMATTED, MARKUP], /["'`]/, SCRIPT)],
  [
    /^(?:vue|svelte|astro)$/,
    syntax([SLASHES, REGEX, pattern()`(?:^(?=\s*<)|<\/script>)${upTo('<script')}`], /["'`]/, SCRIPT),
  ],
  [/^(?:[ch](?:pp|xx)?|cc|mm|ino|java|cs|swift|sol)$/, syntax([SLASHES, RAW], QUOTES)],
  // Objective-C and MATLAB share this ending.
  [/^m$/, syntax([SLASHES, RAW, /(?<![^\n])[ \t]{0,40}%[^\n]*/], QUOTES)],
  [/^zig$/, syntax([SLASHES, /\\\\[^\n]*/], QUOTES)],
  [/^go$/, syntax([SLASHES, /`[^`]*`/], QUOTES)],
  [/^rs$/, syntax([SLASHES, RAW], /["']/, { code: LIFETIME, multiline: '"' })],
  [
    /^(?:kts?|scala|groovy|gradle|dart)$/,
    syntax([SLASHES, pattern()`\$\/${upTo('\\/\\$')}`], QUOTES, { interpolation: { '"': VARIABLE } }),
  ],
  [
    /^php$/,
    syntax([pattern()`(?:^(?=[^]*?<\?)|\?>)${upTo('<\\?')}`, SLASHES, /#(?!\[)[^\n]*/, HEREDOC], /["'`]/, {
      multiline: `"'`,
      interpolation: { '"': VARIABLE },
    }),
  ],
  [/^(?:pyi?|ipynb)$/, syntax([OTHER_KERNEL, CELL_MAGIC, HASH, LINE_MAGIC], QUOTES)],
  [/^(?:r|jl)$/, syntax([pattern()`\#=(?!=)${upTo('=#')}`, HASH], QUOTES, { multiline: '"' })],
  [
    /^(?:rb|exs?|p[lm])$/,
    syntax(
      [HASH, HEREDOC, REGEX, pattern()`\n=[a-z]${upTo('\\n=(?:end|cut)')} | \n__(?:END|DATA)__[^]*`, GENERAL_QUOTE],
      /"""|["'`]/,
      {
        multiline: `"'`,
        interpolation: { '"': HASH_BRACE },
      },
    ),
  ],
  [/^lua$/, syntax([pattern()`(?:--)?\[(?<level>={0,9})\[${upTo('\\]\\k<level>\\]')} | --[^\n]*`], /["']/)],
];

/** The extension that a program would have, by the interpreter in its first line or by its whole name. */
const EXTENSIONS = new Map(
  Object.entries({
    python: 'py',
    node: 'js',
    ruby: 'rb',
    perl: 'pl',
    php: 'php',
    Jenkinsfile: 'groovy',
    Rakefile: 'rb',
  }),
);
const INTERPRETER = /^#!(?:\S{0,80}\/)?(?:env (?:-S )?)?([a-z]+)/;

/** Nothing for a file that is no program, or in whose language a word needs no quotes to be text, as in a shell's. */
export function syntaxOf(path: string, source: string): (() => Syntax) | undefined {
  if (mayListVariables(path) && listsVariables(source)) return undefined;
  // A text with no path, such as a log, may go on in any language.
  const name = (path && INTERPRETER.exec(source)?.[1]) || path.slice(path.lastIndexOf('/') + 1);
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? EXTENSIONS.get(name) ?? '';
  return SYNTAXES.find(([extensions]) => extensions.test(extension))?.[1];
}

/** `spans` are in order. A reading that `endsInString` has gone wrong, if it is of a whole file. */
type Reading = { spans: Span[]; endsInString: boolean };

/** The content of a program's strings and comments. */
function textIn(source: string, { opener, multiline, interpolation }: Syntax): Reading {
  const spans: Span[] = [];
  let endsInString = false;
  /** For each open brace, the quote of the string that goes on after it. */
  const braces: (string | undefined)[] = [];

  /** Returns where code goes on. */
  function readString(from: number, quote: string): number {
    const [hole, endsWithLine] = [interpolation[quote], quote.length === 1 && !multiline.includes(quote)];
    let start = from;
    for (let index = from; index < source.length; index++) {
      const character = source[index];
      const code = hole && (character === '$' || character === '#') ? matchAt(hole, source, index) : null;
      if (character === '\\') index++;
      else if (code) {
        spans.push({ start, end: index });
        if (code[0].endsWith('{')) return (braces.push(quote), endOf(code));
        index = (start = endOf(code)) - 1;
      } else if ((character === '\n' && endsWithLine) || source.startsWith(quote, index)) {
        spans.push({ start, end: index });
        return character === '\n' ? index : index + quote.length;
      }
    }
    spans.push({ start, end: source.length });
    endsInString = true;
    return source.length;
  }

  for (let position = 0, match; (match = matchAt(opener, source, position));) {
    position = Math.max(endOf(match), match.index + 1);
    const quote = match[0] === '}' ? braces.pop() : match.groups?.quote;
    if (match[1] !== undefined) spans.push({ start: match.index, end: position });
    else if (match[0] === '{') braces.push(undefined);
    else if (quote) position = readString(position, quote);
  }
  return { spans, endsInString };
}

/**
 * Gives the parts of a span that are text. A quote that was misread would turn the rest of the file inside out and show
 * its secrets, so each line is also read by itself, and a span that is text in either reading counts. If the
 * file's quotes do not pair up, nothing is known to be code.
 */
export function textFinder(source: string, syntaxOfSource: () => Syntax): (span: Span) => Span[] {
  let whole: Reading | undefined;
  let line = { start: 0, end: -1, spans: [] as Span[] };
  return (span) => {
    if (span.start < line.start || span.start > line.end) {
      const start = source.lastIndexOf('\n', span.start) + 1;
      const end = source.indexOf('\n', span.start) + 1 || source.length;
      // The semicolon says that this is not the start of a file.
      line = { start, end: end - 1, spans: textIn(`;${source.slice(start, end)}`, syntaxOfSource()).spans };
    }
    const shift = line.start - 1;
    const [inLine] = overlaps(line.spans, { start: span.start - shift, end: span.end - shift });
    if (inLine && inLine.end - inLine.start === span.end - span.start) return [span];
    whole ??= textIn(source, syntaxOfSource());
    return whole.endsInString ? [span] : overlaps(whole.spans, span);
  };
}

/** The parts of `span` that lie in `sorted`. */
function overlaps(sorted: Span[], span: Span): Span[] {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle]!.end <= span.start) low = middle + 1;
    else high = middle;
  }
  const found: Span[] = [];
  for (let each; (each = sorted[low++]) && each.start < span.end;)
    found.push({ start: Math.max(each.start, span.start), end: Math.min(each.end, span.end) });
  return found;
}
