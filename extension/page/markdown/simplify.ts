// Rebuilds a rendered answer as plain HTML, the same for every renderer. Whatever must keep its exact characters
// becomes a finished piece of Markdown that the converter passes through.
import { lettersOf } from '../../../shared/marker.ts';
import { inlineCode } from '../../../shared/text.ts';
import { attributeWithin, within } from '../dom.ts';
import {
  isBlock,
  isButton,
  isDisclosure,
  isMonospace,
  isOutOfSight,
  isWord,
  namesOf,
  oncePerKind,
} from '../appearance.ts';
import type { Selectors } from '../selectors.ts';
import { ancestors, childrenOf, descendants, parentOf, wordsOf } from '../tree.ts';
import { type CodeBlocks, codeMarkdown } from './code.ts';
import { citation, math } from './inline.ts';

/** The attribute that holds a finished piece. */
export const FINISHED = 'data-finished';

const KEPT_ATTRIBUTES = ['href', 'start'];
const TAGS_BY_ROLE: Record<string, string> = { list: 'ul', listitem: 'li', separator: 'hr', blockquote: 'blockquote' };

export function simplify(selectors: Selectors, roots: Node[], code: CodeBlocks): HTMLElement {
  const copier = new Copier(selectors, code);
  const { body } = copier.document;
  for (const root of roots) {
    const isInline = !(root instanceof Element) || getComputedStyle(root).display === 'inline';
    copier.copy(root, isInline ? body : body.appendChild(copier.document.createElement('div')));
  }
  body.normalize();
  return body;
}

/** A piece of Markdown that takes an element's place. */
type Piece = { markdown: string; isBlock?: boolean };

class Copier {
  /** Elements of this document load nothing and run nothing. */
  readonly document = document.implementation.createHTMLDocument();
  readonly #selectors: Selectors;
  readonly #code: CodeBlocks;
  readonly #codeHeaders: Set<Element | undefined>;

  constructor(selectors: Selectors, code: CodeBlocks) {
    this.#selectors = selectors;
    this.#code = code;
    this.#codeHeaders = new Set([...code.values()].map(({ header }) => header));
  }

  copy(node: Node, into: Element): void {
    if (node instanceof Text) into.append(node.data);
    if (!(node instanceof Element)) return;
    const selectors = this.#selectors;
    const block = this.#code.get(node);
    if (block) return into.append(this.#finished({ markdown: codeMarkdown(block), isBlock: true }));
    if (isWord(node) && this.#isPlainWord(node)) return into.append(node.textContent);
    if (node.matches(selectors.citation)) return into.append(' ', this.#finished({ markdown: citation(node) }));
    if (node.matches(selectors.checkbox)) {
      const markdown = node.matches(':checked, [aria-checked="true"]') ? '[x]' : '[ ]';
      return into.append(this.#finished({ markdown }), ' ');
    }
    if (this.#isNotContent(node)) {
      // The page leaves citations out of its own copy.
      const pill = node.querySelector(selectors.citation);
      if (pill) this.copy(pill, into);
      return;
    }
    const piece = pieceFor(selectors, node);
    if (piece) return into.append(this.#finished(piece));
    this.#copyWithTags(node, into);
  }

  #copyWithTags(element: Element, into: Element): void {
    let parent = into;
    for (const tag of tagsFor(this.#selectors, element)) {
      const previous = parent.lastChild;
      const continues = previous instanceof Element && previous.localName === tag && /^(?:strong|em|del)$/.test(tag);
      parent = continues ? previous : parent.appendChild(this.document.createElement(tag));
    }
    if (parent !== into) copyAttributes(element, parent);
    // A classic writing block has a title bar around its editor.
    const editor = element.matches(this.#selectors.writingBlock) && within(element, '[contenteditable]');
    for (const child of childrenOf(editor || element)) this.copy(child, parent);
  }

  #finished({ markdown, isBlock: isWholeBlock }: Piece): HTMLElement {
    const piece = this.document.createElement(isWholeBlock ? 'div' : 'span');
    piece.setAttribute(FINISHED, markdown);
    // The converter drops blank elements.
    piece.append('.');
    return piece;
  }

  readonly #isPlainWord = oncePerKind((word) => {
    const selectors = this.#selectors;
    if (word.matches(`${selectors.citation}, ${selectors.checkbox}`) || this.#isNotContent(word)) return false;
    return !pieceFor(selectors, word) && tagsFor(selectors, word).length === 0;
  });

  #isNotContent(element: Element): boolean {
    const { notContent } = this.#selectors;
    if (element.matches(notContent) || this.#codeHeaders.has(element) || isOutOfSight(element)) return true;
    // A heading's link to itself.
    if (element.matches('a[href^="#"]') && !lettersOf(element.textContent)) return true;
    if (isButton(element)) return !isInSentence(element) && !isSectionTitle(element);
    return isTableToolbar(this.#selectors, element);
  }
}

function pieceFor(selectors: Selectors, element: Element): Piece | undefined {
  const is = (selector: string): boolean => element.matches(selector);
  if (is(selectors.math)) return math(selectors, element);
  if (is(selectors.inlineCode) || isDrawnAsInlineCode(element)) return { markdown: inlineCode(element.textContent) };
  const written = is(selectors.writingBlock) && attributeWithin(element, 'data-markdown-copy-text');
  if (written) return { markdown: written.trim(), isBlock: true };
  if (is(selectors.divider)) return { markdown: '---', isBlock: true };
  if (is('iframe')) return { markdown: '*(A visualisation, which shows only in the chat.)*', isBlock: true };
  if (element instanceof HTMLImageElement && /^https?:/.test(element.src))
    return { markdown: `![${element.alt}](${element.src})` };
  return isUnrendered(element) ? { markdown: element.textContent.trim(), isBlock: true } : undefined;
}

/** The plain tags that say what an element means, outermost first. */
function tagsFor(selectors: Selectors, element: Element): string[] {
  const is = (selector: string): boolean => element.matches(selector);
  if (is(selectors.table)) return ['table'];
  if (is(selectors.tableRow)) return ['tr'];
  if (is(selectors.tableCell)) return ['td'];
  if (element.role === 'heading') return [`h${Math.min(6, Number(element.ariaLevel) || 2)}`];
  const byRole = TAGS_BY_ROLE[element.role ?? ''];
  if (byRole && !is('ol')) return [byRole];

  const styles = stylesOf(selectors, element);
  if (is('strong, b, em, i, del, s, thead, tbody, tfoot')) return styles;
  if (!is('div, span, slot, label') && !element.localName.includes('-')) return [element.localName, ...styles];
  // The remaining tags say nothing, so only the layout tells whether they start a paragraph.
  const isParagraph = is('div') ? !getComputedStyle(element).display.startsWith('inline') : isBlock(element);
  return isParagraph && !wrapsListItem(element) ? ['div', ...styles] : styles;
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

/** A bar beside a table, with buttons and one short word, such as "Table". */
export function isTableToolbar({ table }: Selectors, element: Element): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  if (!neighbours.some((one) => one && within(one, table))) return false;
  return /^\p{L}{1,8}$/u.test(wordsOf(element, isButton)) && descendants(element).some(isButton);
}

/** The button that folds a section says what is in it. */
function isSectionTitle(button: Element): boolean {
  const section = button.nextElementSibling ?? button.parentElement?.nextElementSibling;
  return isDisclosure(button) && Boolean(section && within(section, 'p, pre, li'));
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
