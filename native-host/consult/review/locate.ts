// Checks a finding's file, line and quote against the snapshot.
import type { Finding } from '../../../shared/job.ts';
import type { Snapshot } from '../../context/snapshot.ts';
import { redact } from '../../guard/redact.ts';
import type { Claim } from '../reply.ts';

const AROUND = 2;

export type Place = Pick<Finding, 'file' | 'line' | 'verified'> & { surroundings?: string };

type Match = { line: number; surroundings: string };

export async function locate(snapshot: Snapshot, claim: Pick<Claim, 'file' | 'line' | 'quote'>): Promise<Place> {
  const [, named = claim.file, suffix] = /^(.+?):(\d{1,9})(?:[-:]\d+)?$/.exec(claim.file) ?? [];
  const line = claim.line ?? (suffix ? Number(suffix) : null);
  const quotes = readingsOf(claim.quote);
  const search = async (file: string): Promise<Place | undefined> => {
    const { after, before } = await snapshot.texts(file);
    // A finding may be about what the change removed.
    const match = nearest(after, quotes, line) ?? nearest(before, quotes, line);
    return match && { file, ...match, verified: true };
  };

  for (const file of quotes.length > 0 ? namesFor(snapshot, claim.file, named) : []) {
    const place = await search(file);
    if (place) return place;
  }
  const [holder, another] = snapshot.files.filter(({ diff }) => nearest(withoutSigns(diff), quotes, null));
  return (holder && !another && (await search(holder.path))) || { file: claim.file, line, verified: false };
}

/** The paths that a name may mean: models add `./`, a diff's `b/` or the workspace's own path, and drop folders. */
function namesFor({ files }: Snapshot, given: string, named: string): Set<string> {
  const plain = named.replaceAll('\\', '/').replace(/^\.\//, '');
  const changed = files.filter(
    ({ path, oldPath }) => oldPath === plain || `/${path}`.endsWith(`/${plain}`) || plain.endsWith(`/${path}`),
  );
  const exact = files.some(({ path }) => path === given) ? [given] : [];
  const renamed = changed.filter(({ oldPath }) => oldPath === plain);
  return new Set(
    [...exact, ...renamed.map(({ path }) => path), plain, ...changed.map(({ path }) => path)].filter(Boolean),
  );
}

/** A quote as given, and without what a diff, an evidence listing or Markdown put around it. */
function readingsOf(quote: string): string[] {
  const bare = quote.trim().replace(/^`+([^`]+)`+$/, '$1');
  const newSide = withoutSigns(bare.replaceAll(/^-.*$/gm, ''));
  const readings = [quote, bare, withoutSigns(bare), newSide, bare.replaceAll(/^\d+: /gm, ''), redact(bare)];
  return [...new Set(readings.map(squash))].filter(Boolean);
}

const withoutSigns = (diff: string): string => diff.replaceAll(/^[+-]/gm, '');

/** Leaves out what does not survive the trip: spacing, backslashes, `__` as against `**`, and defused addresses. */
function squash(text: string): string {
  return text
    .replaceAll(/[\s\\]/g, '')
    .replaceAll('_', '*')
    .replaceAll(/\[([:.@])\]/g, '$1');
}

/** Where a quote stands. Of several places, the one nearest to the claimed line. */
function nearest(text: string | undefined, quotes: string[], claimed: number | null): Match | undefined {
  if (text === undefined || quotes.length === 0) return undefined;
  const lines = text.split('\n');
  const squashed = lines.map(squash);
  const whole = squashed.join('');
  const quote = quotes.find((reading) => whole.includes(reading));
  if (quote === undefined) return undefined;

  const [lineAtStart, lineAtEnd] = [lineCounter(squashed), lineCounter(squashed)];
  const wanted = claimed ?? 0;
  let best = -Infinity;
  for (let at = whole.indexOf(quote); at >= 0 && best < wanted; at = whole.indexOf(quote, at + quote.length)) {
    const [first, last] = [lineAtStart(at), lineAtEnd(at + quote.length - 1)];
    const line = first <= wanted && wanted <= last ? wanted : first;
    if (Math.abs(line - wanted) < Math.abs(best - wanted)) best = line;
    else if (line > wanted) break;
  }
  return { line: best, surroundings: lines.slice(Math.max(best - 1 - AROUND, 0), best + AROUND).join('\n') };
}

/** Turns offsets, given in rising order, into line numbers. */
function lineCounter(lines: string[]): (offset: number) => number {
  let [line, end] = [0, 0];
  return (offset) => {
    while (end <= offset) end += lines[line++]?.length ?? Infinity;
    return line;
  };
}
