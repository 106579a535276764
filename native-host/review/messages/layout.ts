// Fits a change into the parts that are allowed, and says what does not fit. It does no I/O.
import type { Failure } from '../../../shared/errors/index.ts';
import type { NotShown } from '../../../shared/job.ts';
import { english, phrase } from '../../../shared/phrases.ts';
import { isOverBudget, sizeOf, totalSize } from '../../context/pack/pack.ts';
import { DoesNotFit } from '../../dialogue/message-size.ts';
import { redactWording } from '../../guard/redact.ts';
import { joinSafe, safe, safeLines } from '../../guard/safe-text.ts';
import type { ReviewItem } from './part-contents.ts';
import { splitIntoParts } from './parts.ts';

export type Layout = {
  parts: ReviewItem[][];
  /** What does not fit in the parts that are allowed. */
  unsent: NotShown[];
  /** Deleted files that go by name and size alone, since that saves a message. */
  shortened: NotShown[];
};

export function layOut(items: ReviewItem[], room: number, mostParts: number): Layout {
  const attempt = (list: ReviewItem[]): Omit<Layout, 'shortened'> & { count: number } => {
    const unsent: NotShown[] = [];
    const fitting = list.flatMap((item) => withoutOverlongLines(item, room, unsent));
    const all = splitIntoParts(fitting, room);
    const parts = all.slice(0, mostParts);
    const begun = new Set(parts.flat().map(({ path }) => path));
    for (const path of new Set(
      all
        .slice(mostParts)
        .flat()
        .map((item) => item.path),
    ))
      unsent.push({
        path: redactWording(path),
        reason: phrase(begun.has(path) ? 'cut' : 'over_budget'),
        excused: false,
      });
    return { parts, unsent, count: all.length };
  };
  const whole = attempt(items);
  const deleted = items.filter(({ change, body }) => change?.status === 'deleted' && body !== '');
  const short =
    deleted.length > 0 && (whole.count > 1 || whole.unsent.length > 0)
      ? attempt(items.map((item) => (deleted.includes(item) ? byName(item) : item)))
      : whole;
  const saves = short.count < whole.count || short.unsent.length < whole.unsent.length;
  const { parts, unsent } = saves ? short : whole;
  const reason = phrase('deleted_by_name');
  const shortened = saves ? deleted.map(({ path }) => ({ path: redactWording(path), reason, excused: true })) : [];
  return { parts: parts.length > 0 ? parts : [[]], unsent, shortened };
}

function byName(item: ReviewItem): ReviewItem {
  return { ...item, title: safe`${item.title}, ${item.about?.removed ?? 0} lines`, body: safe``, isCut: true };
}

/** A changed line that no message can hold. */
function withoutOverlongLines(item: ReviewItem, room: number, unsent: NotShown[]): ReviewItem[] {
  if (sizeOf(item) <= room) return [item];
  const most = room - (sizeOf(item) - item.body.length) - ', in part'.length;
  const lines = safeLines(item.body);
  const kept = lines.filter(({ length }) => length <= most);
  if (kept.length === lines.length && most > 0) return [item];
  unsent.push({
    path: redactWording(item.path),
    reason: phrase('overlong_lines', lines.length - kept.length),
    excused: false,
  });
  return kept.length > 0 ? [{ ...item, body: joinSafe(kept, safe`\n`), isCut: true }] : [];
}

export function doesNotFit(items: ReviewItem[], room: number, mostParts: number, [first]: NotShown[]): Failure {
  const size = (characters: number): string => Math.round(characters).toLocaleString('en');
  const cause =
    !first || isOverBudget(first)
      ? `The change has ${size(totalSize(items))} characters, and ${mostParts} parts (\`max_parts\`) hold ${size(mostParts * room)}.`
      : `${english(first.path)}: ${english(first.reason)}.`;
  return new DoesNotFit('change_does_not_fit', `${cause} Nothing was sent.`);
}
