// Which unchanged files bear on a change. Only a bounded number of likely ones is read, so the time that this takes
// does not grow with the repository.
import type { RevisionView } from '../evidence/revision-view.ts';
import { kindOf } from '../snapshot/file-kinds.ts';
import { byRarity, type NameWeights, sharedNames, weightOf } from './names.ts';
import { closenessTo, isCode, isTest, subjectOf } from './paths.ts';

const MOST_CANDIDATES = 1000;
const MOST_BYTES = 4_000_000;
const MOST_FILES = 6;
const RECENT_COMMITS = 300;
/** A commit that touches more than this says nothing about which files belong together. */
const SWEEPING_COMMIT = 20;

type OtherFiles = {
  /** The most relevant first, each with how closely its history and its name tie it to the change, from 0 to 1. */
  files: { path: string; tie: number }[];
  /** The change's names, weighed by how rare they are in the files that were read. */
  weights: NameWeights;
};

export async function findOtherFiles(view: RevisionView, changed: string[], names: NameWeights): Promise<OtherFiles> {
  const together = changedTogether(await view.recentCommits(RECENT_COMMITS), new Set(changed));
  const subjects = new Set(changed.map(subjectOf));
  const closeness = closenessTo(changed);
  const languages = new Set(changed.map(languageOf));
  const candidates: { path: string; tie: number; prior: number }[] = [];
  for (const path of view.allPaths()) {
    if (!languages.has(languageOf(path))) continue;
    const subject = subjectOf(path);
    const tie = Math.min((together.get(path) ?? 0) + (subjects.has(subject) ? 0.5 : 0), 1);
    candidates.push({ path, tie, prior: 2 * tie + (names.has(subject) ? 1 : 0) + closeness(path) });
  }
  const likely = candidates
    .sort((a, b) => b.prior - a.prior)
    .slice(0, MOST_CANDIDATES)
    .filter(({ path }) => isCode(path) && kindOf(path) === 'source' && !isTest(path) && view.allows(path));
  const texts = await view.peek(
    likely.map(({ path }) => path),
    MOST_BYTES,
  );
  const held = new Map([...texts].map(([path, text]) => [path, sharedNames(names, text)]));
  const weights = byRarity(names, held.values());
  const files = likely
    .map(({ path, tie }) => ({ path, tie, score: weightOf(held.get(path) ?? [], weights) * (1 + 2 * tie) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_FILES);
  return { files, weights };
}

/** For each file, about the share of the changed files' commits that touched it too. */
function changedTogether(commits: string[][], changed: Set<string>): Map<string, number> {
  const own = commits.filter((files) => files.length <= SWEEPING_COMMIT && files.some((path) => changed.has(path)));
  const shares = new Map<string, number>();
  for (const path of own.flat()) shares.set(path, (shares.get(path) ?? 0) + 1 / (own.length + 1));
  return shares;
}

const FAMILIES = [
  'c h cc cpp cxx hpp m mm',
  'js jsx mjs cjs ts tsx mts cts vue svelte',
  'java kt scala groovy',
  'py pyi',
];
const FAMILY = new Map(FAMILIES.flatMap((family) => family.split(' ').map((ending) => [ending, family])));

function languageOf(path: string): string {
  const ending = path.slice(path.lastIndexOf('.') + 1);
  return FAMILY.get(ending) ?? ending;
}
