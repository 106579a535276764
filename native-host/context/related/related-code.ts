// The unchanged code that a reviewer is shown beside a change: each edit's whole function, then the most relevant rest
// of the changed files, then a small share of other files. docs/performance.md says how the weights were chosen.
import { systemCode } from '../../../shared/errors/index.ts';
import type { LineSpan } from '../pack/listing.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { Excerpt, FILE_FRAME, type Subject } from './excerpt.ts';
import { byRarity, changedNames, namesIn, type NameWeights, raise, sharedNames, weightOf } from './names.ts';
import { findOtherFiles } from './other-files.ts';
import { nameDefinedBy } from './outline.ts';
import { isProse, isTest } from './paths.ts';

/** More text can make a model worse, so this bounds what is shown beyond the edited functions. */
const MOST_REST = 18_500;
/** A chat that has had the change's context gets this much more, or as much as its new diff if that is longer. */
const LATER_REST = 4000;
const OTHER_FILES_SHARE = 0.25;
const LONGEST_FUNCTION = 36_000;
const LONGEST_TEST = 2000;

/** As against 1 for a name that the change brings in, and that stands nowhere else. */
const WEIGHTS = { editedFunction: 1.5, inCommitMessage: 1.5, definition: 2, nearness: 0.3 };
const NEAR_LINES = 40;
/** A piece that is worth less is not sent, however much room there is. */
const LEAST_WORTH = { own: 0.3, other: 0.5 };

/** `room` is what the message could still take, and `given` is what its chat has been handed before. */
type ContextTerms = { room: number; given: Set<string> };

/** Gives the subjects that have a text, and then other files. All of it comes from the snapshot, through the guard. */
export async function relatedCode(
  snapshot: Snapshot,
  subjects: Subject[],
  { room, given }: ContextTerms,
): Promise<Excerpt[]> {
  const texts = await snapshot.texts(subjects.map(({ path }) => path));
  const own = subjects.flatMap((subject, index) => {
    const text = texts[index]?.after;
    return text === undefined ? [] : new Excerpt(subject, text, given);
  });
  const names = changedNames(subjects.filter(({ path }) => isTelling(path)).map(({ rows }) => rows));
  for (const { anchors, outline, lines, path } of own) {
    const headers = !isTelling(path) ? [] : new Set(anchors.flatMap((line) => outline.headers(line).slice(-1)));
    for (const name of [...headers].flatMap((line) => nameDefinedBy(lines[line - 1] ?? '') ?? []))
      raise(names, name, WEIGHTS.editedFunction);
  }

  for (const name of namesIn(snapshot.commits.join().slice(0, 4000)))
    if (/_|[a-z][A-Z]/.test(name)) raise(names, name, WEIGHTS.inCommitMessage);

  const functions = showFunctions(own, room);
  const rest = Math.min(MOST_REST, room - functions, given.size > 0 ? laterRest(subjects) : Infinity);
  if (rest < FILE_FRAME || names.size === 0) return own;
  const others = await otherExcerpts(snapshot, subjects, names, given);
  const candidates = [...rankOwn(own, names), ...others.candidates].sort((a, b) => b.worth - a.worth);

  const left = { all: rest, others: rest * OTHER_FILES_SHARE };
  for (const { excerpt, span, worth } of candidates) {
    const isOther = !own.includes(excerpt);
    if (worth < (isOther ? LEAST_WORTH.other : LEAST_WORTH.own)) continue;
    const cost = excerpt.showFirstThatFits([span], isOther ? Math.min(left.all, left.others) : left.all);
    left.all -= cost;
    if (isOther) left.others -= cost;
  }
  return [...own, ...others.excerpts.filter(({ shown }) => shown.size > 0)];
}

function laterRest(subjects: Subject[]): number {
  const diff = subjects.flatMap(({ rows }) => rows).reduce((sum, { text }) => sum + text.length, 0);
  return Math.max(LATER_REST, diff);
}

/** Only such files supply the change's names, and have their unchanged rest ranked. */
const isTelling = (path: string): boolean => !isTest(path) && !isProse(path);

