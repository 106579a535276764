import { fenceFor } from '../../../shared/text.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { showControls } from '../../guard/text.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { Section } from './pack.ts';

/** Hands out a section piece by piece, in whole lines. */
export type Cutter = {
  isDone(): boolean;
  /** The next lines, framed, in at most `room` characters. Nothing if not even one fits. */
  take(room: number): { block: SafeText; lines: number } | undefined;
  /** Passes over the next line if no piece of this size could hold it. `context` is a line that a diff leaves as it is. */
  skipIfLongerThan(room: number): 'content' | 'context' | undefined;
};

/** A line, and for a diff its hunk and the line numbers at which it stands on each side. */
type Row = { text: SafeText; hunk?: Hunk; old: number; new: number };
type Hunk = { heading: SafeText; longestHeader: number };

const fenceOf = ({ body }: Section): SafeText => redact(fenceFor(body));

export function renderSection(section: Section): SafeText {
  return frame(section, fenceOf(section), section.body, false);
}

function frame({ title, format }: Section, fence: SafeText, body: SafeText, continued: boolean): SafeText {
  const header = safe`### ${title}${continued ? safe`, continued` : safe``}`;
  return showControls(
    body === '' ? header : safe`${header}\n${fence}${format ? safe`diff` : safe``}\n${body}\n${fence}`,
  );
}

export function cutterFor(section: Section): Cutter {
  const fence = fenceOf(section);
  const overhead = frame(section, fence, safe` `, true).length - 1;
  const rows = rowsOf(section);
  let next = rows.next().value;
  let continued = false;
  const cost = (row: Row, previous?: Row): number =>
    row.text.length + 1 + (row.hunk && row.hunk !== previous?.hunk ? row.hunk.longestHeader + 1 : 0);

  return {
    isDone: () => !next,
    take(room) {
      const taken: Row[] = [];
      for (let size = overhead; next && (size += cost(next, taken.at(-1))) <= room; next = rows.next().value)
        taken.push(next);
      if (taken.length === 0) return undefined;
      const block = frame(section, fence, bodyOf(taken), continued);
      continued = true;
      return { block, lines: taken.length };
    },
    skipIfLongerThan(room) {
      if (!next || overhead + cost(next) <= room) return undefined;
      const isContext = next.hunk && next.text.startsWith(' ');
      next = rows.next().value;
      return isContext ? 'context' : 'content';
    },
  };
}

/** One at a time, since only the start of a huge section is ever used. */
function* rowsOf({ body, format }: Section): Generator<Row, undefined> {
  const at: Omit<Row, 'text'> = { old: 0, new: 0 };
  for (let start = 0, end = 0; start <= body.length; start = end + 1) {
    end = lineEnd(body, start);
    // "\ No newline at end of file" means nothing without its line.
    if (format && body[end + 1] === '\\') end = lineEnd(body, end + 1);
    const text = sliceSafe(body, start, end);
    if (format && text.startsWith('@@')) {
      Object.assign(at, hunkStart(text));
      continue;
    }
    yield { ...at, text };
    if (!text.startsWith('+')) at.old++;
    if (!text.startsWith('-')) at.new++;
  }
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

function hunkStart(header: SafeText): Omit<Row, 'text'> {
  const [ranges = '', ...numbers] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(header) ?? [];
  const [old = 0, oldCount = 0, added = 0, newCount = 0] = numbers.map((number) => Number(number ?? 1));
  const heading = sliceSafe(header, ranges.length);
  const longestHeader = hunkHeader(old + oldCount, oldCount, added + newCount, newCount, heading).length;
  // An empty side is numbered by the line before it.
  return { hunk: { heading, longestHeader }, old: oldCount ? old : old + 1, new: newCount ? added : added + 1 };
}

function bodyOf(rows: Row[]): SafeText {
  const lines = [...groupBy(rows, ({ hunk }) => hunk)].flatMap(([hunk, own]) => {
    const texts = own.map(({ text }) => text);
    if (!hunk) return texts;
    const first = own[0] as Row;
    const [oldCount, newCount] = ['+', '-'].map((sign) => texts.filter((text) => !text.startsWith(sign)).length) as [
      number,
      number,
    ];
    const header = hunkHeader(
      first.old - (oldCount ? 0 : 1),
      oldCount,
      first.new - (newCount ? 0 : 1),
      newCount,
      hunk.heading,
    );
    return [header, ...texts];
  });
  return joinSafe(lines, safe`\n`);
}

function hunkHeader(old: number, oldCount: number, added: number, newCount: number, heading: SafeText): SafeText {
  return safe`@@ -${old},${oldCount} +${added},${newCount} @@${heading}`;
}
