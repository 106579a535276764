import type { SafeText } from '../../guard/safe-text.ts';
import { digest } from '../../system/digest.ts';
import { costOf, type DiffRow, isEdit, isInNewFile, type LineSpan, linesOf, SKIP } from '../pack/listing.ts';
import { Outline } from './outline.ts';
import { isProse } from './paths.ts';

/** A heading, with its path counted apart, and two fences. */
export const FILE_FRAME = 60;
/** Past this many lines, a file is data or generated, and is not worth ranking. */
const MOST_LINES = 30_000;

/** A file of the message. `marks` are lines whose function is wanted though they did not change, as at an open finding. */
export type Subject = { path: string; rows: DiffRow[]; marks?: number[] };

/** A file's new text, and which of its lines are shown. */
export class Excerpt {
  readonly path: string;
  readonly lines: SafeText[];
  readonly shown: Set<number>;
  /** The lines at which it changed, or is marked. */
  readonly anchors: number[];
  readonly outline: Outline;
  /** The lines that the chat has had, in pieces that have not changed since. */
  readonly #held = new Set<number>();

  /** `given` holds what `piecesShown` gave for the chat's earlier messages. */
  constructor({ path, rows, marks = [] }: Subject, text: SafeText, given?: Set<string>) {
    this.path = path;
    this.lines = linesOf(text);
    this.shown = new Set(rows.filter(isInNewFile).map(({ line }) => line));
    const edited = (isProse(path) ? [] : rows.filter(isEdit)).map(({ line }) => Math.min(line, this.lines.length));
    this.anchors = [...new Set([...marks, ...edited])].filter((line) => line >= 1 && line <= this.lines.length);
    this.outline = new Outline(this.lines.length > MOST_LINES ? [] : this.lines);
    for (const span of given?.size ? this.outline.pieces() : [])
      if (given?.has(this.#idOf(span))) for (const line of this.#linesIn(span)) this.#held.add(line);
  }

  /** Names the pieces that are shown whole. */
  piecesShown(): string[] {
    const isShown = (span: LineSpan): boolean => this.#linesIn(span).every((line) => this.shown.has(line));
    return this.outline
      .pieces()
      .filter(isShown)
      .map((span) => this.#idOf(span));
  }

  #idOf(span: LineSpan): string {
    return digest(this.path, this.text(span)).slice(0, 12);
  }

  #linesIn([from, to]: LineSpan): number[] {
    return Array.from({ length: Math.min(to, this.lines.length) - from + 1 }, (_, index) => from + index);
  }

  /** The lines of a span that are not shown yet, with the first line of what holds it, so that it can be placed. */
  missing(span: LineSpan): number[] {
    const lines = this.#linesIn(span).filter((line) => !this.#held.has(line));
    const headers = lines.length > 0 ? this.outline.headers(span[0]).filter((line) => line < span[0]) : [];
    return [...headers, ...lines].filter((line) => !this.shown.has(line));
  }

  cost(lines: number[]): number {
    const frame = this.shown.size === 0 ? FILE_FRAME + this.path.length : 0;
    const gaps = lines.filter((line, index) => lines[index - 1] !== line - 1).length * (SKIP.length + 1);
    return lines.reduce((sum, line) => sum + costOf(line, this.lines[line - 1] ?? ''), frame + gaps);
  }

  /** Shows the first of the spans that takes no more than `room`, and gives what it took. */
  showFirstThatFits(spans: LineSpan[], room: number): number {
    for (const span of spans) {
      const lines = this.missing(span);
      if (lines.length === 0) break;
      const cost = this.cost(lines);
      if (cost > room) continue;
      for (const line of lines) this.shown.add(line);
      return cost;
    }
    return 0;
  }

  text([from, to]: LineSpan): string {
    return this.lines.slice(from - 1, to).join('\n');
  }
}
