// Where markers show on the page. Each of our messages and answers has one, so they map a transcript of any make.
import { ANY_MARKER } from '../../shared/marker.ts';
import { follows } from './dom.ts';
import { isVisible } from './appearance.ts';
import { ancestors, childrenOf, commonAncestor, isNonText, parentOf, walk } from './tree.ts';

export type MarkerMatch = {
  marker: string;
  /** Holds its last character. */
  node: Text;
  /** The page's text before it. */
  lead: string;
};

const LEAD_LENGTH = 1000;
/** Lists of chats may quote a message. */
const ELSEWHERE = 'nav, [role="navigation"], a[href], textarea';

/** In the order in which they are drawn. A marker may be spread over several nodes. */
export function findMarkers(editor?: Element, pattern = ANY_MARKER): MarkerMatch[] {
  const nodes: Text[] = [];
  const skip = (element: Element): boolean => element === editor || isNonText(element) || element.matches(ELSEWHERE);
  if (document.body) walk(document.body, skip, (node) => node instanceof Text && nodes.push(node));
  const text = nodes.map(({ data }) => data).join('');
  let [index, end] = [-1, 0];
  return [...text.matchAll(new RegExp(pattern, 'g'))].flatMap(({ 0: marker, index: at }) => {
    while (end < at + marker.length) end += (nodes[++index] as Text).length;
    const node = nodes[index] as Text;
    const lead = text.slice(Math.max(0, at - LEAD_LENGTH), at);
    return isVisible(parentOf(node) as Element) ? { marker: marker.replace('\\', ''), node, lead } : [];
  });
}

/** Whether it lies between the first marker and the last. */
export function isAmongMessages(node: Node, matches = findMarkers(node as Element)): boolean {
  const [first, last] = [matches[0]?.node, matches.at(-1)?.node];
  return first !== undefined && last !== undefined && isDrawnBefore(first, node) && isDrawnBefore(node, last);
}

export function isDrawnBefore(earlier: Node, later: Node): boolean {
  if (earlier.getRootNode() === later.getRootNode()) return follows(later, earlier);
  const branches = childrenOf(commonAncestor(earlier, later) ?? document);
  const place = (node: Node): number => branches.findIndex((branch) => [node, ...ancestors(node)].includes(branch));
  return place(earlier) < place(later);
}
