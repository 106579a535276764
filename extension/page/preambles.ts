import { textOf } from './dom.ts';

/** Stop may flicker between the messages of one reply, but not for this long. */
const PAUSE_MS = 1000;

/** Pro may write a few words, go quiet with no Stop, and answer in a later message. Only that pause marks a preamble. */
export class Preambles {
  readonly #texts = new Set<string>();
  #pause?: { since: number; texts: string[]; hidden: boolean };

  /** Call this at every change. */
  drop(roots: Element[], mayBeStreaming: boolean): Element[] {
    const pause = this.#pause;
    const resumed = pause && (mayBeStreaming || roots.length > pause.texts.length);
    // What a hidden tab paints once it is shown did not follow a pause.
    const repainted = pause?.hidden !== document.hidden;
    if (resumed && !repainted && performance.now() - pause.since >= PAUSE_MS) {
      for (const text of pause.texts) this.#texts.add(text);
    }
    if (mayBeStreaming) this.#pause = undefined;
    else if (resumed || repainted) {
      this.#pause = { since: performance.now(), texts: roots.map(textOf), hidden: document.hidden };
    }
    return roots.filter((root, index) => index === roots.length - 1 || !this.#texts.has(textOf(root)));
  }
}
