// Shares a change out among as few messages as it fits in. It does no I/O.
import { groupBy } from '../../../shared/group-by.ts';
import { type Section, sizeOf, splitSection, totalSize } from '../../context/pack/pack.ts';
import { isCode, isTest, subjectOf } from '../../context/related/paths.ts';
import { safe } from '../../guard/safe-text.ts';

/** `file` is the changed file that it belongs with. */
export type PartItem = Section & { file: string };

/** From the best for a reader to the tightest: whole groups in order, whole files wherever there is room, files cut. */
const METHODS = ['groups', 'files', 'lines'] as const;
type Method = (typeof METHODS)[number];

/** A piece of a file with less room than this is not worth its heading. */
const LEAST_PIECE = 300;

/** The parts are about equally full, which leaves each the most room for context. Every line must fit in `room`. */
export function splitIntoParts<Item extends PartItem>(items: Item[], room: number): Item[][] {
  const groups = relatedGroups(items);
  const counts = METHODS.map((method) => fill(groups, room, method)?.length ?? Infinity);
  const fewest = Math.min(...counts);
  const method = METHODS[counts.indexOf(fewest)] as Method;
  let [tooSmall, enough] = [room / 3, room];
  while (fewest > 1 && enough - tooSmall > room / 50) {
    const middle = Math.floor((tooSmall + enough) / 2);
    if (fill(groups, middle, method)?.length === fewest) enough = middle;
    else tooSmall = middle;
  }
  return (fill(groups, enough, method) ?? []).map((part) => part.toSorted((a, b) => rankOf(a.file) - rankOf(b.file)));
}

/** Source, then tests, then the rest. */
const rankOf = (path: string): number => (isTest(path) ? 1 : isCode(path) ? 0 : 2);

/** A source file with its header and its tests, in the order of their folders. */
function relatedGroups<Item extends PartItem>(items: Item[]): Item[][] {
  const sorted = items.toSorted(
    (a, b) => rankOf(a.file) - rankOf(b.file) || Number(a.file > b.file) - Number(a.file < b.file),
  );
  const sources = groupBy(
    sorted.map(({ file }) => file).filter((file) => rankOf(file) === 0),
    subjectOf,
  );
  const stem = (path: string): string => path.replace(/\.[^./]*$/, '');
  const groupOf = ({ file }: Item): string => {
    const stems = [...new Set(isTest(file) ? sources.get(subjectOf(file))?.map(stem) : [])];
    const beside = stems.find((each) => file.startsWith(each));
    return beside ?? (stems.length === 1 ? (stems[0] as string) : stem(file));
  };
  return [...groupBy(sorted, groupOf).values()];
}

type Filling<Item> = { items: Item[]; free: number };

/** Nothing, if this method cannot do it in this room. */
function fill<Item extends PartItem>(groups: Item[][], room: number, method: Method): Item[][] | undefined {
  const parts: Filling<Item>[] = [];
  function add(items: Item[], part = parts.at(-1)): void {
    const size = totalSize(items);
    if (!part || size > part.free) parts.push((part = { items: [], free: room }));
    part.items.push(...items);
    part.free -= size;
  }
  for (const unit of method === 'groups' ? groups : groups.flat().map((item) => [item])) {
    const size = totalSize(unit);
    const pieces = method === 'lines' ? piecesOf(unit[0] as Item, parts.at(-1)?.free ?? 0, room) : undefined;
    if (!pieces && size > room) return undefined;
    if (pieces) for (const piece of pieces) add([piece]);
    else add(unit, method === 'files' ? parts.find(({ free }) => size <= free) : undefined);
  }
  return parts.map(({ items }) => items);
}

/** Cuts an item so that it fills what is `free` of one part, and then whole parts. */
function piecesOf<Item extends PartItem>(item: Item, free: number, room: number): Item[] | undefined {
  if (sizeOf(item) <= free) return [item];
  const pieces: Item[] = [];
  let rest: Item = { ...item, title: safe`${item.title}, in part`, isCut: true };
  for (let space = free < LEAST_PIECE ? room : free; rest.body !== ''; space = room) {
    const [body, after] = splitSection(rest, space);
    if (body === '' && space === room) return undefined;
    if (body !== '') pieces.push({ ...rest, body });
    rest = { ...rest, body: after };
  }
  return pieces.length > 1 ? pieces : undefined;
}
