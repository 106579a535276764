import { Failure } from '../../shared/errors/index.ts';
import { exclusively } from '../jobs/tickets.ts';
import { statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';

/** Counts one search against this local day, or refuses it. A limit of 0 is none. */
export function countSearch(limit: number): Promise<void> {
  return exclusively(['search-count'], () => {
    const path = statePath('search', 'count.json');
    const day = new Date().toDateString();
    const stored = peekStored<{ day: string; count: number }>(path);
    const count = stored?.day === day ? stored.count : 0;
    if (limit > 0 && count >= limit) throw new Failure('daily_limit', `Today's limit of ${limit} searches is reached.`);
    writeStored(path, { day, count: count + 1 });
  });
}
