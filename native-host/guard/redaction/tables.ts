// Values whose name stands at the head of their column.
import type { Finder } from './keywords.ts';
import { proofFor } from './names.ts';
import { endAt, endOf, matchAt, pattern, words } from './patterns.ts';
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
  if (isSecret(value, proof)) spans.push(spanOf(offset + cell.indexOf(value), value));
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

const HEADING_END = /["*`]{0,2} {0,40}[,|\t\r\n]/y;
const HEADINGS = /^[\w\u4e00-\u9fff "`*,|\t-]{5,400}\r?$/;
/** Code puts a space after a comma. */
const SEPARATOR = /^\||(?<=\S),(?=\S)|(?<=\w)\t(?=\w)/;
const LINE = /[^\n]*/y;

/** The cells of CSV, TSV and Markdown tables. */
export const TABLES: Finder = {
  keywords: words('password secret token key 密码 密钥'),
  find({ text, spans }, keyword) {
    if (!endAt(HEADING_END, text, keyword.end)) return keyword.end;
    const line = matchAt(LINE, text, text.lastIndexOf('\n', keyword.start) + 1)!;
    const separator = HEADINGS.test(line[0]) ? SEPARATOR.exec(line[0])?.[0] : undefined;
    const columns = separator && columnsOf(line[0].split(separator));
    return columns ? findInRows(text, endOf(line), separator, columns, spans) : endOf(line);
  },
};

function findInRows(text: string, from: number, separator: string, columns: Columns, spans: Span[]): number {
  let position = from;
  while (position < text.length) {
    const cells = matchAt(LINE, text, position + 1)![0].split(separator);
    if (cells.length !== columns.length) break;
    for (const [index, cell] of cells.entries()) {
      const proof = columns[index];
      if (proof !== undefined) findInCell(cell, position + 1, stricter(proof, Proof.Mixed), spans);
      position += cell.length + 1;
    }
  }
  return position;
}
