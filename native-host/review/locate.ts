// Checks a finding's file, line and quote against the snapshot.
import type { Finding } from '../../shared/job.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import type { Claim } from '../dialogue/reply.ts';
import { QuotedText, readingsOf, withoutSigns } from './quotes.ts';

/** Anything shorter, such as `return null;`, could stand in another file by chance. */
const TELLING_QUOTE = 16;

type Place = Pick<Finding, 'file' | 'line' | 'verified' | 'removed'>;

type Locate = (claim: Pick<Claim, 'file' | 'line' | 'quote'>) => Promise<Place>;

export function locatorFor(snapshot: Snapshot): Locate {
  const read = new Map<string, Promise<QuotedText[]>>();
  let diffs: { path: string; text: QuotedText }[] | undefined;

  /** The new text, then the old. */
  function sidesOf(file: string): Promise<QuotedText[]> {
    const sides =
      read.get(file) ??
      snapshot.texts(file).then(({ after = '', before = '' }) => [after, before].map((text) => new QuotedText(text)));
    read.set(file, sides);
    return sides;
  }

  /** The one changed file that holds a quote, if only one does. */
  function holderOf(quotes: string[]): string[] {
    diffs ??= snapshot.files.map(({ path, diff }) => ({ path, text: new QuotedText(withoutSigns(diff)) }));
    const telling = quotes.filter(({ length }) => length >= TELLING_QUOTE);
    const holders = diffs.filter(({ text }) => text.find(telling, null));
    return holders.length === 1 ? holders.map(({ path }) => path) : [];
  }

  async function search(files: string[], quotes: string[], line: number | null): Promise<Place | undefined> {
    for (const file of new Set(files)) {
      const [after, before] = (await sidesOf(file)).map((side) => side.find(quotes, line));
      if (after) return { file, line: after, verified: true };
      if (before) return { file, line: before, verified: true, removed: true };
    }
    return undefined;
  }

  return async (claim) => {
    const [, named = claim.file, suffix] = /^(.+):(\d{1,9})(?:-\d+)?$/.exec(claim.file) ?? [];
    const line = claim.line ?? (suffix ? Number(suffix) : null);
    const quotes = readingsOf(claim.quote);
    const found =
      (await search(pathsFor(snapshot, claim.file, named), quotes, line)) ??
      (await search(holderOf(quotes), quotes, line));
    return found ?? { file: named, line, verified: false };
  };
}

/** The paths that a name may mean: models add `./`, a diff's `b/` or the workspace's own path, and drop folders. */
function pathsFor({ files }: Snapshot, given: string, named: string): string[] {
  const plain = named.replaceAll('\\', '/').replace(/^\.\//, '');
  const exact = files.filter(({ path, oldPath }) => [given, plain].includes(path) || oldPath === plain);
  const similar = files.filter(({ path }) => path.endsWith(`/${plain}`) || plain.endsWith(`/${path}`));
  const [first, last] = [exact, similar].map((group) => group.map(({ path }) => path)) as [string[], string[]];
  // An absolute name of a changed file gives way to its path in the repository.
  return plain.startsWith('/') ? [...last, plain] : [...first, plain, ...last].filter(Boolean);
}
