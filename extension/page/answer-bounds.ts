// An answer on markup that no selector knows is everything between its two markers. Nothing about it is guessed.
import { isConcealed, isControl, PROSE } from './appearance.ts';
import { within } from './dom.ts';
import { codeContext, frameAt } from './markdown/code-frames.ts';
import type { Selectors } from './selectors.ts';
import { ancestors, childrenOf, commonAncestor, isNonText, parentOf, someText, wordsOf } from './tree.ts';

/** The fewest nodes that hold `first`, `last` and all that is drawn between them. */
export function nodesBetween(selectors: Selectors, first: Element, last: Element): Node[] {
  const top = commonAncestor(first, last) as Element;
  if (top === first || top === last) return [top];
  const { nodes, isWhole } = clip(top, first, last);
  // The model may have put its whole answer in one fence.
  return isWhole && frameAt(codeContext(selectors, last), top) ? [top] : nodes;
}

/** The part of an element that lies from `first` to `last`. It `isWhole` if the rest shows nothing. */
function clip(element: Element, first: Element, last: Element): { nodes: Node[]; isWhole: boolean } {
  const children = childrenOf(element);
  const [aroundFirst, aroundLast] = [new Set<Node>(ancestors(first)), new Set<Node>(ancestors(last))];
  const from = aroundFirst.has(element) ? children.findIndex((child) => aroundFirst.has(child)) : 0;
  const to = aroundLast.has(element) ? children.findIndex((child) => aroundLast.has(child)) + 1 : children.length;

  const nodes: Node[] = [];
  let isWhole = ![...children.slice(0, from), ...children.slice(to)].some(showsSomething);
  for (const child of children.slice(from, to)) {
    const holdsAnEnd = child !== first && child !== last && (aroundFirst.has(child) || aroundLast.has(child));
    const part = holdsAnEnd ? clip(child as Element, first, last) : undefined;
    // A list or a table keeps its shape only if it stays in one piece.
    if (!part || part.isWhole) nodes.push(child);
    else {
      nodes.push(...part.nodes);
      isWhole = false;
    }
  }
  return { nodes, isWhole };
}

/** Whether the answer goes on after the block with its end marker, which is then not its end. */
export function goesOnAfter(selectors: Selectors, last: Element): boolean {
  const words = wordsOf(last);
  // A renderer may give each paragraph a wrapper of its own.
  const block = ancestors(last).findLast((one, depth) => depth < 3 && wordsOf(one) === words) ?? last;
  const siblings = childrenOf(parentOf(block) ?? block);
  const next = siblings.slice(siblings.indexOf(block) + 1).find(showsSomething);
  if (!(next instanceof Element) || isConcealed(next)) return false;
  if (!someText(next, (one) => isNonText(one) || isControl(one))) return false;
  const isSameKind = next.localName === block.localName && next.className === block.className;
  const isMarkdown = next.matches(PROSE) && !next.hasAttributes();
  return isSameKind || isMarkdown || within(next, `${selectors.codeBlock}, ${selectors.table}`) !== null;
}

function showsSomething(node: Node): boolean {
  return wordsOf(node) !== '' || (node instanceof Element && within(node, 'img, iframe, hr') !== null);
}
