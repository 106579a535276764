/** Each wait is made of at least this many steps. */
const STEPS = 5;

/**
 * Times how long the page has stayed the same while it ran, and works out when a waiting rule next needs a look.
 *
 * A frozen tab, a sleeping machine and a stalled worker all let time pass in which the page cannot change. So time counts
 * only in steps that end with a word from the page, and a step that took longer than `wakeIn` counts as `wakeIn`.
 */
export class Clock {
  #state?: string;
  #lasted = 0;
  #seenAt = 0;
  #wakeIn = Infinity;
  readonly #now: () => number;

  constructor(now = (): number => performance.now()) {
    this.#now = now;
  }

  /** Call this with each view, before `hasLasted`. A state that differs from the last restarts the clock. */
  see(...state: unknown[]): void {
    const [json, now] = [JSON.stringify(state), this.#now()];
    if (json !== this.#state) this.#lasted = 0;
    else if (this.#wakeIn < Infinity) this.#lasted += Math.min(now - this.#seenAt, this.#wakeIn);
    this.#state = json;
    this.#seenAt = now;
    this.#wakeIn = Infinity;
  }

  hasLasted(ms: number): boolean {
    const left = ms - this.#lasted;
    if (left > 0) this.#wakeIn = Math.min(this.#wakeIn, left, ms / STEPS);
    return left <= 0;
  }

  /** The time until the page must next be looked at, for the questions asked since `see`. */
  get wakeIn(): number {
    return this.#wakeIn;
  }
}
