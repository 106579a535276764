// A file as a model is shown it: a notebook as its cells, embedded pictures by name, and long lines wrapped.
import { redactTogether } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { withoutEmbeddedData } from './embedded-data.ts';
import { notebookCells } from './notebook.ts';
import { wrapLongLines } from './wrap.ts';

export type Displayed = {
  /** Redacted whole. */
  text: SafeText;
  /** How it differs from the file, for the file's heading. */
  remarks?: SafeText[];
  /** Where its lines are not the file's: from each `shown` line on, they go on from that line of the file. */
  lineMap?: LineMap;
};

export type LineMap = [shown: number, inFile: number][];

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** Versions of one file. `withOutputs` is false for a notebook whose outputs git does not keep. */
export function displayTogether(path: string, texts: string[], withOutputs = true): Displayed[] {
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
    if (remarks.length === 0) return { text: redacted };
    const fileLines = wrapped?.fileLines.map((line) => notebook?.fileLines[line - 1] ?? line) ?? notebook?.fileLines;
    return { text: wrapped?.text ?? redacted, remarks, lineMap: fileLines && compact(fileLines) };
  });
}

const compact = (fileLines: number[]): LineMap =>
  fileLines.flatMap((line, index): LineMap => (line - 1 === (fileLines[index - 1] ?? 0) ? [] : [[index + 1, line]]));

/** The line of the file that a shown line stands for. Both are counted from 1. */
export function lineInFile(lineMap: LineMap | undefined, line: number): number {
  const [shown, inFile] = lineMap?.findLast(([start]) => start <= line) ?? [1, 1];
  return inFile + line - shown;
}
