// Our question and its answer, found by their marker alone.
import { lettersOf } from '../../shared/marker.ts';
import type { MessageEnds } from '../../shared/page-messages.ts';
import { answerBounds, signatureOf, isReasoning } from './answer-bounds.ts';
import { blockOf, isBlock, isButton, isConcealed } from './appearance.ts';
import type { Page } from './page.ts';
import { isDrawnBefore, type MarkerMatch, findMarkers } from './markers.ts';
import { suggestSelector } from './suggest.ts';
import { ancestors, childrenOf, commonAncestor, encloses, isNonText, linesOf, parentOf } from './tree.ts';

export type InferredExchange = {
  /** The block of our question that has the marker. */
  question?: Element;
  /** What follows the question, up to the end of the answer or of the transcript. */
  parts: Element[];
  /** Present once the marker stands on a line of its own. */
  answer?: {
    roots: Node[];
    /** Another answer of the same make has the marker too. */
    hasAlternative: boolean;
  };
};

/** So many of the letters before a marker must be our message's, for it to be taken for that. */
const LEAST_TAIL = 16;

export function inferExchange(page: Page, marker: string, { head, tail }: MessageEnds): InferredExchange | undefined {
  const { selectors } = page;
  const matches = findMarkers(page.editor).filter((one) => one.marker === marker);
  // Reasoning may quote the message's last line, but less of the message than the question has.
  const scores = matches.map(({ lead }) => commonEnd(lettersOf(lead), tail));
  const question = matches[scores.indexOf(Math.max(Math.min(LEAST_TAIL, tail.length), ...scores))]?.node;

  const shared = ({ node }: MarkerMatch): Element[] =>
    question ? ancestors(commonAncestor(node, question) ?? node) : [];
  const isInReasoning = (match: MarkerMatch): boolean =>
    ancestors(match.node).some((one) => !shared(match).includes(one) && isReasoning(selectors, one));
  const ends = matches.filter((one) => one.node !== question && standsAlone(one) && !isInReasoning(one));
  // Of several, such as a copy in a side panel, the answer is nearest to the question.
  const end = ends.toSorted((a, b) => shared(a).length - shared(b).length).at(-1)?.node;
  if (!question && !end) return undefined;

  const earlier = end && question && isDrawnBefore(question, end) ? question : undefined;
  const bounds = end ? answerBounds({ selectors, end, question: earlier, head, marker }) : [];
  const make = (node: Node): string => ancestors(node).map(signatureOf).join();
  const isAlternative = ({ node }: MarkerMatch): boolean =>
    make(node) === make(end as Text) && !bounds.some((root) => encloses(root, node));
  const answer = end && { roots: bounds, hasAlternative: ends.some(isAlternative) };
  const roots = bounds.filter((root) => root instanceof Element);
  return {
    question: question && blockOf(question),
    parts: question && (earlier || !end) ? partsAfter(page, question, end) : roots,
    answer,
  };
}

/** Selectors for the probes `turn`, `question` and `answer`, where one can tell such a part from the rest. */
export function suggestForExchange(
  { question, answer }: InferredExchange,
  editor?: Element,
): Record<string, string | undefined> {
  const [first, last] = [answer?.roots[0], answer?.roots.at(-1)];
  if (!question || !first || !last) return {};
  const turn = commonAncestor(question, last) as Element;
  const wrapper = commonAncestor(first, last) as Element;
  const text = wrapper === first ? (parentOf(wrapper) as Element) : wrapper;
  const isOnly =
    (part: Element) =>
    (matches: Element[]): boolean =>
      matches.filter((one) => turn.contains(one) || one.contains(turn)).every((one) => one === part) &&
      matches.every((one) => !one.contains(editor ?? null) && isSameKind(one, part));
  const isOneExchange =
    !(editor && encloses(turn, editor)) && turn.scrollHeight <= turn.clientHeight + 1 && !isScroller(turn);
  const isAllAnswer = childrenOf(text).every(
    (node) => !node.textContent?.trim() || answer?.roots.some((root) => encloses(node, root)),
  );
  return {
    turn: isOneExchange ? suggestSelector(turn, isOnly(turn)) : undefined,
    question: suggestSelector(question, isOnly(question)),
    answer: isAllAnswer ? suggestSelector(text, isOnly(text)) : undefined,
  };
}

const isSameKind = (a: Element, b: Element): boolean => a.localName === b.localName && a.className === b.className;
const isScroller = (element: Element): boolean => /auto|scroll/.test(getComputedStyle(element).overflowY);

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
