import { descendants, parentOf } from './tree.ts';

export function all<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

/** The first match, which may be the element itself. */
export function within(element: Element, selector: string): Element | null {
  return element.matches(selector) ? element : element.querySelector(selector);
}

export function attributeWithin(element: Element, name: string): string | undefined {
  return within(element, `[${name}]`)?.getAttribute(name) ?? undefined;
}

/** Of elements in document order, those that lie in no other. */
export function outermost<Found extends Element>(elements: Found[]): Found[] {
  const kept: Found[] = [];
  for (const element of elements) if (!kept.at(-1)?.contains(element)) kept.push(element);
  return kept;
}

export function follows(later: Node, earlier: Node): boolean {
  return Boolean(earlier.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** False under `display: none`, which is how the page keeps earlier pages mounted. It needs no layout. */
export function isDisplayed(element: Element): boolean {
  if (element.checkVisibility()) return true;
  // That check also fails for `display: contents`, and where rendering is merely skipped.
  if (getComputedStyle(element).display === 'none') return false;
  const parent = parentOf(element);
  return parent !== undefined && isDisplayed(parent);
}

export function isEnabled(control: Element): boolean {
  return !control.matches(':disabled, [aria-disabled="true"]');
}

export function textOf(node: Node | null | undefined): string {
  return node?.textContent?.trim() ?? '';
}

/** Scrolls whatever can be scrolled to its end, but for editors and code. */
export function scrollToEnd(): void {
  for (const element of descendants(document, (one) => one.matches('pre, textarea, [contenteditable], svg'))) {
    if (element.scrollHeight > element.clientHeight)
      element.scrollTo({ top: element.scrollHeight, behavior: 'instant' });
  }
}

/** The item, if there is exactly one. */
export function only<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}
