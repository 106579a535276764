// At a plan's limit the page switches to a lower effort by itself. An answer does not say which model wrote it, so the
// picker is the only witness.
import { type Effort, isWeaker } from '../../../shared/efforts.ts';
import { pacingTimes } from '../../browser/pacing.ts';
import type { Tab } from '../../browser/tab.ts';
import type { TurnProgress } from './progress.ts';

/** A weaker model starts at once. A later switch is the person's, or comes from another message. */
const WITNESS_MS = 120_000;

/** Watches the picker after one message has gone, and records the lowest effort to which the page switches by itself. */
export class EffortWitness {
  readonly #progress: TurnProgress;
  #baseline?: { effort?: Effort; pickedAt?: number; until: number };

  constructor(progress: TurnProgress) {
    this.#progress = progress;
  }

  /** Takes what the picker shows now for what it should go on showing. */
  start(tab: Tab): void {
    const { pickedAt } = pacingTimes(tab.profile);
    this.#baseline = { effort: tab.view?.effort, pickedAt, until: performance.now() + WITNESS_MS };
  }

  /** The baseline may be the person's own effort. So a switch upwards counts too: it can still be below the message's. */
  look(tab: Tab): void {
    const shown = tab.view?.effort;
    const baseline = this.#baseline;
    if (!baseline || !shown || shown === baseline.effort || performance.now() > baseline.until) return;
    const hasJobPicked = pacingTimes(tab.profile).pickedAt !== baseline.pickedAt;
    if (hasJobPicked || isWeaker(this.#progress.state.switchedTo, shown)) return;
    this.#progress.update({ switchedTo: shown });
  }
}
