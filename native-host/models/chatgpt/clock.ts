/** Times how long something has stayed the same, and works out when a waiting rule next needs a look. */
export class Clock {
  #state?: string;
  #since: number;
  #wakeIn = Infinity;
  readonly #now: () => number;

  constructor(now = (): number => performance.now()) {
    this.#now = now;
    this.#since = now();
  }

  /** Starts a round of `hasLasted` questions. A state that differs from the last restarts the clock. */
  see(...state: unknown[]): void {
    const json = JSON.stringify(state);
    if (json !== this.#state) this.#since = this.#now();
    this.#state = json;
    this.#wakeIn = Infinity;
  }

  hasLasted(ms: number): boolean {
    const left = this.#since + ms - this.#now();
    if (left > 0) this.#wakeIn = Math.min(this.#wakeIn, left);
    return left <= 0;
  }

  /** The time until a question of this round would be answered otherwise. */
  get wakeIn(): number {
    return this.#wakeIn;
  }
}
