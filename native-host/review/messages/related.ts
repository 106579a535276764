// The code around a part's changes and findings.
import { phrase } from '../../../shared/phrases.ts';
import { listing, rowsOf } from '../../context/pack/listing.ts';
import type { Subject } from '../../context/related/excerpt.ts';
import { relatedCode } from '../../context/related/related-code.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import type { Enclosed } from '../../dialogue/messages.ts';
import { redact } from '../../guard/redact.ts';
import { safe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import type { ReviewItem } from './items.ts';

/** The part's items, each changed file with its context, and then the other files. */
export async function withRelatedCode(
  snapshot: Snapshot,
  part: ReviewItem[],
  room: number,
  given: string[],
): Promise<{ sections: Enclosed[]; pieces: string[] }> {
  const subjects = subjectsIn(part);
  const excerpts = new Map(
    (await relatedCode(snapshot, [...subjects.values()], { room, given: new Set(given) })).map((each) => [
      each.path,
      each,
    ]),
  );
  const own = part.map((item) => {
    const excerpt = item.change && !item.isCut ? excerpts.get(item.file) : undefined;
    return excerpt
      ? { ...item, body: listing(subjects.get(item.file)?.rows ?? [], excerpt.lines, excerpt.shown) }
      : item;
  });
  const changed = new Set(snapshot.files.map(({ path }) => path));
  const others = [...excerpts.values()]
    .filter(({ path, shown }) => shown.size > 0 && !part.some(({ change }) => change?.path === path))
    .map(({ path, lines, shown }): Enclosed => ({
      path: phrase('context', path),
      title: safe`${safeName(path)} (${changed.has(path) ? safe`context only` : safe`unchanged; context only`})`,
      body: listing([], lines, shown),
      excused: true,
      about: { role: 'context', path: redact(path) },
    }));
  return {
    sections: [...own.filter(({ finding }) => finding), ...own.filter(({ finding }) => !finding), ...others],
    pieces: [...excerpts.values()].flatMap((excerpt) => excerpt.piecesShown()),
  };
}

/** The lines that need context, by file. A file that is cut gets none. */
function subjectsIn(part: ReviewItem[]): Map<string, Subject> {
  const subjects = new Map<string, Subject>();
  for (const { file, change, isCut } of part)
    if (change?.kind === 'source' && !isCut) subjects.set(file, { path: file, rows: rowsOf(change.diff) });
  const isCut = (path: string): boolean => part.some((item) => item.change && item.isCut && item.file === path);
  for (const { file, line, verified, removed } of part.flatMap(({ finding }) => finding ?? [])) {
    if (!verified || removed || line === null || isCut(file)) continue;
    const subject = subjects.get(file) ?? { path: file, rows: [] };
    subjects.set(file, { ...subject, marks: [...(subject.marks ?? []), line] });
  }
  return subjects;
}
