import { type Child, render } from './dom.ts';

let describe: () => Child[];
let isDue = false;
let focusTarget: string | undefined;

export function startDrawing(page: () => Child[]): void {
  describe = page;
  redraw();
  // For the clocks.
  setInterval(redraw, 1000);
}

/** Draws the page as it should be now. `focus` selects what takes the focus then, after the person has moved on. */
export function redraw(focus?: string): void {
  focusTarget ??= focus;
  if (isDue) return;
  isDue = true;
  queueMicrotask(draw);
}

function draw(): void {
  const focused = document.activeElement as HTMLElement | null;
  isDue = false;
  render(document.body, describe());
  if (focusTarget) document.querySelector<HTMLElement>(focusTarget)?.focus();
  // Moving an element within a list takes the focus from it.
  else if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
  focusTarget = undefined;
}
