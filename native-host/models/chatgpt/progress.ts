import type { TurnRequest } from '../model.ts';
import type { PageTurn } from './types.ts';

/** One message's state. Every change is saved before anything acts on it. */
export class Progress {
  state: PageTurn;
  readonly marker: string;
  /** The page where the message is typed, which is where a draft found there belongs. */
  readonly typedAt: string;
  /** The person's drafts that this message has met. */
  readonly drafts = new Set<string>();
  readonly #save: (state: PageTurn) => void;

  constructor(request: TurnRequest<PageTurn>, state: PageTurn, typedAt: string) {
    this.state = state;
    this.marker = request.marker;
    this.typedAt = typedAt;
    this.#save = request.save;
  }

  update(change: Partial<PageTurn>): void {
    const next = { ...this.state, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.state)) return;
    this.#save(next);
    this.state = next;
  }

  note(text: string): void {
    this.update({ notes: [...new Set([...this.state.notes, text])] });
  }
}
