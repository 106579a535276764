// Which source files a request in plain words is about, such as "warn when the CLI runs on an old Node".
import type { View } from '../evidence/view.ts';
import { kindOf } from '../snapshot/file-kinds.ts';
import { isCode, isTest } from './paths.ts';

const MOST = { words: 40, candidates: 2000, bytes: 12_000_000, files: 5 };
/** A file is left out if it scores no more than this share of the best one. */
const LEAST_SHARE = 0.6;
/** BM25's constants: how soon repeats of a word stop counting, and how much a file's length counts against it. */
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.4;

const STOP_WORDS = new Set(
  'add also and are can for from has have into its let make not plan should that the this too what when which with'.split(
    ' ',
  ),
);

type Ranked = { path: string; score: number };

/** In lower case, and without the endings that code seldom shares with a sentence. */
export function wordsOf(request: string): string[] {
  const names = request.toLowerCase().match(/[a-z][\w-]+/g) ?? [];
  // `create-app` counts as a whole, and by its parts.
  const words = names
    .flatMap((name) => [name, ...name.split(/[_-]/)])
    .filter((word) => word.length > 2 && !STOP_WORDS.has(word));
  const stems = words.map((word) => word.replace(/(?<=.{4})(?:ing|ed|es|s|e)$/, ''));
  return [...new Set(stems)].slice(0, MOST.words);
}

/** The best first. In a large repository, only the files with the likeliest paths are read. */
export async function filesAbout(view: View, request: string): Promise<string[]> {
  const words = wordsOf(request);
  const sources = view.paths().filter((path) => isCode(path) && kindOf(path) === 'source' && !isTest(path));
  const candidates = rankFiles(words, sources, new Map())
    .slice(0, MOST.candidates)
    .map(({ path }) => path);
  const files = rankFiles(words, candidates, await view.peek(candidates, MOST.bytes));
  const least = (files[0]?.score ?? 0) * LEAST_SHARE;
  return files
    .filter(({ score }) => score > least)
    .slice(0, MOST.files)
    .map(({ path }) => path);
}

/** BM25 over each file's text, plus the rare words of its path. A word also counts inside a name, as in `LockedFile`. */
export function rankFiles(words: string[], paths: string[], texts: Map<string, string>): Ranked[] {
  const files = paths.map((path) => ({
    path,
    name: path.toLowerCase(),
    text: (texts.get(path) ?? '').toLowerCase(),
    score: 0,
  }));
  const usualLength = files.reduce((sum, { text }) => sum + text.length, 1) / files.length;
  const rarity = (holders: number): number => Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5));
  for (const word of words) {
    const named = files.filter(({ name }) => name.includes(word));
    for (const file of named) file.score += rarity(named.length);

    const holders = files.filter(({ text }) => text.includes(word));
    for (const file of holders) {
      const count = file.text.split(word).length - 1;
      const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * file.text.length) / usualLength;
      file.score += (rarity(holders.length) * count * (SATURATION + 1)) / (count + SATURATION * length);
    }
  }
  return files.sort((a, b) => b.score - a.score);
}
