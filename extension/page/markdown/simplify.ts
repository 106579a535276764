// Rebuilds a rendered answer as plain HTML, the same for every renderer. Whatever must keep its exact characters
// becomes a finished piece of Markdown that the converter passes through.
import { lettersOf } from '../../../shared/marker.ts';
import { inlineCode } from '../../../shared/text.ts';
import { all, attributeWithin, within } from '../dom.ts';
import { isBlock, isButton, isConcealed, isMonospace, isWord, namesOf, oncePerKind } from '../appearance.ts';
import type { Selectors } from '../selectors.ts';
import { ancestors, childrenOf, parentOf, wordsOf } from '../tree.ts';
import { hasControl, isHeader } from './code-frames.ts';
import { type CodeBlocks, codeMarkdown } from './code.ts';
import { citation, math } from './inline.ts';

/** The attribute that holds a finished piece. */
export const FINISHED = 'data-finished';

const KEPT_ATTRIBUTES = ['href', 'start'];
const TAGS_BY_ROLE: Record<string, string> = { list: 'ul', listitem: 'li', separator: 'hr', blockquote: 'blockquote' };

export function simplify(selectors: Selectors, roots: Node[], code: CodeBlocks): HTMLElement {
  // Elements of this document load nothing and run nothing.
  const inert = document.implementation.createHTMLDocument();
  const headers = new Set([...code.values()].map(({ header }) => header));

  function finished(markdown: string, isWholeBlock = false): HTMLElement {
    const piece = inert.createElement(isWholeBlock ? 'div' : 'span');
    piece.setAttribute(FINISHED, markdown);
    // The converter drops blank elements.
    piece.append('.');
    return piece;
  }

  function special(element: Element): HTMLElement | undefined {
    const is = (selector: string): boolean => element.matches(selector);
    const block = code.get(element);
    if (block) return finished(codeMarkdown(block), true);
    if (is(selectors.math)) {
      const formula = math(selectors, element);
      return finished(formula.markdown, formula.isBlock);
    }
    if (is(selectors.inlineCode) || isDrawnAsInlineCode(element)) return finished(inlineCode(element.textContent));
    const written = is(selectors.writingBlock) && attributeWithin(element, 'data-markdown-copy-text');
    if (written) return finished(written.trim(), true);
    if (is(selectors.divider)) return inert.createElement('hr');
    if (is('iframe')) return finished('*(A visualisation, which shows only in the chat.)*', true);
    if (element instanceof HTMLImageElement && /^https?:/.test(element.src))
      return finished(`![${element.alt}](${element.src})`);
    return isUnrendered(element) ? finished(element.textContent.trim(), true) : undefined;
  }

  function isNotContent(element: Element): boolean {
    if (element.matches(selectors.notContent) || headers.has(element) || isConcealed(element)) return true;
    // A heading's link to itself.
    if (element.matches('a[href^="#"]') && !lettersOf(element.textContent)) return true;
    if (isButton(element)) return !isInSentence(element);
    const other = onlySibling(element);
    return Boolean(other && within(other, selectors.table)) && hasControl(element) && isHeader(element);
  }

  function tagsFor(element: Element): string[] {
    const is = (selector: string): boolean => element.matches(selector);
    if (is(selectors.table)) return ['table'];
    if (is(selectors.tableRow)) return ['tr'];
    if (is(selectors.tableCell)) return ['td'];
    if (is(selectors.loweredHeading)) return [`h${Math.max(1, (Number(element.localName[1]) || 3) - 1)}`];
    if (element.role === 'heading') return [`h${Math.min(6, Number(element.ariaLevel) || 2)}`];
    const byRole = TAGS_BY_ROLE[element.role ?? ''];
    if (byRole && !is('ol')) return [byRole];

    const styles = stylesOf(selectors, element);
    if (is('strong, b, em, i, del, s, thead, tbody, tfoot')) return styles;
    // These tags say nothing, so only the layout tells whether they start a paragraph.
    if (!is('div, span, slot, label') && !element.localName.includes('-')) return [element.localName, ...styles];
    const isParagraph = is('div') ? !getComputedStyle(element).display.startsWith('inline') : isBlock(element);
    return isParagraph && !wrapsListItem(element) ? ['div', ...styles] : styles;
  }

  const isPlainWord = oncePerKind(
    (word) =>
      !word.matches(`${selectors.citation}, ${selectors.checkbox}`) &&
      !isNotContent(word) &&
      !special(word) &&
      tagsFor(word).length === 0,
  );

  function copy(node: Node, into: Element): void {
    if (node instanceof Text) into.append(node.data);
    if (!(node instanceof Element)) return;
    if (isWord(node) && isPlainWord(node)) return into.append(node.textContent);
    if (node.matches(selectors.citation)) return into.append(' ', finished(citation(node)));
    if (node.matches(selectors.checkbox))
      return into.append(finished(node.matches(':checked, [aria-checked="true"]') ? '[x]' : '[ ]'), ' ');
    if (!code.has(node) && isNotContent(node))
      return all(node, selectors.citation)
        .slice(0, 1)
        .forEach((pill) => copy(pill, into));
    const piece = special(node);
    if (piece) return into.append(piece);

    let parent = into;
    for (const tag of tagsFor(node)) {
      const previous = parent.lastChild;
      const continues = previous instanceof Element && previous.localName === tag && /^(?:strong|em|del)$/.test(tag);
      parent = continues ? previous : parent.appendChild(inert.createElement(tag));
    }
    if (parent !== into) copyAttributes(node, parent);
    // A classic writing block has a title bar around its editor.
    const content = (node.matches(selectors.writingBlock) && within(node, '[contenteditable]')) || node;
    for (const child of childrenOf(content)) copy(child, parent);
  }

  for (const root of roots) {
    const isInline = !(root instanceof Element) || getComputedStyle(root).display === 'inline';
    copy(root, isInline ? inert.body : inert.body.appendChild(inert.createElement('div')));
  }
  inert.body.normalize();
  return inert.body;
}

