// Names tie a change to the code that it bears on. A rare name says more than a common one.
import type { DiffRow } from '../pack/listing.ts';

const NAME = /[A-Za-z_]\w{2,}/g;
const LINE_COMMENT = /^\s*(?:\/\/|\* |# )/;

const ON_BOTH_SIDES = 0.6;
const RARITY = 0.8;

/** How much each name says about the change. */
export type NameWeights = Map<string, number>;

export const namesIn = (text: string): string[] => text.match(NAME) ?? [];

/** A name that the change brings in or takes out counts most, then the others on its lines. */
export function changedNames(diffs: DiffRow[][]): NameWeights {
  const weights: NameWeights = new Map();
  for (const rows of diffs) {
    const [added, removed] = [namesOnSide(rows, '+'), namesOnSide(rows, '-')];
    for (const name of [...added, ...removed])
      raise(weights, name, added.has(name) && removed.has(name) ? ON_BOTH_SIDES : 1);
  }
  return weights;
}

/** The words of a comment, such as a new file's licence, are not names. */
function namesOnSide(rows: DiffRow[], side: '+' | '-'): Set<string> {
  const names = new Set<string>();
  let isInComment = false;
  for (const { sign, text } of rows) {
    if (sign !== side) {
      isInComment = false;
      continue;
    }
    isInComment ||= /^\s*\/\*/.test(text);
    if (!isInComment && text.length < 400 && !LINE_COMMENT.test(text))
      for (const name of namesIn(text)) names.add(name);
    if (text.includes('*/')) isInComment = false;
  }
  return names;
}

export function raise(weights: NameWeights, name: string, weight: number): void {
  weights.set(name, Math.max(weights.get(name) ?? 0, weight));
}

/** Those of the change's names that a text holds. */
export function sharedNames(weights: NameWeights, text: string): Set<string> {
  const found = new Set<string>();
  for (const name of namesIn(text)) if (weights.has(name)) found.add(name);
  return found;
}

/** Lowers each name's weight by the number of texts that hold it. */
export function byRarity(weights: NameWeights, holders: Iterable<Set<string>>): NameWeights {
  const counts = new Map<string, number>();
  for (const names of holders) for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map([...weights].map(([name, weight]) => [name, weight / (counts.get(name) ?? 1) ** RARITY]));
}

export function weightOf(names: Iterable<string>, weights: NameWeights): number {
  let sum = 0;
  for (const name of names) sum += weights.get(name) ?? 0;
  return sum;
}
