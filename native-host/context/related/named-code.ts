// The code that a question is about, so that the model need not spend a message asking for it.
import { phrase } from '../../../shared/phrases.ts';
import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { type Displayed, remarksOn, shownRange } from '../display/display.ts';
import type { View } from '../evidence/view.ts';
import { type LineSpan, listing } from '../pack/listing.ts';
import type { Section } from '../pack/pack.ts';
import { kindOf } from '../snapshot/file-kinds.ts';
import { Excerpt } from './excerpt.ts';
import { wordsOf } from './files-about.ts';
import { type Place, placesIn, symbolsIn } from './mentions.ts';
import { byRarity, weightOf } from './names.ts';
import { definesName } from './outline.ts';
import { isCode, isTest, subjectOf } from './paths.ts';

const MOST = { places: 24, symbols: 10, filesOfSymbol: 40, definitions: 3, uses: 12 };
/** In characters. Of what is longer, only the lines near a frame or the best pieces are shown. */
const LONGEST = { atFrame: 5000, definition: 16_000, namedFile: 24_000, fileAbout: 12_000 };
const AROUND_USE = 4;

type Asked = {
  /** The user's words. */
  request: string;
  /** In these, only a path with a line counts, as in a stack trace. */
  logs: string[];
  /** Files that the request seems to be about, though it does not name them. */
  about: string[];
};

type NamedSection = Section & { file: string };

type File = { excerpt: Excerpt; displayed: Displayed };
type Hit = { excerpt: Excerpt; line: number };

/** The most telling first: frames, definitions, named files, uses, and the files that it seems to be about. */
export async function namedCode(view: View, { request, logs, about }: Asked, room: number): Promise<NamedSection[]> {
  const paths = view.paths();
  const frames = placesIn(logs.join('\n'), paths).filter(({ line }) => line !== undefined);
  const places = [...fromBothEnds(placesIn(request, paths)), ...fromBothEnds(frames)].slice(0, MOST.places);
  const files = new Map<string, File>();
  const open = (wanted: string[]): Promise<Excerpt[]> => openFiles(view, wanted, files);
  await open([...places.map(({ path }) => path), ...about]);

  const { definitions, uses } = await findSymbols(view, symbolsIn(request).slice(0, MOST.symbols), open);
  let free = room;
  function show(excerpt: Excerpt, spans: LineSpan[], most: number): number {
    const cost = excerpt.showFirstThatFits(spans, Math.min(most, free));
    free -= cost;
    return cost;
  }
  function showBest(excerpt: Excerpt, span: LineSpan, most: number): void {
    if (show(excerpt, [span], most) > 0) return;
    let left = most / 2;
    for (const piece of piecesAbout(request, excerpt, span)) left -= show(excerpt, [piece], left);
  }
  function showFile(path: string, most: number): void {
    const excerpt = files.get(path)?.excerpt;
    if (excerpt) showBest(excerpt, [1, excerpt.lines.length], most);
  }

  for (const { path, line } of places) {
    const file = files.get(path);
    const [shown] = file && line ? shownRange(file.displayed, line, line) : [];
    if (file && shown) show(file.excerpt, file.excerpt.outline.enclosing(shown), LONGEST.atFrame);
  }
  for (const { excerpt, line } of definitions) showBest(excerpt, excerpt.outline.statementAt(line), LONGEST.definition);
  for (const { path, line } of places) if (line === undefined) showFile(path, LONGEST.namedFile);
  for (const { excerpt, line } of uses) show(excerpt, [[Math.max(line - AROUND_USE, 1), line + AROUND_USE]], free);
  for (const path of about) showFile(path, LONGEST.fileAbout);
  return [...files.values()].filter(({ excerpt }) => excerpt.shown.size > 0).map(sectionOf);
}

/** Most languages print the failing frame first, and Python prints it last. */
function fromBothEnds(places: Place[]): Place[] {
  const distance = (index: number): number => Math.min(index, places.length - 1 - index);
  return [...places.entries()].sort(([a], [b]) => distance(a) - distance(b)).map(([, place]) => place);
}

/** Reads those that are not among `files` yet. One that may not be shown is passed over. */
async function openFiles(view: View, wanted: string[], files: Map<string, File>): Promise<Excerpt[]> {
  const paths = [...new Set(wanted)].filter((path) => !files.has(path));
  const contents = paths.length > 0 ? await view.read(paths) : [];
  for (const [index, displayed] of contents.entries()) {
    const path = paths[index] as string;
    if ('text' in displayed) files.set(path, { displayed, excerpt: new Excerpt({ path, rows: [] }, displayed.text) });
  }
  return wanted.flatMap((path) => files.get(path)?.excerpt ?? []);
}

async function findSymbols(
  view: View,
  names: string[],
  open: (paths: string[]) => Promise<Excerpt[]>,
): Promise<{ definitions: Hit[]; uses: Hit[] }> {
  const found = { definitions: [] as Hit[], uses: [] as Hit[] };
  for (const name of names) {
    const holders = (await view.mayContain(name)).filter((path) => isCode(path) && kindOf(path) === 'source');
    const excerpts = await open(likeliestFirst(holders, name).slice(0, MOST.filesOfSymbol));
    const word = new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`);
    const hits = excerpts.flatMap((excerpt) =>
      excerpt.lines.flatMap((text, index) => (word.test(text) ? { excerpt, line: index + 1, text } : [])),
    );
    const definitions = hits.filter(({ text }) => definesName(text, name));
    // A name that the project does not define, such as "GitHub", is no symbol of its own.
    if (definitions.length === 0 && hits.length > MOST.uses) continue;
    found.definitions.push(...definitions.slice(0, MOST.definitions));
    const uses = hits.filter((hit) => !definitions.includes(hit) && !/^\s*(?:import|from|use)\b/.test(hit.text));
    found.uses.push(...uses.slice(0, MOST.uses));
  }
  return found;
}

function likeliestFirst(paths: string[], name: string): string[] {
  const plain = (word: string): string => word.toLowerCase().replaceAll(/[_-]/g, '');
  function rankOf(path: string): number {
    if (isTest(path)) return 2;
    return plain(subjectOf(path)) === plain(name) ? 0 : 1;
  }
  return paths.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** The pieces of a long span: its start, and then those that share the rarest words with the request. */
function piecesAbout(request: string, excerpt: Excerpt, [from, to]: LineSpan): LineSpan[] {
  const words = wordsOf(request);
  const within = excerpt.outline.pieces().filter((span) => span[1] >= from && span[0] <= to);
  const pieces = within.map((span) => {
    const text = excerpt.text(span).toLowerCase();
    return { span, held: new Set(words.filter((word) => text.includes(word))) };
  });
  const weights = byRarity(
    new Map(words.map((word) => [word, 1])),
    pieces.map(({ held }) => held),
  );
  const ranked = pieces
    .filter(({ held }) => held.size > 0)
    .sort((a, b) => weightOf(b.held, weights) - weightOf(a.held, weights));
  return [...within.slice(0, 1), ...ranked.map(({ span }) => span)];
}

function sectionOf({ excerpt: { path, lines, shown }, displayed }: File): NamedSection {
  const extent: SafeText = shown.size === lines.length ? safe`whole` : safe`${shown.size} of ${lines.length} lines`;
  return {
    file: path,
    path: phrase('context', path),
    title: safe`${safeName(path)} (${joinSafe([extent, ...remarksOn(displayed)], safe`; `)})`,
    body: listing([], lines, shown),
    excused: true,
  };
}
