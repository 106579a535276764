// A file as a model is shown it: a notebook as its cells, embedded pictures by name, and long lines wrapped.
import type { Decoded } from '../../system/decode.ts';
import { redactTogether } from '../../guard/redact.ts';
import { safe, safeLines, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { withoutEmbeddedData } from './embedded-data.ts';
import { notebookCells } from './notebook.ts';
import { wrapLongLines } from './wrap.ts';

export type Displayed = {
  /** Redacted whole. */
  text: SafeText;
  /** Missing for UTF-8. */
  encoding?: string;
  /** How it differs from the file. */
  remarks?: SafeText[];
  /** Where its lines are not the file's: from each `shown` line on, they go on from that line of the file. */
  lineMap?: LineMap;
};

export type LineMap = [shown: number, inFile: number][];

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** Versions of one file. `withOutputs` is false for a notebook whose outputs git does not keep. */
export function displayTogether(path: string, versions: Decoded[], withOutputs = true): Displayed[] {
  const texts = versions.map(({ text }) => text);
  const notebooks = texts.map((text) => (isNotebook(path) ? notebookCells(text, withOutputs) : undefined));
  const sources = texts.map((text, index) => notebooks[index]?.text ?? text);
  const withoutData = sources.map(withoutEmbeddedData);
  return redactTogether(withoutData, path).map((redacted, index) => {
    const [notebook, wrapped] = [notebooks[index], wrapLongLines(redacted)];
    const remarks = [
      notebook && safe`a notebook, shown as its cells`,
      withoutData[index] !== sources[index] && safe`embedded data is left out`,
      wrapped && safe`long lines are wrapped, and go on after ↪`,
    ].filter((remark) => typeof remark === 'string');
    const { encoding } = versions[index] as Decoded;
    if (remarks.length === 0) return { text: redacted, encoding };
    const fileLines = wrapped?.fileLines.map((line) => notebook?.fileLines[line - 1] ?? line) ?? notebook?.fileLines;
    return { text: wrapped?.text ?? redacted, encoding, remarks, lineMap: fileLines && compact(fileLines) };
  });
}

/** For the file's heading. */
export function remarksOn({ encoding, remarks = [] }: Partial<Displayed>): SafeText[] {
  return encoding === undefined ? remarks : [safe`encoded in ${safeName(encoding)}`, ...remarks];
}

const compact = (fileLines: number[]): LineMap =>
  fileLines.flatMap((line, index): LineMap => (line - 1 === (fileLines[index - 1] ?? 0) ? [] : [[index + 1, line]]));

/** The line of the file that a shown line stands for. Both are counted from 1. */
export function lineInFile(lineMap: LineMap | undefined, line: number): number {
  const [shown, inFile] = lineMap?.findLast(([start]) => start <= line) ?? [1, 1];
  return inFile + line - shown;
}

/** The shown lines that hold these lines of the file. A range that holds none stays as it is. */
export function shownRange({ text, lineMap }: Displayed, from?: number, to = Infinity): [from?: number, to?: number] {
  if (!lineMap || from === undefined) return [from, to];
  const isAsked = (_: SafeText, index: number): boolean => {
    const line = lineInFile(lineMap, index + 1);
    return from <= line && line <= to;
  };
  const lines = safeLines(text);
  return lines.some(isAsked) ? [lines.findIndex(isAsked) + 1, lines.findLastIndex(isAsked) + 1] : [from, to];
}
