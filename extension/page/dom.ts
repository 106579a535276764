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
  return element.parentElement !== null && isDisplayed(element.parentElement);
}

export function isEnabled(control: Element): boolean {
  return !control.matches(':disabled, [aria-disabled="true"]');
}

export function textOf(node: Node | null | undefined): string {
  return node?.textContent?.trim() ?? '';
}

/** The text nodes under `root` that hold more than white space, less those in skipped elements. */
export function textNodes(root: Node, skip: (element: Element) => boolean): Text[] {
  return [...root.childNodes].flatMap((node) => {
    if (node instanceof Element) return skip(node) ? [] : textNodes(node, skip);
    return node instanceof Text && textOf(node) ? [node] : [];
  });
}

/**
 * Text with its line breaks. `textContent` drops those that are `<br>` or blocks, and `innerText` doubles them
 * between paragraphs and goes stale in a hidden tab.
 */
export function linesOf(root: Element, selectors: { line: string; skip: string }): string {
  const pieces: string[] = [];
  const visit = (node: Node): void => {
    if (node instanceof Text) pieces.push(node.data);
    if (!(node instanceof Element) || node.matches(selectors.skip)) return;
    if (node.localName === 'br') {
      // The break that ends a line's element only holds that line open.
      if (node.nextSibling || !node.parentElement?.matches(selectors.line)) pieces.push('\n');
      return;
    }
    const isLine = node.matches(selectors.line) && !node.querySelector(selectors.line);
    if (isLine && pieces.length > 0) pieces.push('\n');
    if (isLine) pieces.push('');
    node.childNodes.forEach(visit);
  };
  root.childNodes.forEach(visit);
  return pieces.join('');
}

/** Scrolls whatever can be scrolled to its end, but for editors and code. */
export function scrollToEnd(): void {
  for (const element of all(document, '*:not(pre *, textarea, [contenteditable], [contenteditable] *)')) {
    if (element.scrollHeight > element.clientHeight)
      element.scrollTo({ top: element.scrollHeight, behavior: 'instant' });
  }
}