/** Gives the characters that it took. Source goes before tests, and short functions before long ones. */
function showFunctions(excerpts: Excerpt[], room: number): number {
  let left = room;
  const wishes = excerpts.flatMap((excerpt) => {
    const choices = new Map(
      excerpt.anchors
        .map((line) => excerpt.outline.enclosing(line))
        .map((spans) => [`${spans[0]?.join()} ${spans.at(-1)?.[0]}`, spans]),
    );
    return [...choices.values()].map((spans) => ({
      excerpt,
      spans,
      order: (isTest(excerpt.path) ? 1e6 : 0) + lengthOf(spans[0] as LineSpan),
    }));
  });
  for (const { excerpt, spans } of wishes.sort((a, b) => a.order - b.order))
    left -= excerpt.showFirstThatFits(spans, Math.min(left, isTest(excerpt.path) ? LONGEST_TEST : LONGEST_FUNCTION));
  return room - left;
}

const lengthOf = ([from, to]: LineSpan): number => to - from + 1;

type Candidate = { excerpt: Excerpt; span: LineSpan; worth: number };

/** Each piece of the files, with the change's names that it holds and those that it defines. */
function piecesOf(
  excerpts: Excerpt[],
  names: NameWeights,
): (Omit<Candidate, 'worth'> & { held: Set<string>; defined: string[]; size: number })[] {
  return excerpts.flatMap((excerpt) =>
    excerpt.outline.pieces().map((span) => {
      const text = excerpt.text(span);
      const held = sharedNames(names, text);
      const headers =
        held.size === 0 ? [] : excerpt.lines.slice(span[0] - 1, span[1]).filter((line) => /^\s{0,4}\S/.test(line));
      const defined = headers.flatMap((line) => nameDefinedBy(line) ?? []).filter((name) => held.has(name));
      return { excerpt, span, held, defined, size: Math.sqrt(Math.max(text.length, 300) / 1000) };
    }),
  );
}

function rankOwn(excerpts: Excerpt[], names: NameWeights): Candidate[] {
  const pieces = piecesOf(
    excerpts.filter(({ path }) => isTelling(path)),
    names,
  );
  const weights = byRarity(
    names,
    pieces.map(({ held }) => held),
  );
  return pieces.map(({ excerpt, span, held, defined, size }) => {
    const distance = excerpt.anchors.reduce(
      (least, line) => Math.min(least, Math.max(span[0] - line, line - span[1], 0)),
      Infinity,
    );
    const relevance = weightOf(held, weights) + WEIGHTS.definition * weightOf(defined, weights);
    return { excerpt, span, worth: relevance / size + WEIGHTS.nearness / (1 + distance / NEAR_LINES) };
  });
}

async function otherExcerpts(
  snapshot: Snapshot,
  subjects: Subject[],
  names: NameWeights,
  given: Set<string>,
): Promise<{ excerpts: Excerpt[]; candidates: Candidate[] }> {
  try {
    const view = await snapshot.view();
    const paths = subjects.map(({ path }) => path);
    const { files, weights } = await findOtherFiles(view, paths, names);
    const others = files.filter(({ path }) => !paths.includes(path));
    const contents = await view.read(others.map(({ path }) => path));
    const ties = new Map<Excerpt, number>();
    for (const [index, { path, tie }] of others.entries()) {
      const content = contents[index];
      if (content && 'text' in content) ties.set(new Excerpt({ path, rows: [] }, content.text, given), tie);
    }
    const pieces = piecesOf([...ties.keys()], names);
    const within = byRarity(
      names,
      pieces.map(({ held }) => held),
    );
    for (const [name, weight] of within) within.set(name, Math.sqrt(weight * (weights.get(name) ?? 0)));
    const candidates = pieces.map(({ excerpt, span, held, defined, size }) => {
      const relevance = weightOf(held, within) + WEIGHTS.definition * weightOf(defined, weights);
      return { excerpt, span, worth: (relevance * (0.5 + (ties.get(excerpt) ?? 0))) / size };
    });
    return { excerpts: [...ties.keys()], candidates };
  } catch (error) {
    // A partial clone may lack these files. The review needs none of them.
    if (systemCode(error) !== 'history_missing') throw error;
    return { excerpts: [], candidates: [] };
  }
}
