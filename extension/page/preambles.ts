import { textOf } from './dom.ts';
import { pause as sleep } from './waiting.ts';

/** Stop may flicker between the messages of one reply, but not for this long. */
const PAUSE_MS = 1000;

type Pause = { texts: string[]; hidden: boolean; isLong: boolean };

/** Pro may write a few words, go quiet with no Stop, and answer in a later message. Only that pause marks a preamble. */
export class Preambles {
  readonly #texts = new Set<string>();
  #pause?: Pause;

  /** Call this at every change. */
  drop(roots: Element[], mayBeStreaming: boolean): Element[] {
    const pause = this.#pause;
    const resumed = pause && (mayBeStreaming || roots.length > pause.texts.length);
    // What a hidden tab paints once it is shown did not follow a pause.
    const repainted = pause?.hidden !== document.hidden;
    if (resumed && !repainted && pause.isLong) {
      for (const text of pause.texts) this.#texts.add(text);
    }
    if (mayBeStreaming) this.#pause = undefined;
    else if (resumed || repainted) this.#pause = startPause(roots);
    return roots.filter((root, index) => index === roots.length - 1 || !this.#texts.has(textOf(root)));
  }
}

/** It is timed in two steps, so that a freeze of any length counts for only one of them. */
function startPause(roots: Element[]): Pause {
  const pause = { texts: roots.map(textOf), hidden: document.hidden, isLong: false };
  void sleep(PAUSE_MS / 2)
    .then(() => sleep(PAUSE_MS / 2))
    .then(() => (pause.isLong = true));
  return pause;
}
