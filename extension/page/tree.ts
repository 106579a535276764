// The page as it is drawn: through open shadow roots and their slots, which selectors and `textContent` do not enter.
import { observeRoot } from './waiting.ts';

export type ElementTest = (element: Element) => boolean;

export function childrenOf(node: Node): Node[] {
  const shadow = node instanceof Element && node.shadowRoot;
  if (shadow) observeRoot(shadow);
  const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (slotted.length > 0) return slotted;
  // Several times quicker than spreading `childNodes`.
  const children: Node[] = [];
  for (let child = (shadow || node).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function parentOf(node: Node): Element | undefined {
  const parent = (node as Partial<Slottable>).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : undefined;
}

/** The elements around a node, innermost first. An element counts as around itself. */
export function ancestors(node: Node): Element[] {
  const found: Element[] = [];
  for (let one = node instanceof Element ? node : parentOf(node); one; one = parentOf(one)) found.push(one);
  return found;
}

export function encloses(outer: Node, inner: Node): boolean {
  return outer === inner || ancestors(inner).includes(outer as Element);
}

export function commonAncestor(a: Node, b: Node): Element | undefined {
  const around = new Set(ancestors(b));
  return ancestors(a).find((element) => around.has(element));
}

/** Calls `visit` for each node under `root`, in order, less skipped elements and what they hold. */
export function walk(root: Node, skip: ElementTest, visit: (node: Node) => void): void {
  for (const node of childrenOf(root)) {
    if (node instanceof Element && skip(node)) continue;
    visit(node);
    if (node instanceof Element) walk(node, skip, visit);
  }
}

export function descendants(root: Node, skip: ElementTest = () => false): Element[] {
  const found: Element[] = [];
  walk(root, skip, (node) => node instanceof Element && found.push(node));
  return found;
}

/** The text nodes under `root` that hold more than white space. */
export function textNodes(root: Node, skip: ElementTest): Text[] {
  const found: Text[] = [];
  walk(root, skip, (node) => node instanceof Text && /\S/.test(node.data) && found.push(node));
  return found;
}

/** Whether any of those passes the test. It reads no further than it must. */
export function someText(root: Node, skip: ElementTest, test: (text: Text) => boolean = () => true): boolean {
  return childrenOf(root).some((node) =>
    node instanceof Element
      ? !skip(node) && someText(node, skip, test)
      : node instanceof Text && /\S/.test(node.data) && test(node),
  );
}

export const isNonText: ElementTest = ({ localName }) => /^(?:script|style|svg|noscript|template)$/.test(localName);

/** A node's words, with a space between the pieces. */
export function wordsOf(node: Node, skip: ElementTest = () => false): string {
  const texts = node instanceof Text ? [node] : textNodes(node, (element) => isNonText(element) || skip(element));
  return texts.map(({ data }) => data.trim()).join(' ');
}

/**
 * Text with its line breaks. `textContent` drops those that are `<br>` or blocks, and `innerText` doubles them
 * between paragraphs and goes stale in a hidden tab.
 */
export function linesOf(root: Element, { isLine, skip }: { isLine: ElementTest; skip: ElementTest }): string {
  const lines: string[] = [];
  /** `broken` follows a `<br>`, and `closed` the edge of a line's element. */
  let state = 'closed' as 'open' | 'broken' | 'closed';
  const append = (text: string): void => {
    lines.push(state === 'open' ? lines.pop() + text : text);
    state = 'open';
  };
  const isLineNode = (node?: Node): boolean => node instanceof Element && isLine(node);
  const visit = (node: Node, index: number, siblings: Node[]): void => {
    if (node instanceof Text) {
      const isLayout = !/\S/.test(node.data) && (isLineNode(siblings[index - 1]) || isLineNode(siblings[index + 1]));
      if (node.data && !isLayout) append(node.data);
    } else if (!(node instanceof Element) || skip(node)) return;
    else if (node.localName === 'br') {
      append('');
      state = 'broken';
    } else if (isLine(node)) {
      const count = lines.length;
      state = 'closed';
      childrenOf(node).forEach(visit);
      // A break that ends a line's element only holds that line open.
      if (lines.length > count) lines.push((lines.pop() as string).replace(/\n$|^[\u200b\ufeff]$/, ''));
      else if (siblings.some((other) => other !== node && isSameKind(other, node))) lines.push('');
      state = 'closed';
    } else childrenOf(node).forEach(visit);
  };
  childrenOf(root).forEach(visit);
  return lines.join('\n') + (state === 'broken' && !isLine(root) ? '\n' : '');
}

/** An empty element is a blank line among lines of its kind, and otherwise a decoration. */
function isSameKind(other: Node, { localName, classList }: Element): boolean {
  if (!(other instanceof Element) || other.localName !== localName) return false;
  return other.classList.length === 0 || [...classList].some((name) => other.classList.contains(name));
}
