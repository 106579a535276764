// At a plan's limit the page switches to a lower effort by itself. An answer does not say which model wrote it, so the
// picker is the only witness.
import { type Effort, isWeaker } from '../../../shared/efforts.ts';
import { pacingTimes } from '../../browser/pacing.ts';
import type { Tab } from '../../browser/tab.ts';
import { isDisplaced } from './chooser.ts';
import type { TurnProgress } from './progress.ts';

/** A weaker model starts at once. A later switch is the person's, or comes from another message. */
const WITNESS_MS = 120_000;

/** Changes when a job works the picker, in any tab, and when this tab loads anew. */
const ownDoings = (tab: Tab): string =>
  JSON.stringify([tab.key, tab.scripts, isDisplaced(tab.profile), pacingTimes(tab.profile).changedAt]);

/** Watches the picker after one message has gone. */
export class EffortWitness {
  readonly #progress: TurnProgress;
  #baseline?: { effort?: Effort; doings: string; until: number };

  constructor(progress: TurnProgress) {
    this.#progress = progress;
  }

  /** Takes what the picker shows now for what it should go on showing. */
  start(tab: Tab): void {
    this.#baseline = { effort: tab.view?.effort, doings: ownDoings(tab), until: performance.now() + WITNESS_MS };
  }

  look(tab: Tab): void {
    const shown = tab.view?.effort;
    if (!this.#baseline || !isWeaker(shown, this.#baseline.effort)) return;
    const { doings, until } = this.#baseline;
    if (performance.now() < until && doings === ownDoings(tab)) this.#progress.update({ switchedTo: shown });
  }
}
