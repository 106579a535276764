import type { AnswerView } from '../../../shared/page-messages.ts';
import { fenceFor } from '../../../shared/text.ts';
import { all, attributeWithin, linesOf, outermost, textNodes, textOf, within } from '../dom.ts';
import type { Selectors } from '../selectors.ts';
import { languageOfLabel } from './languages.ts';
import { unfoldedSource } from './unfold.ts';

export function fencedCode(selectors: Selectors, block: Element): string {
  const source = sourceOf(selectors, block) ?? '';
  const fence = fenceFor(source);
  return `${fence}${languageOf(selectors, block)}\n${source}\n${fence}`;
}

/** A block's frame can be on the page before its code is. */
export function unmountedCode(selectors: Selectors, roots: Element[]): AnswerView['unsettled'] {
  const sources = codeBlocks(selectors, roots).map((block) => sourceOf(selectors, block));
  if (sources.includes(undefined)) return 'missing-code';
  return sources.includes('') ? 'empty-code' : undefined;
}

function codeBlocks(selectors: Selectors, roots: Element[]): Element[] {
  return outermost(roots.flatMap((root) => all(root, selectors.codeBlock)));
}

function sourceOf(selectors: Selectors, block: Element): string | undefined {
  const exact = attributeWithin(block, 'data-chatgpt-copy-code');
  if (exact) return exact;
  const body = bodyOf(selectors, block);
  if (!body) return undefined;
  if (body.querySelector(selectors.codeGap)) return unfoldedSource(block);
  const text = linesOf(body, { line: selectors.codeLine, skip: 'button, style' });
  // Markdown renderers end plain code with a line break of their own.
  return body.querySelector(`${selectors.codeLine}, br`) ? text : text.replace(/\n$/, '');
}

function bodyOf(selectors: Selectors, block: Element): Element | undefined {
  const isBare = block.localName === 'pre' && block.childElementCount === 0;
  return block.querySelector(selectors.codeSource) ?? (isBare ? block : undefined);
}

function languageOf(selectors: Selectors, block: Element): string {
  const byClass = /(?:^|\s)language-([\w+#.-]+)/.exec(within(block, '[class*="language-"]')?.className ?? '')?.[1];
  const stated = byClass ?? attributeWithin(block, 'data-language');
  if (stated && /^[\w+#.-]+$/.test(stated)) return stated;
  const body = bodyOf(selectors, block);
  if (body === block) return '';
  const [label] = textNodes(
    block,
    (part) => part === body || part.matches('button, style, svg, .sr-only, .cm-gutters'),
  );
  return languageOfLabel(textOf(label));
}
