// Searches of a revision. Matches are found in redacted text only, so that no answer tells whether a guess at a secret
// was right.
import { Script } from 'node:vm';
import { groupBy } from '../../../shared/group-by.ts';
import { phrase } from '../../../shared/phrases.ts';
import type { Refused } from '../../guard/read-file.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { asRequested } from '../../guard/untag.ts';
import { startTimer } from '../../system/timer.ts';
import { type LineSpan, linesOf, listing } from '../pack/listing.ts';
import type { Section } from '../pack/pack.ts';
import { definesName, Outline } from '../related/outline.ts';
import type { EvidenceRequest } from './requests.ts';
import type { View } from './view.ts';

const FILES_AT_ONCE = 200;
const MOST_HITS = 60;
const MOST_DEFINITIONS = 5;
const LONGEST_DEFINITION = 300;
const LINES_AROUND = 10;
/** With more hits than this, the lines around them shrink, so that all are listed. */
const HITS_IN_FULL = 20;
const AROUND_MATCH = 150;
/** For all files together, and for the pattern alone on one batch of them. */
const SEARCH_MS = 20_000;
const PATTERN_MS = 2000;

type Hit = { path: string; lines: SafeText[]; line: number };
type Hits = { hits: Hit[]; /** Why there may be more. */ cut?: SafeText };

export async function search(
  view: View,
  request: Extract<EvidenceRequest, { type: 'search' }>,
): Promise<Section[] | Refused> {
  const { text, regex, ignore_case: ignoresCase, path } = request;
  if (text.trim() === '' || /[\0\r\n]/.test(text)) return { refused: 'the text must be one line that is not empty' };
  const pattern = compile(regex ? text : text.replaceAll(/[^\w\s]/g, '\\$&'), ignoresCase);
  if ('refused' in pattern) return pattern;
  // Narrowing by the unredacted text would let a pattern such as `REDACTED|abc` test a guess.
  const paths = await within(view, path, regex || ignoresCase ? view.paths() : await view.mayContain(text));
  if ('refused' in paths) return paths;
  const found = await scan(view, paths, (line) => pattern.test(line), MOST_HITS);
  if ('refused' in found) return found;
  const trimmed = (line: SafeText): SafeText => {
    const start = Math.max((regex ? 0 : line.toLowerCase().indexOf(text.toLowerCase())) - AROUND_MATCH, 0);
    const end = start + text.length + 2 * AROUND_MATCH;
    return safe`${start > 0 ? safe`…` : safe``}${sliceSafe(line, start, end)}${end < line.length ? safe`…` : safe``}`;
  };
  const reach = Math.min(Math.round((LINES_AROUND * HITS_IN_FULL) / found.hits.length), LINES_AROUND);
  const around = ({ line, lines }: Hit): LineSpan => [Math.max(line - reach, 1), Math.min(line + reach, lines.length)];
  return sectionsOf(safe`Lines with ${quoted(text)}`, found, around, trimmed);
}

export async function definitions(
  view: View,
  request: Extract<EvidenceRequest, { type: 'definition' }>,
): Promise<Section[] | Refused> {
  // Models write `Cart.total` and `total()`.
  const name = request.name.match(/[\w$]+/g)?.at(-1);
  if (!name) return { refused: 'not a name' };
  const paths = await within(view, request.path, await view.mayContain(name));
  if ('refused' in paths) return paths;
  const found = await scan(view, paths, (line) => definesName(line, name), MOST_DEFINITIONS);
  if ('refused' in found) return found;
  // The patterns do not know every language, and the uses are the next best answer.
  if (found.hits.length === 0) return search(view, { type: 'search', text: name, path: request.path });
  return sectionsOf(safe`Definitions of ${quoted(name)}`, found, ({ lines, line }) => {
    const [from, to] = new Outline(lines).statementAt(line);
    return [from, Math.min(to, from + LONGEST_DEFINITION)];
  });
}

const quoted = (text: string): SafeText => asRequested(() => redact(JSON.stringify(text)));

function compile(source: string, ignoresCase = false): RegExp | Refused {
  // Most engines other than JavaScript's take the flag inside the pattern.
  const bare = source.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(bare, ignoresCase || bare !== source ? 'i' : '');
  } catch (error) {
    return { refused: (error as Error).message };
  }
}

/** `where` is a file, a folder or a glob. */
async function within(view: View, where: string | undefined, paths: string[]): Promise<string[] | Refused> {
  const wanted = where?.replace(/^\.?\/|^\.$/, '').replace(/\/$/, '');
  if (!wanted) return paths;
  const { default: picomatch } = await import('picomatch');
  if ((wanted.match(/\*+/g)?.length ?? 0) > 4) return { refused: 'the path has more than 4 wildcards' };
  const isMatch = picomatch(wanted, { dot: true, basename: !wanted.includes('/'), noextglob: true });
  const isWanted = (path: string): boolean => `${path}/`.startsWith(`${wanted}/`) || isMatch(path);
  const found = paths.filter(isWanted);
  // "No hits" would tell the model that the text is not there.
  if (found.length > 0 || view.paths().some(isWanted)) return found;
  return { refused: "no file matches the path, which starts at the repository's top folder" };
}

const RUN = new Script('run()');

async function scan(
  view: View,
  paths: string[],
  matches: (line: string) => boolean,
  most: number,
): Promise<Hits | Refused> {
  const hits: Hit[] = [];
  const limit = startTimer(SEARCH_MS).unref();
  for (let start = 0; start < paths.length && hits.length <= most; start += FILES_AT_ONCE) {
    if (limit.left() === 0)
      return {
        hits,
        cut: safe`in the first ${start} of ${paths.length} files, after which time ran out; give a "path"`,
      };
    const batch = paths.slice(start, start + FILES_AT_ONCE);
    const contents = await view.read(batch);
    const run = (): void => {
      for (const [index, content] of contents.entries()) {
        const lines = 'text' in content && hits.length <= most ? linesOf(content.text) : [];
        for (const [at, line] of lines.entries())
          if (matches(line)) hits.push({ path: batch[index] as string, lines, line: at + 1 });
      }
    };
    try {
      // Only a script can be stopped in the middle of a pattern that backtracks without end.
      RUN.runInNewContext({ run }, { timeout: PATTERN_MS });
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      return { refused: 'the pattern takes too long; use a simpler one' };
    }
  }
  return hits.length > most ? { hits: hits.slice(0, most), cut: safe`and more; narrow the request` } : { hits };
}

function sectionsOf(
  what: SafeText,
  { hits, cut }: Hits,
  spanOf: (hit: Hit) => LineSpan,
  show = (line: SafeText): SafeText => line,
): Section[] {
  const files = [...groupBy(hits, ({ path }) => path)].map(([path, own]): Section => {
    const lines = [...(own[0] as Hit).lines];
    const numbers = new Set(
      own.map(spanOf).flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, at) => from + at)),
    );
    for (const number of numbers) lines[number - 1] = show(lines[number - 1] as SafeText);
    return { path, title: safeName(path), body: listing([], lines, numbers) };
  });
  const title = cut ? safe`${what}: ${hits.length}, ${cut}` : safe`${what}: ${hits.length}`;
  return [{ path: phrase('match_count'), title, body: safe`` }, ...files];
}
