// CodeMirror mounts only the lines near the viewport, and a block may mount only once it is scrolled to.
import { all, linesOf, outermost } from '../dom.ts';
import type { Selectors } from '../selectors.ts';
import { waitFor } from '../waiting.ts';

const MOUNT_MS = 1500;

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

/**
 * Lines are known by their distance from the top. Each window of lines must meet or overlap what was read before it,
 * and agree with it, so a skipped or repeated line ends in no result rather than a wrong one.
 */
async function readByScrolling(selectors: Selectors, block: Element): Promise<string | undefined> {
  const lines: { top: number; bottom: number; text: string }[] = [];
  for (;;) {
    const body = block.querySelector(selectors.codeSource);
    if (!body) return undefined;
    const origin = body.getBoundingClientRect().top;
    const before = lines.length;
    let gap: Element | undefined;
    for (const child of all(body, `${selectors.codeLine}, ${selectors.codeGap}`)) {
      const box = child.getBoundingClientRect();
      const [top, bottom, reached] = [box.top - origin, box.bottom - origin, lines.at(-1)?.bottom ?? 0];
      if (child.matches(selectors.codeGap)) {
        if (bottom <= reached + 2) continue;
        gap = child;
        break;
      }
      const text = linesOf(child, { line: selectors.codeLine, skip: 'button' });
      if ((top + bottom) / 2 > reached) lines.push({ top, bottom, text });
      else if (lines.findLast((line) => line.top < (top + bottom) / 2)?.text !== text) return undefined;
    }
    if (!gap) return lines.map(({ text }) => text).join('\n');
    if (lines.length === before && before > 0) return undefined;

    const mounted = body.innerHTML;
    (lines.length > 0 ? (gap.previousElementSibling ?? gap) : gap).scrollIntoView({
      block: 'start',
      behavior: 'instant',
    });
    const moved = await waitFor(() => block.querySelector(selectors.codeSource)?.innerHTML !== mounted, MOUNT_MS);
    if (!moved) return undefined;
  }
}
