import { groupBy } from '../../../shared/group-by.ts';
import { likeness, similarityIndex } from './similarity.ts';

/** One file across a change. A side is missing where it was added or deleted. */
export type Pair<Side> = { before?: Side; after?: Side };

type RenameSide = { oid: string; mode: string; text?: string; bytes?: Buffer };

/** Joins each added file with the deleted one that it came from, if any. */
export function joinRenames<P extends Pair<RenameSide>>(pairs: P[]): P[] {
  const deleted = pairs.filter(({ before, after }) => before && !after);
  const added = pairs.filter(({ before, after }) => after && !before);
  if (deleted.length === 0 || added.length === 0) return pairs;

  const origins = new Map<P, P>();
  const taken = new Set<P>();
  const join = (target: P, candidates: P[]): void => {
    const origin = candidates.find((pair) => !taken.has(pair) && typeOf(pair.before) === typeOf(target.after));
    if (!origin) return;
    origins.set(target, origin);
    taken.add(origin);
  };

  const byId = groupBy(deleted, ({ before }) => before?.oid);
  for (const pair of added) join(pair, byId.get(pair.after?.oid) ?? []);

  const alike = similarityIndex(
    deleted.filter((pair) => !taken.has(pair)),
    ({ before }) => before?.text ?? '',
  );
  for (const pair of added.filter((target) => !origins.has(target))) {
    // A source file with a stray byte in it is still that source file.
    const matches = alike(pair.after?.text ?? pair.after?.bytes?.toString('utf8', 0, 1 << 18) ?? '');
    join(
      pair,
      matches.filter((match) => likeness(match) >= 0.5).map(({ item }) => item),
    );
  }
  return pairs
    .filter((pair) => !taken.has(pair))
    .map((pair) => ({ ...pair, before: (origins.get(pair) ?? pair).before }));
}

/** A file, a link or a submodule. */
const typeOf = (side: RenameSide | undefined): string | undefined => side?.mode.slice(0, 2);
