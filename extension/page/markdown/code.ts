import { fenceFor } from '../../../shared/text.ts';
import { all, attributeWithin, within } from '../dom.ts';
import { isButton, isOutOfSight, isWord } from '../appearance.ts';
import { COPY } from '../phrases.ts';
import type { Selectors } from '../selectors.ts';
import { ancestors, childrenOf, descendants, isNonText, textNodes, wordsOf } from '../tree.ts';
import {
  captionOf,
  codeIn,
  type CodeFrame,
  frameAt,
  frameWithin,
  isHeader,
  labelOf,
  codeContext,
} from './code-frames.ts';
import { escapeMarkdown } from './inline.ts';
import { isLanguageName, languageOfLabel } from './languages.ts';
import { unfoldedSource } from './unfold.ts';

export type CodeBlock = {
  language: string;
  /** Missing if the page has not drawn all of it, or shows a preview in its place. */
  source?: string;
  /** The words in the preview. */
  preview?: string;
  /** It was found by how it is drawn, and by no selector. */
  isInferred: boolean;
  caption?: string;
  /** A header that stands before the block, with no frame around the two. */
  header?: Element;
};

/** By the element that each takes the place of. */
export type CodeBlocks = Map<Element, CodeBlock>;

/** An empty stretch of this many pixels stands in for lines that are not mounted. */
const GAP_PX = 80;

export function findCode(selectors: Selectors, roots: Node[]): CodeBlocks {
  const blocks: CodeBlocks = new Map();
  const last = roots.at(-1);
  const context = codeContext(selectors, last && (textNodes(last, isNonText).at(-1) ?? last));
  const visit = (node: Node): void => {
    if (!(node instanceof Element) || isWord(node)) return;
    if (isNonText(node) || isOutOfSight(node)) return;
    const frame = frameAt(context, node);
    if (frame) blocks.set(node, readBlock(selectors, node, frame));
    else childrenOf(node).forEach(visit);
  };
  roots.forEach(visit);
  for (const { header } of blocks.values()) if (header) blocks.delete(header);
  return blocks;
}

export function codeMarkdown({ language, source = '', preview, caption }: CodeBlock): string {
  if (preview !== undefined) {
    const words = preview && ` It reads: ${escapeMarkdown(preview)}`;
    return `*(A ${language || 'code'} preview, whose source shows only in the chat.${words})*`;
  }
  const fence = fenceFor(source);
  const fenced = `${fence}${language}\n${source}\n${fence}`;
  return caption ? `${escapeMarkdown(caption)}\n\n${fenced}` : fenced;
}

function readBlock(selectors: Selectors, element: Element, frame: CodeFrame): CodeBlock {
  const { body } = frame;
  const looseHeader = frame.header ? undefined : headerBefore(selectors, element);
  const header = frame.header ?? looseHeader;
  const known = body?.matches(selectors.codeBlock) ? body : undefined;
  const source = known ? knownSource(selectors, known) : body && mountedSource(body);
  const pane = within(element, selectors.codePreview);
  const label = header ? labelOf(header) : known && innerLabel(selectors, known);
  return {
    language: statedLanguage(element, body) ?? languageOfLabel(label ?? ''),
    source,
    preview: pane && !source ? previewWords(pane) : undefined,
    caption: header && captionOf(header),
    header: looseHeader,
    isInferred: !known,
  };
}

function headerBefore(selectors: Selectors, { previousElementSibling: before }: Element): Element | undefined {
  const isCopy = (one: Element): boolean => isButton(one) && COPY.test(one.ariaLabel ?? wordsOf(one));
  const isBar = before && !within(before, selectors.codeBlock) && descendants(before).some(isCopy) && isHeader(before);
  return isBar ? before : undefined;
}

function knownSource(selectors: Selectors, block: Element): string | undefined {
  const body = bodyOf(selectors, block);
  const shown = body?.querySelector(selectors.codeGap) ? unfoldedSource(block) : body && mountedSource(body);
  const stated = attributeWithin(block, 'data-chatgpt-copy-code') || attributeWithin(block, 'data-markdown-copy-text');
  if (!stated) return shown;
  // The page's copy of the source may have a line break at either end that the code lacks.
  if (shown && [`\n${shown}`, `${shown}\n`, shown].includes(stated)) return shown;
  return stated.replace(/^\n([^]*)\n$/, '$1');
}

function mountedSource(body: Element): string | undefined {
  const isGap = (one: Element): boolean =>
    !one.hasChildNodes() && one.clientHeight > GAP_PX && getComputedStyle(one).position === 'static';
  return all(body, 'div').some(isGap) ? undefined : codeIn(body);
}

function bodyOf(selectors: Selectors, block: Element): Element | undefined {
  const sources = all(block, selectors.codeSource).filter((one) => !one.closest(selectors.codePreview));
  if (sources.length === 1) return sources[0];
  if (within(block, selectors.codePreview)) return undefined;
  const pre = within(block, 'pre');
  if (!pre) return sources[0] ?? frameWithin(codeContext(selectors), block)?.body;
  const frame = frameWithin(codeContext(selectors), pre);
  return frame ? frame.body : pre;
}

function previewWords(pane: Element): string {
  const texts = textNodes(pane, (part) => part.matches('style, script, button'));
  return texts.map(({ data }) => data.trim()).join(', ');
}

function statedLanguage(frame: Element, body = frame): string | undefined {
  const around = ancestors(body);
  for (const element of [...around.slice(0, around.indexOf(frame) + 1), ...all(body, ':not(span)')]) {
    for (const { name, value } of element.attributes) {
      const isNamed =
        /^(?:data-)?(?:[\w-]+-)?(?:lang|language|syntax|preview-pane)$/.test(name) &&
        (name !== 'lang' || isLanguageName(value));
      const stated = name === 'class' ? /(?:^|\s)lang(?:uage)?-(\S+)/.exec(value)?.[1] : isNamed ? value : undefined;
      if (stated && /^[\w+#.-]+$/.test(stated)) return stated;
    }
  }
  return undefined;
}

/** In a known block, the first words outside the code. */
function innerLabel(selectors: Selectors, block: Element): string {
  const body = bodyOf(selectors, block);
  if (body === block) return '';
  const skipped = `button, style, svg, .sr-only, .cm-gutters, ${selectors.codePreview}`;
  return textNodes(block, (part) => part === body || part.matches(skipped))[0]?.data.trim() ?? '';
}
