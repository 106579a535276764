// Values whose name stands at the head of their column.
import type { Finder, Search } from './keywords.ts';
import { proofFor } from './names.ts';
import { eachMatch, endAt, endOf, matchAt, pattern, words } from './patterns.ts';
import { type Span, spanOf } from './span.ts';
import { isSecret, Proof, stricter } from './values.ts';

type Columns = (Proof | undefined)[];

/** What each column asks of a value, or nothing if no column holds secrets. */
function columnsOf(headings: string[]): Columns | undefined {
  const columns = headings.map((heading) => proofFor(heading.replace(/["'`*[\]]/g, '').trim()));
  return columns.some((proof) => proof !== undefined) ? columns : undefined;
}

function findInCell(cell: string, offset: number, proof: Proof | undefined, spans: Span[]): void {
  if (proof === undefined) return;
  const value = cell.trim().replace(/^(["'`])(.*)\1$/, '$2');
  if (!value.includes('\n') && isSecret(value, proof)) spans.push(spanOf(offset + cell.indexOf(value), value));
}

const COLUMN_LIST = /(?<=\(([^()]{1,2000})\)\s{0,40}\w{6})\s{0,40}\(/y;
const SQL_CELL = pattern('y')`
  \s{0,40} (?: ('[^'\r\n]*(?:''[^'\r\n]*){0,20}' | "[^"\r\n]*") | [\w.:$?%-]{1,40} (?:\([^()]{0,200}\))? ) \s{0,40}
  (?: , | (\)) (?:\s{0,40},\s{0,40}\()? )`;

export const INSERTS: Finder = {
  keywords: ['values'],
  find({ text, spans }, keyword) {
    const insert = matchAt(COLUMN_LIST, text, keyword.end);
    const columns = insert && columnsOf(insert[1]!.split(','));
    if (!columns) return keyword.end;
    let position = endOf(insert);
    let column = 0;
    for (let cell; (cell = matchAt(SQL_CELL, text, position)); position = endOf(cell)) {
      if (cell[1]) findInCell(cell[1], position + cell[0].indexOf(cell[1]), columns[column], spans);
      column = cell[2] ? 0 : column + 1;
    }
    return position;
  },
};

const HEADING_END = /["*`]{0,2} {0,40}[,;|\t\r\n]/y;
const HEADINGS = /^[\w\u4e00-\u9fff "`*,;|\t-]{5,400}\r?$/;
/** Code puts a space after a comma. */
const SEPARATOR = /(?<=^ {0,40})\||(?<=\S)[,;](?=\S)|(?<=\w)\t(?=\w)/;
const LINE = /[^\n]*/y;
/** A title may stand above a file's headings. */
const HEAD_OF_FILE = 300;

/** The cells of CSV, TSV and Markdown tables. */
export const TABLES: Finder = {
  keywords: words('password passwd pwd secret token key 密码 密钥'),
  find(search, keyword) {
    const { text, isTable } = search;
    if (!endAt(HEADING_END, text, keyword.end)) return keyword.end;
    const line = matchAt(LINE, text, text.lastIndexOf('\n', keyword.start) + 1)!;
    const isHead = isTable && line.index < HEAD_OF_FILE;
    const separator = isHead
      ? (['\t', ';', '|'].find((each) => line[0].includes(each)) ?? ',')
      : HEADINGS.test(line[0]) && SEPARATOR.exec(line[0])?.[0];
    const columns = separator && columnsOf(cellsAt(text, line.index, separator));
    return columns ? findInRows(search, endOf(line), separator, columns, isHead) : endOf(line);
  },
};

const COPIED_COLUMNS = /(?<=\(([^()\n]{1,2000})\) FROM stdin;)\r?(?=\n)/y;

/** The rows of a PostgreSQL dump. */
export const COPIES: Finder = {
  keywords: ['stdin;'],
  find(search, { end }) {
    const copy = matchAt(COPIED_COLUMNS, search.text, end);
    const columns = copy && columnsOf(copy[1]!.split(','));
    return columns ? findInRows(search, endOf(copy), '\t', columns, false) : end;
  },
};

const ACCOUNT = /^[\w.@+-]{1,60}:([^\s:][^\r\n:]{0,200})$/gm;

/** A list of credentials has no headings: each line gives a user and then a password. */
export function findAccounts({ text, spans }: Search): void {
  eachMatch(ACCOUNT, text, (line) => findInCell(line[1]!, endOf(line) - line[1]!.length, Proof.Mixed, spans));
}

/** A row of another width ends the table, unless it goes on to the file's end. Such a row may then head the next one. */
function findInRows({ text, spans }: Search, from: number, separator: string, first: Columns, toEnd: boolean): number {
  let [position, columns] = [from, first];
  while (position < text.length) {
    const cells = cellsAt(text, position + 1, separator);
    if (cells.length !== columns.length) {
      if (!toEnd) break;
      if (cells.length > 1) columns = columnsOf(cells) ?? columns;
    }
    for (const [index, cell] of cells.entries()) {
      const proof = columns[index];
      if (proof !== undefined) findInCell(cell, position + 1, stricter(proof, Proof.Mixed), spans);
      position += cell.length + 1;
    }
  }
  return position;
}

const IN_QUOTES = / {0,9}"[^"]{0,2000}(?:""[^"]{0,2000}){0,50}"(?= {0,9}(?:[,;|\t\r\n]|$))/y;

/** A cell in quotes may hold separators and line breaks. */
function cellsAt(text: string, from: number, separator: string): string[] {
  const cells: string[] = [];
  for (let start = from, end; ; start = end + 1) {
    end = endAt(IN_QUOTES, text, start) ?? start;
    while (end < text.length && text[end] !== separator && text[end] !== '\n') end++;
    cells.push(text.slice(start, end));
    if (text[end] !== separator) return cells;
  }
}
