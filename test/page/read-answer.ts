// Runs in a page, for `shapes.test.ts`: the content script's reading of an answer that no selector knows.
import { inferExchange } from '../../extension/page/inferred-exchange.ts';
import { findCode } from '../../extension/page/markdown/code.ts';
import { hasLostText } from '../../extension/page/markdown/lost-text.ts';
import { toMarkdown } from '../../extension/page/markdown/to-markdown.ts';
import { selectorTables } from '../../extension/page/selectors.ts';

export function readAnswer(html: string, marker: string, tail: string): string | null {
  document.body.setHTMLUnsafe(html);
  const selectors = selectorTables({}).shell;
  const answer = inferExchange({ selectors, turns: [] }, marker, tail)?.answer;
  if (!answer) return null;
  if (answer.hasAlternative) return 'two answers';
  const markdown = toMarkdown(selectors, answer.roots, findCode(selectors, answer.roots));
  return hasLostText(selectors, answer.roots, markdown) ? null : markdown;
}
