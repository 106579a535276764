// Checks a finding's file, line and quote against the snapshot.
import type { Finding } from '../../../shared/job.ts';
import type { Snapshot } from '../../context/snapshot.ts';
import type { Claim } from '../reply.ts';
import { type Match, QuotedText, readingsOf, withoutSigns } from './quotes.ts';

type Place = Pick<Finding, 'file' | 'line' | 'verified'> & Partial<Pick<Match, 'surroundings'>>;

type Locate = (claim: Pick<Claim, 'file' | 'line' | 'quote'>) => Promise<Place>;

export function locatorFor(snapshot: Snapshot): Locate {
  const read = new Map<string, QuotedText[]>();
  let diffs: { path: string; text: QuotedText }[] | undefined;

  /** The old side comes second: a finding may be about what the change removed. */
  async function sidesOf(file: string): Promise<QuotedText[]> {
    if (!read.has(file)) {
      const { after, before } = await snapshot.texts(file);
      read.set(
        file,
        [...new Set([after, before])].flatMap((text) => (text ? new QuotedText(text) : [])),
      );
    }
    return read.get(file) ?? [];
  }

  /** The one changed file that holds a quote, if only one does. */
  function holderOf(quotes: string[]): string[] {
    diffs ??= snapshot.files.map(({ path, diff }) => ({ path, text: new QuotedText(withoutSigns(diff)) }));
    const holders = diffs.filter(({ text }) => text.find(quotes, null));
    return holders.length === 1 ? holders.map(({ path }) => path) : [];
  }

  async function search(files: string[], quotes: string[], line: number | null): Promise<Place | undefined> {
    for (const file of new Set(files)) {
      for (const side of await sidesOf(file)) {
        const match = side.find(quotes, line);
        if (match) return { file, ...match, verified: true };
      }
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
