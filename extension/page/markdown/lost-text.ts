// On markup that no selector knows, the Markdown is checked against the page, so that no shape can drop the model's words.
import { lettersOf } from '../../../shared/marker.ts';
import { isButton, isConcealed, PROSE } from '../appearance.ts';
import { within } from '../dom.ts';
import { COPY } from '../phrases.ts';
import type { Selectors } from '../selectors.ts';
import { textNodes } from '../tree.ts';
import { isCodeLabel } from './code-frames.ts';
import { isTableToolbar } from './simplify.ts';

/** Whether `markdown` lacks some text in `roots` that is not the page's own. */
export function hasLostText(selectors: Selectors, roots: Node[], markdown: string): boolean {
  const { math, citation, screenReaderOnly } = selectors;
  const isPagesOwn = (element: Element): boolean =>
    element.matches(`script, style, title, [role="tooltip"], ${screenReaderOnly}, ${math}, ${citation}`) ||
    isTableToolbar(selectors, element) ||
    ((isButton(element) || isConcealed(element)) && !within(element, `${PROSE}, pre`));
  const textsIn = (root: Node): Node[] => {
    if (!(root instanceof Element)) return [root];
    return isPagesOwn(root) ? [] : textNodes(root, isPagesOwn);
  };

  const kept = lettersOf(markdown);
  let position = 0;
  return roots.flatMap(textsIn).some((node) => {
    const text = node.textContent?.trim() ?? '';
    if (isCodeLabel(text) || COPY.test(text)) return false;
    // Texts mostly keep their order, so searching on from the last one keeps a long answer quick.
    const letters = lettersOf(text);
    const next = kept.indexOf(letters, position);
    position = next >= 0 ? next : kept.indexOf(letters);
    return position < 0;
  });
}