/** `childElementCount` counts anew each time, which for each block of a long answer would be quadratic. */
function onlySibling({ previousElementSibling: before, nextElementSibling: after }: Element): Element | undefined {
  const hasMore = (before && after) ?? before?.previousElementSibling ?? after?.nextElementSibling;
  return hasMore ? undefined : (before ?? after ?? undefined);
}

/** A span that is drawn in a style which its surroundings lack says what the tag for that style would. */
function stylesOf(selectors: Selectors, element: Element): string[] {
  const parent = element.localName === 'span' && parentOf(element);
  const [own, outer] = parent ? [getComputedStyle(element), getComputedStyle(parent)] : [];
  const gains = (has: (style: CSSStyleDeclaration) => boolean): boolean =>
    Boolean(own && outer && has(own) && !has(outer));
  const styles = {
    del: element.matches(selectors.struck) || gains((style) => style.textDecorationLine.includes('line-through')),
    strong: element.matches(selectors.bold) || gains((style) => Number(style.fontWeight) >= 600),
    em: element.matches(selectors.italic) || gains((style) => style.fontStyle === 'italic'),
  };
  return Object.entries(styles).flatMap(([tag, applies]) => (applies ? [tag] : []));
}

function isDrawnAsInlineCode(element: Element): boolean {
  const isCode =
    /inline-?code/.test(namesOf(element)) || (isMonospace(element) && !isMonospace(parentOf(element) ?? element));
  return isCode && !isBlock(element) && /\S/.test(element.textContent);
}

/** Markdown's source, shown as it is. */
function isUnrendered(element: Element): boolean {
  const isPlain = element.childElementCount === 0 && /\S\n\n+\S/.test(element.textContent);
  return isPlain && getComputedStyle(element).whiteSpaceCollapse === 'preserve';
}

/** Such a button, as for a file's name, is part of the sentence. */
function isInSentence(button: Element): boolean {
  if (button.matches('p *, li > *, td > *')) return true;
  const block = ancestors(button).find((one) => one !== button && isBlock(one));
  const isApart = (one: Element): boolean => isButton(one) || isBlock(one);
  return (
    block !== undefined &&
    getComputedStyle(block).display === 'block' &&
    !isBlock(button) &&
    wordsOf(block, isApart) !== ''
  );
}

/** A wrapper around all of an item's text makes no paragraph of it. */
function wrapsListItem(element: Element): boolean {
  const parent = element.parentElement;
  if (!parent?.closest('li') || !(parent.localName === 'li' || wrapsListItem(parent))) return false;
  return [...parent.childNodes].every(
    (other) => other === element || !wordsOf(other) || (other instanceof Element && other.matches('ul, ol')),
  );
}

function copyAttributes(from: Element, to: Element): void {
  for (const name of KEPT_ATTRIBUTES) {
    const value = from.getAttribute(name);
    if (value !== null) to.setAttribute(name, value);
  }
  const styled = from instanceof HTMLElement ? from.style.textAlign : '';
  const align = from.getAttribute('align') ?? from.getAttribute('data-d-align') ?? styled;
  if (align) to.setAttribute('align', align);
}
