// Finds code in an answer by how it is drawn, and tells it from what surrounds it: a header, line numbers, buttons.
import { follows, within } from '../dom.ts';
import {
  blockOf,
  isBlock,
  isButton,
  isConcealed,
  isControl,
  isInRow,
  isMonospace,
  namesOf,
  oncePerKind,
  PROSE,
} from '../appearance.ts';
import { COPY } from '../phrases.ts';
import type { Selectors } from '../selectors.ts';
import { childrenOf, descendants, isNonText, linesOf, parentOf, someText, textNodes, wordsOf } from '../tree.ts';
import { isLanguageName, languageOfLabel } from './languages.ts';

/** `body` holds the code, and is missing while the page has drawn only the header. */
export type CodeFrame = { body?: Element; header?: Element };

/** Code is what stands out from `prose`, an ordinary paragraph of the same answer. */
export type CodeContext = { selectors: Selectors; prose: Element };

const MAX_LABEL = 60;
const MAX_ACTION = 12;
const MAX_FRAME_PARTS = 8;

/** The marker at the answer's `end` is in such a paragraph, unless the model has fenced it. */
export function codeContext(selectors: Selectors, end?: Node): CodeContext {
  const block = end && blockOf(end);
  const isProse = block && !block.closest(selectors.codeBlock) && getComputedStyle(block).whiteSpace !== 'pre';
  return { selectors, prose: isProse ? block : document.body };
}

/** The frame that `element` is, if it holds one block of code and nothing else to read. */
export function frameAt(context: CodeContext, element: Element): CodeFrame | undefined {
  if (element.matches(context.selectors.codeBlock)) return { body: element };
  if (element.matches(`${PROSE}, ${context.selectors.math}`) && !isDrawnAsCode(context, element)) return undefined;
  return isBody(context, element) ? { body: element } : frameWithin(context, element);
}

export function frameWithin(context: CodeContext, element: Element): CodeFrame | undefined {
  const parts = partsToRead(context, element) ?? [];
  const [header, ...otherBars] = parts.filter(isHeader);
  const [content, ...more] = parts.filter((part) => part !== header && !otherBars.includes(part));
  // Only one bar's caption goes with the code, so any other must be read as text.
  if (more.length > 0 || otherBars.some(captionOf)) return undefined;
  const inner = content && frameAt(context, content);
  if (inner?.header && header && captionOf(header)) return undefined;
  if (inner) return { body: inner.body, header: inner.header ?? header };
  // Under a language's name and a button comes code, however it is drawn.
  const isAnnounced = header && isLanguageName(labelOf(header)) && hasControl(header);
  return isAnnounced && !(content && within(content, `${PROSE}, table`)) ? { body: content, header } : undefined;
}

/** The children that hold code or words, less buttons. Nothing, if the element has what no frame of code has. */
function partsToRead({ selectors }: CodeContext, element: Element): Element[] | undefined {
  if (element.childElementCount > MAX_FRAME_PARTS) return undefined;
  const parts: Element[] = [];
  for (const node of childrenOf(element)) {
    if (node instanceof Text && /\S/.test(node.data)) return undefined;
    if (!(node instanceof Element) || isDecoration(node) || isToolButton(node)) continue;
    if (node.matches(selectors.codeBlock) || someText(node, isNonText)) parts.push(node);
    else if (node.matches('img, hr') || within(node, `${selectors.picture}, iframe`)) return undefined;
  }
  return parts;
}

function isToolButton(element: Element): boolean {
  if (element.localName === 'a' || !isAction(element)) return false;
  return wordsOf(element).length <= MAX_ACTION && !isPreformatted(element);
}

/** A bar with a few words and a button, or with nothing but a language's name. */
export function isHeader(element: Element): boolean {
  if (!isShort(element)) return false;
  const parts = [element, ...descendants(element, isAction)];
  // A short block of code has few words and a button too.
  if (parts.some((one) => one.matches(`${PROSE}, pre, code, table, br`) || startsCode(one))) return false;

  const texts = textNodes(element, isNoLabel);
  // On the line of a language's name, a bar may count lines or name a file.
  const isOneLine = parts.every((one) => one === element || !isBlock(one));
  if (texts.length > 2 && !(isOneLine && isLanguageName(labelOf(element)) && hasControl(element))) return false;
  // Inside `pre`, only the order tells: code comes after the buttons.
  const control = parts.flatMap(childrenOf).find((one) => one instanceof Element && isAction(one));
  if (control && isPreformatted(element) && texts.some((text) => follows(text, control))) return false;

  if (element.matches('figcaption, header, caption') || hasControl(element)) return true;
  return isLanguageName(wordsOf(element, isAction)) && !isPreformatted(element);
}

const isNoLabel = (element: Element): boolean => isNonText(element) || isAction(element);
const startsCode = (one: Element): boolean => isPreformatted(one) && !isPreformatted(parentOf(one) ?? one);

/** It reads no further than it must, as the element may be a whole answer. */
function isShort(element: Element): boolean {
  let length = 0;
  return !someText(element, isNoLabel, (text) => (length += text.data.trim().length) > MAX_LABEL);
}

/** "Copy" is known by its word too. */
function isAction(element: Element): boolean {
  const isCopy = element.childElementCount === 0 && COPY.test(element.textContent.trim()) && !isPreformatted(element);
  return isCopy || isControl(element);
}

