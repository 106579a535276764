import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from '../guard/safe-text.ts';
import { outcomeOf } from './failures.ts';

/** The streams are kept apart, since a write to one could land in the middle of a secret on the other. */
export const ERRORS_FOLLOW = safe`[standard error]`;

/** In characters. A log no longer than their sum is shown whole. */
const ROOM = { start: 600, end: 2000, failures: 5000 };
const LONGEST_LINE = 500;

/** Some runners print a failure's details before its mark, and most after it. */
const LINES_BEFORE = 8;
const LINES_AFTER = 30;

/** The lines around a log's failures, and the start and end of each stream. Notes number the lines that are left out. */
export function excerptOf(log: SafeText): SafeText {
  if (log.length <= ROOM.start + ROOM.end + ROOM.failures) return log;
  const lines = safeLines(log).map(shorten);
  const outcomes = lines.map(outcomeOf);
  const kept = new Set<number>();

  /** Keeps lines in the order given while they fit, and returns the room that is left. */
  function keep(indexes: Iterable<number>, room: number): number {
    for (const index of indexes) {
      const size = kept.has(index) ? 0 : (lines[index] as string).length + 1;
      if (size > room) break;
      kept.add(index);
      room -= size;
    }
    return room;
  }
  function* from(start: number, step: 1 | -1, goesOn: (index: number) => boolean): Generator<number> {
    for (let index = start; index >= 0 && index < lines.length && goesOn(index); index += step) yield index;
  }
  const details = (mark: number, step: 1 | -1, most: number): Generator<number> =>
    from(mark + step, step, (index) => Math.abs(index - mark) <= most && outcomes[index] !== 'passed');

  const border = lines.lastIndexOf(ERRORS_FOLLOW);
  const streams: [first: number, last: number][] = [[Math.max(border, 0), lines.length - 1]];
  if (border > 0) streams.push([0, border - 1]);
  for (const [first, last] of streams) {
    const within = (index: number): boolean => index >= first && index <= last;
    keep(from(first, 1, within), ROOM.start);
    keep(from(last, -1, within), ROOM.end);
  }

  const marks = (outcome: string): number[] => outcomes.flatMap((each, index) => (each === outcome ? index : []));
  const failed = marks('failed');
  const chosen = failed.length > 0 ? failed : marks('trouble');
  // First one line of each kind, so that a message that every test logs cannot crowd out the one that counts.
  const firstOfKind = new Map(chosen.toReversed().map((index) => [lines[index]?.replaceAll(/\d+/g, ''), index]));
  const order = [...new Set([...[...firstOfKind.values()].sort((a, b) => a - b), ...chosen])];
  let room = ROOM.failures / 2 + keep(order.slice(0, firstOfKind.size), ROOM.failures / 2);
  for (const mark of order.slice(0, 100)) {
    const share = Math.min(room, ROOM.failures / 3);
    const near = [mark, ...details(mark, -1, 2), ...details(mark, 1, LINES_AFTER), ...details(mark, -1, LINES_BEFORE)];
    room -= share - keep(near, share);
  }
  return withGaps(lines, kept);
}

function shorten(line: SafeText): SafeText {
  if (line.length <= LONGEST_LINE) return line;
  return safe`${sliceSafe(line, 0, LONGEST_LINE - 150)} […] ${sliceSafe(line, -140)}`;
}

function withGaps(lines: SafeText[], kept: Set<number>): SafeText {
  let next = 0;
  const shown = [...kept]
    .sort((a, b) => a - b)
    .flatMap((index) => {
      const gap = index > next + 1 ? [safe`[lines ${next + 1}-${index} are left out]`] : lines.slice(next, index);
      next = index + 1;
      return [...gap, lines[index] as SafeText];
    });
  return joinSafe(shown, safe`\n`);
}
