// Where an answer begins, on markup that no selector knows. Its marker shows where it ends. From there this goes
// backwards and outwards, for as long as what it meets is more of the same text. Missing text is worse than stray text,
// so beside the answer's own paragraphs a block is left out only on evidence.
import { ANY_MARKER, lettersOf } from '../../shared/marker.ts';
import { blockOf, isButton, isConcealed, isControl, namesOf, PROSE } from './appearance.ts';
import { codeContext, frameAt, labelOf } from './markdown/code-frames.ts';
import { isLanguageName } from './markdown/languages.ts';
import { SPEAKER, THOUGHT, THOUGHT_FOR } from './phrases.ts';
import type { Selectors } from './selectors.ts';
import { ancestors, childrenOf, descendants, encloses, isNonText, parentOf, textNodes, wordsOf } from './tree.ts';

export type AnswerSearch = {
  selectors: Selectors;
  /** The marker that ends the answer. */
  end: Text;
  /** The marker in our question, if that shows before the answer. */
  question?: Text;
  /** The first letters of our question. */
  head: string;
  marker: string;
};

const FRAME_TAGS = 'header, footer, nav, menu, time, dt, [role="toolbar"], [role="status"], [role="timer"]';
const FRAME_NAMES =
  /\b(?:author|avatar|byline|meta|speaker|sender|toolbar|actions?|status|header|timestamp|disclaimer)\b/;
const REASONING_NAMES =
  /(?<!has-|with-|no-)\b(?:think(?:ing)?|thoughts?|reason(?:ing)?|cot|interim|commentary|preamble|activity|tool)\b(?!-effort|-level)/;
/** Names that tell an element's place or moment, and not its kind. */
const TRANSIENT = /last|first|only|tail|anim|fade/;
const DISCLOSURE = 'summary, [aria-expanded]:not([aria-haspopup])';
const MAX_LABEL = 32;
const CONTAINER = 'ul, ol, blockquote, table';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role="heading"]';
const MARKDOWN_BLOCK = `${PROSE}, hr, table, pre, img, math, [role="heading"], [role="list"], [role="table"]`;

/** By its own markup, whatever it holds. */
export function isReasoning(selectors: Selectors, element: Element): boolean {
  if (element.matches(selectors.interim)) return true;
  // The attributes of these may repeat their text or their language.
  if (element.matches(`${HEADING}, pre, code`)) return false;
  const isFoldedCode = (): boolean => isLanguageName(labelOf(element)) && element.querySelector('pre') !== null;
  if (element.matches('aside') || (element.matches('details') && !isFoldedCode())) return true;
  return REASONING_NAMES.test(namesOf(element)) || THOUGHT.test(element.ariaLabel ?? '');
}

export function answerBounds(search: AnswerSearch): Node[] {
  const { question } = search;
  const last = lastBlock(search);
  const neighbours = new Neighbours(search, last);
  let roots: Node[] = [last];
  /** The wrappers around the answer's paragraphs, outermost first. Missing until those have been met. */
  let wrappers: Element[] | undefined = isWholeText(last) ? [] : undefined;

  for (const branch of ancestors(last)) {
    const parent = parentOf(branch);
    if (!parent) break;
    const siblings = childrenOf(parent);
    const at = siblings.indexOf(branch);
    const from = siblings.findLastIndex(
      (node, index) => index < at && neighbours.isBoundary(node, wrappers !== undefined),
    );
    const before = siblings.slice(from + 1, at);
    wrappers?.unshift(branch);

    const test = (node: Node): boolean =>
      wrappers ? neighbours.isEarlierPart(node, wrappers) : neighbours.isParagraph(node, branch);
    const start = before.findIndex((node) => hasContent(node) && test(node));
    const kept = start < 0 ? [] : before.slice(start).filter((node) => !neighbours.isAside(node));
    const after = wrappers ? [] : neighbours.postscript(siblings.slice(at + 1), branch);
    roots = [...kept, ...roots, ...after];

    // A header or a summary shows that this is the top of the message.
    const isTop = before.slice(0, start < 0 ? undefined : start).some(hasContent) && (wrappers ?? start >= 0);
    // Without our question in sight, nothing would tell its answer from the turn before.
    if (from >= 0 || isTop || (wrappers && !question)) break;
    if (start >= 0 || after.length > 0) wrappers ??= [];
  }
  return roots;
}

/** The marker's paragraph, or the list, quote, table or code that it ends. */
function lastBlock({ selectors, end, question }: AnswerSearch): Element {
  let last = blockOf(end);
  let isInText = true;
  const context = codeContext(selectors, end);
  for (const element of ancestors(last)) {
    if (question && encloses(element, question)) break;
    // Messages can be items of a list too, but then their paragraphs have a wrapper.
    const isPart =
      element.matches(`${CONTAINER}, li, p, tbody, tr, td`) || element === last || element.childElementCount === 1;
    isInText &&= isPart;
    if (frameAt(context, element) || (isInText && element.matches(CONTAINER))) last = element;
  }
  return last;
}

