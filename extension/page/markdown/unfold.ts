// CodeMirror mounts only the lines near the viewport, and a block may mount only once it is scrolled to.
import { all, outermost } from '../dom.ts';
import type { Selectors } from '../selectors.ts';
import { linesOf } from '../tree.ts';
import { waitFor } from '../waiting.ts';

const MOUNT_MS = 1500;
const LEADING_PX = 8;

const unfolded = new WeakMap<Element, string>();

/** The whole source of a block that never mounts all its lines at once, if `unfoldCode` has read it. */
export function unfoldedSource(block: Element): string | undefined {
  return unfolded.get(block);
}

/** Needs a tab that paints. */
export async function unfoldCode(selectors: Selectors, parts: Element[]): Promise<void> {
  for (const block of outermost(parts.flatMap((part) => all(part, selectors.codeBlock)))) {
    const body = (): Element | null => block.querySelector(selectors.codeSource);
    if (!body()?.textContent) block.scrollIntoView({ block: 'center', behavior: 'instant' });
    await waitFor(() => body()?.textContent, MOUNT_MS);
    if (!block.querySelector(selectors.codeGap)) continue;
    const source = await readByScrolling(selectors, block);
    if (source !== undefined) unfolded.set(block, source);
  }
}

/** A mounted line, or a gap where `text` is missing. `top` and `bottom` are measured from the block's first line. */
type Row = { top: number; bottom: number; text?: string; element: Element };

/**
 * Lines are known by their distance from the top. Each window of lines must meet or overlap what was read before it,
 * and agree with it, so a skipped or repeated line ends in no result rather than a wrong one.
 */
async function readByScrolling(selectors: Selectors, block: Element): Promise<string | undefined> {
  const body = (): Element | null => block.querySelector(selectors.codeSource);
  const lines: Row[] = [];
  for (let isFirst = true; ; isFirst = false) {
    const before = lines.length;
    const rows = rowsOf(selectors, body());
    const gap = rows.find((row) => row.text === undefined && row.bottom > reach(lines));
    for (const row of rows.slice(0, gap && rows.indexOf(gap)).filter(({ text }) => text !== undefined)) {
      if (middle(row) > (lines.at(-1)?.bottom ?? 0)) lines.push(row);
      else if (lines.findLast(({ top }) => top < middle(row))?.text !== row.text) return undefined;
    }
    if (lines.length === before && !isFirst) return undefined;
    if (!gap) return rows.length > 0 ? lines.map(({ text }) => text).join('\n') : undefined;

    const mounted = body()?.innerHTML;
    (gap.element.previousElementSibling ?? gap.element).scrollIntoView({ block: 'start', behavior: 'instant' });
    if (!(await waitFor(() => body()?.innerHTML !== mounted, MOUNT_MS))) return undefined;
  }
}

/** A line is an element of its own, or what lies before a `<br>`. */
function rowsOf(selectors: Selectors, body: Element | null): Row[] {
  const origin = body?.getBoundingClientRect().top ?? 0;
  const rows: Row[] = [];
  const add = (element: Element, text?: string): void => {
    const { top, bottom } = element.getBoundingClientRect();
    rows.push({ top: top - origin, bottom: bottom - origin, text, element });
  };
  let text = '';
  for (const node of [...(body?.childNodes ?? []), undefined]) {
    const element = node instanceof Element ? node : undefined;
    if (element?.matches(selectors.codeLine))
      add(element, linesOf(element, { isLine: (one) => one === element, skip: (one) => one.matches('button') }));
    else if (element?.localName === 'br') add(element, text);
    else if (node && !element?.matches(selectors.codeGap)) {
      text += node.textContent;
      continue;
    } else {
      const last = element ? element.previousElementSibling : body?.lastElementChild;
      if (text && last) add(last, text);
      if (element) add(element);
    }
    text = '';
  }
  return rows;
}

function middle({ top, bottom }: Row): number {
  return (top + bottom) / 2;
}

/** How far down a gap may end without hiding a line that has not been read. Glyphs are shorter than their line. */
function reach(lines: Row[]): number {
  return (lines.at(-1)?.bottom ?? 0) + LEADING_PX;
}
