// A Jupyter notebook in the form that editors give it as a script: cells under `# %%`, and all but code as comments.
import { getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { stripVTControlCharacters } from 'node:util';
import { nameOfData } from './embedded-data.ts';

const OUTPUT_LINES = 20;
const OUTPUT_LINE_LENGTH = 300;

/** `offset` is where it stands in the file. */
type NotebookLine = { text: string; offset: number };

/** Nothing if this is no notebook of format 4. `fileLines` has for each line the number of its line in the JSON. */
export function notebookCells(json: string, withOutputs: boolean): { text: string; fileLines: number[] } | undefined {
  const root = parse(json);
  const cells = field(root, 'cells');
  if (!root || cells?.type !== 'array' || !cells.children?.every(isCell)) return undefined;
  const lines = [
    ...metadataOf(root, ['widgets', 'language_info']),
    ...cells.children.flatMap((cell) => linesOfCell(cell, withOutputs)),
  ];
  const starts = [0, ...Array.from(json.matchAll(/\n/g), ({ index }) => index + 1)];
  const numbers = new Map<number, number>();
  let line = 0;
  for (const offset of lines.map((each) => each.offset).sort((a, b) => a - b)) {
    while ((starts[line] ?? Infinity) <= offset) line++;
    numbers.set(offset, line);
  }
  return {
    text: lines.map(({ text }) => `${text}\n`).join(''),
    fileLines: lines.map(({ offset }) => numbers.get(offset) as number),
  };
}

function parse(json: string): Node | undefined {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(json, errors, { disallowComments: true });
    return errors.length === 0 ? root : undefined;
  } catch (error) {
    // It is nested too deeply.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** The last of that name, as Jupyter reads it. */
function field(node: Node | undefined, name: string): Node | undefined {
  return entriesIn(node).findLast(([key]) => key === name)?.[1];
}

function entriesIn(node: Node | undefined): [key: string, value: Node][] {
  const properties = node?.type === 'object' ? (node.children ?? []) : [];
  return properties.map(({ children = [] }) => [children[0]?.value as string, children[1] as Node]);
}

const stringsOf = (node: Node | undefined): Node[] =>
  node?.type === 'array' ? (node.children ?? []) : node ? [node] : [];

function isCell(cell: Node): boolean {
  const source = field(cell, 'source');
  const isKnown = /^(?:code|markdown|raw)$/.test(String(field(cell, 'cell_type')?.value));
  return isKnown && source !== undefined && stringsOf(source).every(({ type }) => type === 'string');
}

/** A text is one string, or a list of them that need not end where its lines do. */
function linesIn(node: Node | undefined, separator = ''): NotebookLine[] {
  const lines: NotebookLine[] = [];
  let isOpen = false;
  for (const { value, offset } of stringsOf(node)) {
    for (const piece of `${String(value)}${separator}`.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const text = piece.replace(/\r?\n$/, '');
      if (isOpen) (lines.at(-1) as NotebookLine).text += text;
      else lines.push({ text, offset });
      isOpen = !piece.endsWith('\n');
    }
  }
  return lines;
}

const commented = (mark: string, lines: NotebookLine[]): NotebookLine[] =>
  lines.map(({ text, offset }) => ({ text: `${mark} ${text}`.trimEnd(), offset }));

function linesOfCell(cell: Node, withOutputs: boolean): NotebookLine[] {
  const type = field(cell, 'cell_type')?.value as string;
  // A comment in a cell must not pass for the start of another.
  const source = linesIn(field(cell, 'source')).map((line) => ({
    ...line,
    text: line.text.replace(/^# %%/, '# \\%%'),
  }));
  const attachments = entriesIn(field(cell, 'attachments')).flatMap(([, bundle]) => entriesIn(bundle).map(named));
  const outputs = withOutputs ? stringsOf(field(cell, 'outputs')).flatMap(linesOfOutput) : [];
  return [
    { text: `# %% [${type}]`, offset: cell.offset },
    ...metadataOf(cell, [
      'collapsed',
      'scrolled',
      'execution',
      'ExecuteTime',
      'executionInfo',
      'id',
      'outputId',
      'colab',
    ]),
    ...(type === 'code' ? source : commented('# ', source)),
    ...commented('# Attached:', attachments),
    ...commented('# Output:', outputs),
  ];
}

/** `passing` names what changes whenever the notebook is run or viewed. */
function metadataOf(owner: Node, passing: string[]): NotebookLine[] {
  return entriesIn(field(owner, 'metadata'))
    .filter(([key]) => !passing.includes(key))
    .map(([key, value]) => ({
      text: `# Metadata: ${JSON.stringify({ [key]: getNodeValue(value) as unknown })}`,
      offset: value.offset,
    }));
}

function named([kind, data]: [string, Node]): NotebookLine {
  return {
    text: nameOfData(JSON.stringify(kind).slice(1, -1), JSON.stringify(getNodeValue(data))),
    offset: data.offset,
  };
}

function linesOfOutput(output: Node): NotebookLine[] {
  const data = field(output, 'data');
  const text = [
    ...linesIn(field(output, 'text') ?? field(data, 'text/plain')),
    ...linesIn(field(output, 'traceback'), '\n'),
  ].map((line) => ({ ...line, text: stripVTControlCharacters(line.text) }));
  // Whole lines only: a cut could take from a secret what gives it away.
  const shown = text
    .slice(0, OUTPUT_LINES)
    .map((line) => (line.text.length > OUTPUT_LINE_LENGTH ? leftOut('a long line', [line]) : line));
  const rest = text.length > OUTPUT_LINES ? [leftOut('more lines', text.slice(OUTPUT_LINES))] : [];
  return [
    ...shown,
    ...rest,
    ...entriesIn(data)
      .filter(([kind]) => kind !== 'text/plain')
      .map(named),
  ];
}

function leftOut(kind: string, lines: NotebookLine[]): NotebookLine {
  return { text: nameOfData(kind, lines.map(({ text }) => text).join('\n')), offset: lines[0]?.offset ?? 0 };
}
