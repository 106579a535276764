// Rebuilds a rendered answer as plain HTML, the same for every renderer. Whatever must keep its exact characters
// becomes a finished piece of Markdown that the converter passes through.
import { inlineCode } from '../../../shared/text.ts';
import { all, attributeWithin, within } from '../dom.ts';
import type { Selectors } from '../selectors.ts';
import { fencedCode } from './code.ts';
import { citation, math } from './inline.ts';

/** The attribute that holds a finished piece. */
export const FINISHED = 'data-finished';

const KEPT_ATTRIBUTES = ['href', 'start'];

export function simplify(selectors: Selectors, roots: Element[]): HTMLElement {
  // Elements of this document load nothing and run nothing.
  const inert = document.implementation.createHTMLDocument();

  function finished(markdown: string, isBlock = false): HTMLElement {
    const piece = inert.createElement(isBlock ? 'div' : 'span');
    piece.setAttribute(FINISHED, markdown);
    // The converter drops blank elements.
    piece.append('.');
    return piece;
  }

  function special(element: Element): HTMLElement | undefined {
    const is = (selector: string): boolean => element.matches(selector);
    if (is(selectors.codeBlock)) return finished(fencedCode(selectors, element), true);
    if (is(selectors.inlineCode)) return finished(inlineCode(element.textContent));
    if (is(selectors.math)) {
      const { markdown, isBlock } = math(selectors, element);
      return finished(markdown, isBlock);
    }
    const written = is(selectors.writingBlock) && attributeWithin(element, 'data-markdown-copy-text');
    if (written) return finished(written.trim(), true);
    if (is(selectors.divider)) return inert.createElement('hr');
    if (is('iframe')) return finished('*(A visualisation, which shows only in the chat.)*', true);
    if (element instanceof HTMLInputElement && element.type === 'checkbox')
      return finished(element.checked ? '[x]' : '[ ]');
    if (element instanceof HTMLImageElement && /^https?:/.test(element.src))
      return finished(`![${element.alt}](${element.src})`);
    return undefined;
  }

  function tagsFor(element: Element): string[] {
    const is = (selector: string): boolean => element.matches(selector);
    if (is(selectors.table)) return ['table'];
    if (is(selectors.tableRow)) return ['tr'];
    if (is(selectors.tableCell)) return ['td'];
    if (is(selectors.loweredHeading)) return [`h${Math.max(1, (Number(element.localName[1]) || 3) - 1)}`];
    const styles = [...(is(selectors.bold) ? ['strong'] : []), ...(is(selectors.italic) ? ['em'] : [])];
    // A span says nothing, and the newest renderer wraps each word in one.
    const isPlain = is('span, strong, b, em, i, thead, tbody, tfoot') || element.localName.includes('-');
    return isPlain ? styles : [element.localName, ...styles];
  }

  function copy(node: Node, into: Element): void {
    if (node instanceof Text) into.append(node.data);
    if (!(node instanceof Element)) return;
    if (node.matches(selectors.citation)) return into.append(' ', finished(citation(node)));
    if (node.matches(selectors.notContent))
      return all(node, selectors.citation)
        .slice(0, 1)
        .forEach((pill) => copy(pill, into));
    const piece = special(node);
    if (piece) return into.append(piece);

    let parent = into;
    for (const tag of tagsFor(node)) {
      const previous = parent.lastChild;
      const continues = previous instanceof Element && previous.localName === tag && /^(?:strong|em)$/.test(tag);
      parent = continues ? previous : parent.appendChild(inert.createElement(tag));
    }
    if (parent !== into) copyAttributes(node, parent);
    // A classic writing block has a title bar around its editor.
    const content = (node.matches(selectors.writingBlock) && within(node, '[contenteditable]')) || node;
    for (const child of content.childNodes) copy(child, parent);
  }

  for (const root of roots) copy(root, inert.body.appendChild(inert.createElement('div')));
  inert.body.normalize();
  return inert.body;
}

function copyAttributes(from: Element, to: Element): void {
  for (const name of KEPT_ATTRIBUTES) {
    const value = from.getAttribute(name);
    if (value !== null) to.setAttribute(name, value);
  }
  const align = from.getAttribute('align') ?? (from instanceof HTMLElement ? from.style.textAlign : '');
  if (align) to.setAttribute('align', align);
}
