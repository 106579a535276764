import type { Turn } from '../protocol.ts';

/** Makes a turn's Copy buttons work. Its Markdown is not the source: TeX loses escapes, and tables their shape. */
export function withCopy(row: HTMLElement, turn: Turn): HTMLElement {
  row.addEventListener('click', ({ target }) => {
    if (!(target as Element).closest('[data-testid=copy-turn-action-button], .turn-action-controls > :first-child'))
      return;
    const text = turn.answer.replaceAll(/\\([()[\]_,])/g, '$1').replaceAll(' | ', '\t');
    navigator.clipboard.writeText(text).catch(() => {});
  });
  return row;
}
