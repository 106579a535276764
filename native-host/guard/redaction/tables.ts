// Values whose name stands at the head of their column.
import { proofFor } from './names.ts';
import { eachMatch, endOf, matchAt, pattern } from './patterns.ts';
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

const INSERT = /\)\s{0,40}(?:VALUES|values)(?<=\(([^()]{1,2000})\)\s{0,40}\w{6})\s{0,40}\(/g;
const SQL_CELL = pattern('y')`
  \s{0,40} (?: ('[^'\r\n]*(?:''[^'\r\n]*){0,20}' | "[^"\r\n]*") | [\w.:$?%-]{1,40} (?:\([^()]{0,200}\))? ) \s{0,40}
  (?: , | (\)) (?:\s{0,40},\s{0,40}\()? )`;

export function findInInserts(text: string, spans: Span[]): void {
  eachMatch(INSERT, text, (insert) => {
    const columns = columnsOf(insert[1]!.split(','));
    if (!columns) return;
    let column = 0;
    for (let cell = matchAt(SQL_CELL, text, endOf(insert)); cell; cell = matchAt(SQL_CELL, text, endOf(cell))) {
      if (cell[1]) findInCell(cell[1], cell.index + cell[0].indexOf(cell[1]), columns[column], spans);
      column = cell[2] ? 0 : column + 1;
    }
  });
}

/** The end of a heading that may speak of a secret, in a line that may be a row of headings. */
const HEADING = /(?:assword|ecret|oken|[kK]ey|ASSWORD|ECRET|OKEN|KEY|密码|密钥)(?=["*`]{0,2} {0,40}[,|\t\r\n])/g;
const HEADINGS = /^[\w\u4e00-\u9fff "`*,|\t-]{5,400}\r?$/;
const LINE = /[^\n]*/y;

/** Finds the cells of CSV, TSV and Markdown tables. */
export function findInTables(text: string, spans: Span[]): void {
  let position = 0;
  for (let match = matchAt(HEADING, text, 0); match; match = matchAt(HEADING, text, position)) {
    const line = matchAt(LINE, text, text.lastIndexOf('\n', match.index) + 1)!;
    position = endOf(line);
    // Code puts a space after a comma, and indents.
    const separator = HEADINGS.test(line[0]) ? /^\||(?<=\S),(?=\S)|(?<=\w)\t(?=\w)/.exec(line[0])?.[0] : undefined;
    const columns = separator && columnsOf(line[0].split(separator));
    if (columns) position = findInRows(text, position, separator, columns, spans);
  }
}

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
