// Our question and its answer, found by their markers alone.
import { lettersOf, openingMarker } from '../../shared/marker.ts';
import { goesOnAfter, nodesBetween } from './answer-bounds.ts';
import { blockOf, isBlock, isButton, isConcealed, namesOf } from './appearance.ts';
import { findMarkers, isDrawnBefore, type MarkerMatch } from './markers.ts';
import type { Page } from './page.ts';
import type { Selectors } from './selectors.ts';
import { ancestors, childrenOf, commonAncestor, encloses, isNonText, linesOf, parentOf } from './tree.ts';

export type InferredExchange = {
  /** The block of our question that has the marker. */
  question?: Element;
  /** What follows the question, up to the end of the answer or of the transcript. */
  parts: Element[];
  /** Present once the end marker stands on a line of its own. */
  answer?: {
    /** Empty if the markers do not enclose the answer. */
    roots: Node[];
    /** Another whole answer comes before it. */
    hasAlternative: boolean;
  };
};

/** So many of the letters before a marker must be our message's, for it to be taken for that. */
const LEAST_TAIL = 16;
const REASONING_NAMES =
  /(?<!has-|with-|no-)\b(?:think(?:ing)?|thoughts?|reason(?:ing)?|cot|interim|commentary|preamble)\b(?!-effort|-level)/;

/** `tail` is the letters and digits that come before the marker in our message. */
export function inferExchange(page: Page, marker: string, tail: string): InferredExchange | undefined {
  const { selectors } = page;
  const pattern = new RegExp(`${openingMarker(marker)}|${marker}`.replaceAll('-', '\\\\?-'));
  const matches = findMarkers(page.editor, pattern);
  const question = findQuestion(
    matches.filter((one) => one.marker === marker),
    tail,
  );
  const lines = matches.filter((one) => standsAlone(one) && !isInReasoning(selectors, one.node, question));
  const ends = lines.filter((one) => one.marker === marker && one.node !== question);
  // Of several, such as a copy in a side panel, the answer is nearest to the question.
  const nearness = ({ node }: MarkerMatch): number => sharedAncestors(node, question).length;
  const end = ends.toSorted((a, b) => nearness(a) - nearness(b)).at(-1);
  if (!end) return question && { question: blockOf(question), parts: partsAfter(page, question) };

  const followsQuestion = question !== undefined && isDrawnBefore(question, end.node);
  const earlier = lines.slice(0, lines.indexOf(end));
  const own = followsQuestion ? earlier.filter(({ node }) => isDrawnBefore(question, node)) : earlier;
  const answer = answerUpTo(selectors, end, own);
  return {
    question: question && blockOf(question),
    parts: followsQuestion
      ? partsAfter(page, question, end.node)
      : answer.roots.filter((root) => root instanceof Element),
    answer,
  };
}

/** Reasoning may quote the message's last line, but less of the message than the question has. */
function findQuestion(matches: MarkerMatch[], tail: string): Text | undefined {
  const scores = matches.map(({ lead }) => commonEnd(lettersOf(lead), tail));
  return matches[scores.indexOf(Math.max(Math.min(LEAST_TAIL, tail.length), ...scores))]?.node;
}

/** It starts at the first opening marker among the `earlier` lines, since missing text is worse than stray text. */
function answerUpTo(
  selectors: Selectors,
  end: MarkerMatch,
  earlier: MarkerMatch[],
): Required<InferredExchange>['answer'] {
  const opens = ({ marker }: MarkerMatch): boolean => marker !== end.marker;
  const start = earlier.find(opens);
  const last = blockOf(end.node);
  if (!start || goesOnAfter(selectors, last)) return { roots: [], hasAlternative: false };
  const betweenOpenings = earlier.slice(earlier.indexOf(start), earlier.findLastIndex(opens));
  return { roots: nodesBetween(selectors, blockOf(start.node), last), hasAlternative: !betweenOpenings.every(opens) };
}

/** Reasoning may hold a draft of the answer, with its markers. */
function isInReasoning(selectors: Selectors, node: Node, question?: Node): boolean {
  const shared = sharedAncestors(node, question);
  const isReasoning = (one: Element): boolean =>
    one.matches(`${selectors.interim}, aside, details`) || REASONING_NAMES.test(namesOf(one));
  return ancestors(node).some((one) => !shared.includes(one) && isReasoning(one));
}

function sharedAncestors(node: Node, question?: Node): Element[] {
  return question ? ancestors(commonAncestor(node, question) ?? node) : [];
}

function commonEnd(a: string, b: string): number {
  let length = 0;
  while (length < b.length && a.at(-1 - length) === b.at(-1 - length)) length++;
  return length;
}

/** A model may dress the marker up, and a page may put a caret after it. */
function standsAlone({ node, marker }: MarkerMatch): boolean {
  const skip = (element: Element): boolean => isNonText(element) || isButton(element) || isConcealed(element);
  const lines = linesOf(blockOf(node), { isLine: isBlock, skip }).split('\n');
  return lines.some((line) => line.includes(marker) && lettersOf(line) === lettersOf(marker));
}

function partsAfter({ editor }: Page, question: Node, end?: Node): Element[] {
  const parts: Element[] = [];
  for (const branch of ancestors(question)) {
    const parent = parentOf(branch);
    if (!parent || (editor && encloses(branch, editor))) break;
    const siblings = childrenOf(parent).filter((node) => node instanceof Element);
    for (const sibling of siblings.slice(siblings.indexOf(branch) + 1)) {
      if (editor && encloses(sibling, editor)) return parts;
      parts.push(sibling);
      if (end && encloses(sibling, end)) return parts;
    }
  }
  return parts;
}