/** It is no paragraph, but has several of its own in bare text. */
function isWholeText(block: Element): boolean {
  const hasGaps = block.childElementCount === 0 ? /\S\n\n/.test(block.textContent) : block.matches(':has(> br + br)');
  return hasGaps && !block.matches(`${PROSE}, table, pre`);
}

function hasContent(node: Node): boolean {
  if (!(node instanceof Element)) return node instanceof Text && /\S/.test(node.data);
  const skip = (element: Element): boolean => isConcealed(element) || isButton(element);
  return !isNonText(node) && !skip(node) && (wordsOf(node, skip) !== '' || node.matches('hr, p:has(img)'));
}

const holdsBlocks = (element: Element): boolean => descendants(element).some((one) => one.matches(MARKDOWN_BLOCK));

/** A few words that are no sentence, such as a name and a time. */
function isLabel(element: Element): boolean {
  const words = wordsOf(element, (one) => isConcealed(one) || isButton(one));
  return words.length <= MAX_LABEL && !/[.!?:。！？：]$/.test(words);
}

/** As a section does that can be folded. */
function startsWithButton(element: Element): boolean {
  const [first] = textNodes(element, isNonText);
  return first !== undefined && ancestors(first).some((one) => isButton(one) && !one.closest('p'));
}

const isLarger = (a: Element, b: Element): boolean =>
  parseFloat(getComputedStyle(a).fontSize) > parseFloat(getComputedStyle(b).fontSize);

/** Its tag, classes and attributes, less whatever counts or identifies. */
export function signatureOf(node: Node): string {
  if (!(node instanceof Element)) return '';
  const attributes = [...node.attributes].filter(
    ({ name }) => !/^(?:id|dir|style|lang)$/.test(name) && !TRANSIENT.test(name),
  );
  const pairs = attributes.flatMap(({ name, value }) => {
    if (name === 'class') return [...node.classList].filter((word) => !TRANSIENT.test(word));
    return /^[a-z_-]{1,24}$/i.test(value) ? `${name}=${value}` : name;
  });
  return [node.localName, ...pairs.toSorted()].join(' ');
}

/** Judges the neighbours of one answer, by the block that ends it. */
class Neighbours {
  readonly #search: AnswerSearch;
  readonly #last: Element;

  constructor(search: AnswerSearch, last: Element) {
    this.#search = search;
    this.#last = last;
  }

  /** Among its own paragraphs, an answer may quote a marker or our question. */
  isBoundary(node: Node, isOutside: boolean): boolean {
    const { question, head, marker } = this.#search;
    if (question && encloses(node, question)) return true;
    if (!isOutside) return false;
    const words = wordsOf(node, isConcealed);
    return question ? words.includes(marker) : ANY_MARKER.test(words) || lettersOf(words).includes(head);
  }

