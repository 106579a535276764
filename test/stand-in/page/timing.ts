import type { PageOptions } from '../options.ts';
import { options } from './setup.ts';

/** Runs `work` at once for 0, so that a hidden tab's slow timers touch only the delays that were asked for. */
export function after(ms: number, work: () => void): void {
  if (ms > 0) setTimeout(work, ms);
  else work();
}

/** Runs `work` in an animation frame if this part of the page needs one, else at once. */
export function inFrame(part: PageOptions['needsFrames'][number], work: () => void): void {
  if (!options.needsFrames.includes(part)) work();
  else requestAnimationFrame(work);
}
