// Fits a change into the parts that are allowed, and says what does not fit. It does no I/O.
import type { Failure } from '../../../shared/errors/index.ts';
import type { NotShown } from '../../../shared/job.ts';
import { english, phrase, type Wording } from '../../../shared/phrases.ts';
import { isOverBudget, sizeOf, totalSize } from '../../context/pack/pack.ts';
import { DoesNotFit } from '../../dialogue/message-size.ts';
import { redactWording } from '../../guard/redact.ts';
import { joinSafe, safe, safeLines } from '../../guard/safe-text.ts';
import type { ReviewItem } from './items.ts';
import { splitIntoParts } from './parts.ts';

export type Layout = {
  parts: ReviewItem[][];
  /** What does not fit in the parts that are allowed. */
  unsent: NotShown[];
  /** Deleted files that go by name and size alone, since that saves a message. */
  shortened: NotShown[];
};

/** A smaller deletion is always shown. It saves next to nothing, and may be the one line that guarded a route. */
const SHORTEST_BY_NAME = 1000;

type Attempt = Omit<Layout, 'shortened'> & { messages: number };

export function layOut(items: ReviewItem[], room: number, mostParts: number): Layout {
  const largestFirst = items
    .filter(
      ({ change, body }) => change?.status === 'deleted' && change.kind !== 'summary' && body.length > SHORTEST_BY_NAME,
    )
    .sort((a, b) => b.body.length - a.body.length);
  function shortening(count: number): Attempt {
    const named = new Set(largestFirst.slice(0, count));
    return attempt(
      items.map((item) => (named.has(item) ? byName(item) : item)),
      room,
      mostParts,
    );
  }

  // The fewest deleted files that must go by name, to save as much as all of them would.
  const best = shortening(largestFirst.length);
  let [fewest, enough, chosen] = [0, largestFirst.length, best];
  while (fewest < enough) {
    const middle = Math.floor((fewest + enough) / 2);
    const tried = shortening(middle);
    if (tried.messages <= best.messages && tried.unsent.length <= best.unsent.length)
      [enough, chosen] = [middle, tried];
    else fewest = middle + 1;
  }
  const reason = phrase('deleted_by_name');
  const shortened = largestFirst
    .slice(0, enough)
    .map(({ path }) => ({ path: redactWording(path), reason, excused: true }));
  return { parts: chosen.parts.length > 0 ? chosen.parts : [[]], unsent: chosen.unsent, shortened };
}

function attempt(items: ReviewItem[], room: number, mostParts: number): Attempt {
  const unsent: NotShown[] = [];
  const all = splitIntoParts(
    items.flatMap((item) => withoutOverlongLines(item, room, unsent)),
    room,
  );
  const pathsIn = (parts: ReviewItem[][]): Set<Wording> => new Set(parts.flat().map(({ path }) => path));
  const parts = all.slice(0, mostParts);
  const begun = pathsIn(parts);
  for (const path of pathsIn(all.slice(mostParts)))
    unsent.push({ path: redactWording(path), reason: phrase(begun.has(path) ? 'cut' : 'over_budget'), excused: false });
  return { parts, unsent, messages: all.length };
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