  /** For a neighbour of the marker's own block. */
  isParagraph(node: Node, branch: Element): boolean {
    if (!(node instanceof Element)) return !SPEAKER.test(wordsOf(node));
    if (this.#isFigure(node)) return true;
    if (this.#isFrame(node)) return false;
    const isWrapped = branch !== this.#last;
    if (node.matches(MARKDOWN_BLOCK) || (!isWrapped && signatureOf(node) === signatureOf(branch))) return true;
    if (holdsBlocks(node)) return signatureOf(node) === signatureOf(branch) || !startsWithButton(node);
    // A renderer that has `p` for paragraphs puts no text into a `div` of another kind.
    return (
      this.#last.localName !== 'p' ||
      isLarger(node, this.#last) ||
      (signatureOf(node) === node.localName && !isLabel(node))
    );
  }

  /** For a neighbour of the wrapper around the paragraphs: a page may draw one answer in several pieces. */
  isEarlierPart(node: Node, wrappers: Element[]): boolean {
    if (!(node instanceof Element)) return false;
    if (this.#isFigure(node)) return true;
    const isAlike = (one: Node, [wrapper, ...inner]: Element[]): boolean =>
      signatureOf(one) === signatureOf(wrapper as Element) &&
      (inner.length === 0 || childrenOf(one).some((child) => isAlike(child, inner)));
    // Some renderers wrap each heading and its text in a section, which is then not the whole answer.
    const isBesideSection = wrappers[0]?.matches(`section:has(> :first-child:is(${HEADING}))`);
    const isLoose = isBesideSection
      ? node.matches(MARKDOWN_BLOCK)
      : node.matches(PROSE) && signatureOf(node) === signatureOf(this.#last);
    return (isLoose || (isAlike(node, wrappers) && (holdsBlocks(node) || !isLabel(node)))) && !this.#isFrame(node);
  }

  /** Reasoning or a tool's row between two parts of the answer. */
  isAside(node: Node): boolean {
    // There, a bare `aside` is a callout.
    const isCallout = (one: Element): boolean => one.matches('aside') && !REASONING_NAMES.test(namesOf(one));
    return node instanceof Element && isReasoning(this.#search.selectors, node) && !isCallout(node);
  }

  /** Paragraphs after the marker, which is then not the last line. */
  postscript(after: Node[], branch: Element): Node[] {
    const isText = (node: Node): boolean =>
      node instanceof Element &&
      (this.#isFigure(node) ||
        ((signatureOf(node) === signatureOf(branch) || (node.matches(PROSE) && node.attributes.length === 0)) &&
          !this.#isFrame(node) &&
          textNodes(node, isControl).length > 0));
    const blocks = after.filter(hasContent);
    const end = blocks.findIndex((node) => !isText(node));
    return end < 0 ? blocks : blocks.slice(0, end);
  }

  /** Code, a table or a formula, in whatever wrapper. */
  #isFigure(element: Element): boolean {
    const { selectors } = this.#search;
    if (isReasoning(selectors, element)) return false;
    if (frameAt(codeContext(selectors, this.#search.end), element)?.body) return true;
    const figures = `${selectors.table}, ${selectors.math}, ${selectors.writingBlock}`;
    const parts = [element, ...descendants(element, (one) => parentOf(one)?.matches(figures) ?? false)];
    return parts.some((one) => one.matches(figures)) && !parts.some((one) => one.matches(PROSE));
  }

  /** A header, a reasoning summary, an action row. */
  #isFrame(element: Element): boolean {
    const { selectors } = this.#search;
    const shells = [element];
    for (let inner = element; inner.childElementCount === 1 && !inner.matches(PROSE);)
      shells.push((inner = inner.firstElementChild as Element));
    const known = `${FRAME_TAGS}, ${selectors.question}, ${selectors.actions}, ${selectors.thinking}`;
    if (
      shells.some(
        (one) =>
          isReasoning(selectors, one) ||
          one.matches(known) ||
          (!one.matches(HEADING) && FRAME_NAMES.test(namesOf(one))),
      )
    )
      return true;
    // An answer's own paragraph may say anything.
    if (signatureOf(element) === signatureOf(this.#last) && element.attributes.length > 0)
      return this.#isMuted(element);
    if (!element.matches('p:not([class])') && SPEAKER.test(wordsOf(element, isConcealed))) return true;
    if (THOUGHT_FOR.test(labelOf(element))) return true;
    const outsideProse = (one: Element): boolean => one.matches(PROSE) || isNonText(one) || isConcealed(one);
    if (!element.matches(PROSE)) {
      if (descendants(element, outsideProse).some((one) => one.matches(DISCLOSURE))) return true;
      const [label, ...rest] = textNodes(element, isNonText);
      const isTitle =
        label &&
        !blockOf(label).matches(`p, ${HEADING}`) &&
        (/\d/.test(label.data) || (rest[0] !== undefined && blockOf(rest[0]) !== blockOf(label)));
      if (isTitle && THOUGHT.test(label.data.trim())) return true;
    }
    return this.#isMuted(element);
  }

  /** All its text is paler or smaller than the answer's, or in italics. An answer may have such styles only for its quotes, lists and the like. */
  #isMuted(element: Element): boolean {
    // Beside a bare paragraph, it is the marker's that stands out.
    if (element.matches('p') && !element.hasAttributes() && parentOf(element) === parentOf(this.#last)) return false;
    const isParagraph = this.#last.matches('p, div') && !this.#isFigure(this.#last);
    const base = isParagraph ? this.#last : (parentOf(this.#last) as Element);
    const usual = getComputedStyle(base);
    const texts = textNodes(element, (one) => isNonText(one) || isControl(one) || isConcealed(one));
    return texts.every((text) => {
      const block = blockOf(text);
      const around = ancestors(block).slice(0, ancestors(block).indexOf(element) + 1);
      if (around.some((one) => one.matches(`${CONTAINER}, ${HEADING}, pre`) || /quote/.test(namesOf(one))))
        return false;
      const { color, fontSize, fontStyle } = getComputedStyle(block);
      const size = parseFloat(fontSize) - parseFloat(usual.fontSize);
      const isFaded = around.some(
        (one) => Number(getComputedStyle(one).opacity) < 0.9 && one.getAnimations().length === 0,
      );
      return size < 0 || (size === 0 && (color !== usual.color || fontStyle !== usual.fontStyle || isFaded));
    });
  }
}
