// An answer on markup that no selector knows is everything between its two markers. Nothing about it is guessed.
import { isConcealed, isControl, PROSE } from './appearance.ts';
import { within } from './dom.ts';
import { codeContext, frameAt } from './markdown/code-frames.ts';
import type { Selectors } from './selectors.ts';
import { ancestors, childrenOf, commonAncestor, isNonText, parentOf, someText, wordsOf } from './tree.ts';

/** The fewest nodes that hold `first`, `last` and all that is drawn between them, less known reasoning. */
export function nodesBetween(selectors: Selectors, first: Element, last: Element): Node[] {
  const top = commonAncestor(first, last) as Element;
  if (top === first || top === last) return [top];
  const [aroundFirst, aroundLast] = [new Set<Node>(ancestors(first)), new Set<Node>(ancestors(last))];

  /** The part of an element that lies in the range. It `isWhole` if the rest shows nothing. */
  function clip(element: Element): { nodes: Node[]; isWhole: boolean } {
    const children = childrenOf(element);
    const from = Math.max(
      0,
      children.findIndex((child) => aroundFirst.has(child)),
    );
    const to = aroundLast.has(element) ? children.findIndex((child) => aroundLast.has(child)) + 1 : children.length;
    const parts = children.slice(from, to).map((child) => {
      const isCut = child !== first && child !== last && (aroundFirst.has(child) || aroundLast.has(child));
      const part = isCut ? clip(child as Element) : undefined;
      // A list or a table keeps its shape only if it stays in one piece.
      return part && !part.isWhole ? part : { nodes: [child], isWhole: true };
    });
    const rest = [...children.slice(0, from), ...children.slice(to)];
    return {
      nodes: parts.flatMap(({ nodes }) => nodes),
      isWhole: parts.every(({ isWhole }) => isWhole) && !rest.some(showsSomething),
    };
  }

  const { nodes, isWhole } = clip(top);
  // The model may have put its whole answer in one fence.
  if (isWhole && frameAt(codeContext(selectors, last), top)) return [top];
  return nodes.filter((node) => !(node instanceof Element && node.matches(selectors.interim)));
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