export const labelOf = (header: Element): string => textNodes(header, isDecoration)[0]?.data.trim() ?? '';

/** A known language's name, line numbers, or a count such as "4 lines". */
export const isCodeLabel = (text: string): boolean => isLanguageName(text) || /^\d[\d\s.:|]*\p{L}*$/u.test(text);

/** What a header says besides such labels: a file's name, or a warning. */
export function captionOf(header: Element): string {
  const texts = textNodes(header, (one) => isDecoration(one) || isAction(one)).map(({ data }) => data.trim());
  return texts.filter((text) => !isCodeLabel(text) && !languageOfLabel(text)).join(' ');
}

/** A link to another page is part of a sentence. */
const hasControl = (element: Element): boolean =>
  descendants(element, isNonText).some(
    (one) => isAction(one) && !one.matches('a[href^="http"]:not([download], [role])'),
  );

/** The code's own characters. */
export function codeIn(body: Element): string {
  if (body instanceof HTMLTextAreaElement) return body.value;
  let hasLines = false;
  const isLine = oncePerKind((element) => element !== body && isBlock(element) && (hasLines = true));
  const skip = oncePerKind(
    (element) =>
      isDecoration(element) || (leads(element) && isBlock(element) && hasControl(element) && isHeader(element)),
  );
  const text = linesOf(body, { isLine, skip });
  // Where white space collapses, an indent can only be drawn with no-break spaces.
  const spaced = isPreformatted(body) ? text : text.replaceAll('\u00a0', ' ');
  // Markdown renderers end plain code with a line break of their own.
  return hasLines || body.querySelector('br') ? spaced : spaced.replace(/\n$/, '');
}

/** Whether the element is one block of code and nothing else. */
function isBody(context: CodeContext, element: Element): boolean {
  if (!isBox(element) && !element.textContent.trim().includes('\n')) return false;
  const isProse = (text: Text): boolean => !isDrawnAsCode(context, parentOf(text) as Element, element);
  if (someText(element, isDecoration, isProse) || !someText(element, isDecoration)) return false;

  const inner = descendants(element, isDecoration);
  const isParagraph = (one: Element): boolean =>
    one.matches(`${PROSE}, td, th`) && wordsOf(one) !== '' && !isDrawnAsCode(context, one);
  if (inner.some(isParagraph) || hasMoreThanLines(element)) return false;
  const known = inner.filter((one) => one.matches(context.selectors.codeBlock));
  // A page may draw each line as a `pre`.
  if (known.length > 0) return known.length > 1 && known.every((one) => one.matches('pre:not(:has(code))'));
  // A paragraph may be nothing but inline code.
  return [element, ...inner].some((one) => isBox(one) && isDrawnAsCode(context, one)) || isManyLines(element);
}

/** One of its several children is a header, or a block of code of its own. */
function hasMoreThanLines(element: Element): boolean {
  const children = childrenOf(element).filter(
    (node): node is Element => node instanceof Element && !isDecoration(node) && wordsOf(node) !== '',
  );
  const isNoLine = (child: Element): boolean =>
    (isBox(child) && isHeader(child)) || (isBlock(child) && isManyLines(child));
  return children.length > 1 && children.some(isNoLine);
}

const isBox = (element: Element): boolean => isBlock(element) || isInRow(element);
const isManyLines = (element: Element): boolean => codeIn(element).includes('\n');

function isDrawnAsCode({ prose }: CodeContext, element: Element, frame = element): boolean {
  if (getComputedStyle(element).whiteSpace === 'pre' || (isMonospace(element) && !isMonospace(prose))) return true;
  if (!isPreformatted(element)) return false;
  const standsOut = !isPreformatted(prose) && (isMonospace(element) || /\n[ \t]+\S/.test(element.textContent));
  return standsOut || /\bcode\b/.test(namesOf(frame));
}

function isPreformatted(element: Element): boolean {
  return /^(?:preserve|break-spaces)$/.test(getComputedStyle(element).whiteSpaceCollapse);
}

function isDecoration(element: Element): boolean {
  return isNonText(element) || isButton(element) || isConcealed(element) || isGutter(element);
}

/** Line numbers, for one line or for all. A number in the code is set apart in none of these ways. */
function isGutter(element: Element): boolean {
  if (!/^\s*\d[\d\s.:|]*$/.test(element.textContent)) return false;
  const { userSelect, display, marginRight, paddingRight } = getComputedStyle(element);
  const parent = parentOf(element) as Element;
  if (userSelect === 'none' && getComputedStyle(parent).userSelect !== 'none') return true;
  if (element.ariaHidden === 'true' || /gutter|line-?n[ou]/.test(namesOf(element))) return true;
  if (getComputedStyle(parent).gridTemplateColumns.split(' ').length === 2)
    return [...parent.children].indexOf(element) % 2 === 0;
  const isColumn =
    isInRow(element) || display === 'inline-block' || parseFloat(marginRight) + parseFloat(paddingRight) > 0;
  const previous = element.previousSibling;
  const startsLine = !previous || previous.nodeName === 'BR' || (previous.textContent ?? '').endsWith('\n');
  return isColumn && startsLine && element.nextSibling !== null;
}

const leads = (element: Element): boolean => element.previousElementSibling === null && element.nextSibling !== null;
