import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from '../guard/safe-text.ts';
import { showControls } from '../guard/text.ts';
import { groupBy } from './group-by.ts';
import type { Section } from './pack.ts';

/** Hands out a section piece by piece, in whole lines. */
export type Cutter = {
  remaining(): number;
  /** The next lines, framed, in at most `room` characters. Nothing if not even one fits. */
  take(room: number): { block: SafeText; lines: number } | undefined;
  /** Passes over the next line if no piece of this size could hold it. */
  skipIfLongerThan(room: number): boolean;
};

/** A line, and for a diff its hunk and the line numbers at which it stands on each side. */
type Row = { text: SafeText; hunk?: Hunk; old: number; new: number };
type Hunk = { heading: SafeText; longestHeader: number };

export function renderSection(section: Section): SafeText {
  return frame(section, fenceFor(section.body), section.body, false);
}

function frame({ title, format }: Section, fence: SafeText, body: SafeText, continued: boolean): SafeText {
  const header = safe`### ${title}${continued ? safe`, continued` : safe``}`;
  return showControls(
    body === '' ? header : safe`${header}\n${fence}${format ? safe`diff` : safe``}\n${body}\n${fence}`,
  );
}

function fenceFor(body: SafeText): SafeText {
  let longest = 2;
  for (const [run] of body.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  return joinSafe(
    Array.from({ length: longest + 1 }, () => safe`\``),
    safe``,
  );
}

export function cutterFor(section: Section): Cutter {
  const fence = fenceFor(section.body);
  const overhead = frame(section, fence, safe` `, true).length - 1;
  let rows: Row[] | undefined;
  let next = 0;
  const all = (): Row[] => (rows ??= rowsOf(section));
  const cost = (row: Row, previous?: Row): number =>
    row.text.length + 1 + (row.hunk && row.hunk !== previous?.hunk ? row.hunk.longestHeader + 1 : 0);

  return {
    remaining: () => all().length - next,
    take(room) {
      const taken: Row[] = [];
      let size = overhead;
      for (let row = all()[next]; row && (size += cost(row, taken.at(-1))) <= room; row = all()[next + taken.length])
        taken.push(row);
      if (taken.length === 0) return undefined;
      const block = frame(section, fence, bodyOf(taken), next > 0);
      next += taken.length;
      return { block, lines: taken.length };
    },
    skipIfLongerThan(room) {
      const tooLong = overhead + cost(all()[next] as Row) > room;
      if (tooLong) next++;
      return tooLong;
    },
  };
}

function rowsOf({ body, format }: Section): Row[] {
  if (!format) return safeLines(body).map((text) => ({ text, old: 0, new: 0 }));
  const rows: Row[] = [];
  let at: Omit<Row, 'text'> = { old: 0, new: 0 };
  for (const text of safeLines(body)) {
    const header = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(text);
    const last = rows.at(-1);
    if (header) {
      const [old = 0, oldCount = 0, added = 0, newCount = 0] = header.slice(1).map((number) => Number(number ?? 1));
      const heading = sliceSafe(text, header[0].length);
      const longestHeader = hunkHeader(old + oldCount, oldCount, added + newCount, newCount, heading).length;
      // An empty side is numbered by the line before it.
      at = { hunk: { heading, longestHeader }, old: oldCount ? old : old + 1, new: newCount ? added : added + 1 };
    } else if (text.startsWith('\\') && last) {
      // "No newline at end of file" means nothing without its line.
      last.text = safe`${last.text}\n${text}`;
    } else {
      rows.push({ ...at, text });
      if (!text.startsWith('+')) at.old++;
      if (!text.startsWith('-')) at.new++;
    }
  }
  return rows;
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
