import { lettersOf } from '../../../shared/marker.ts';
import type { Watch } from '../../../shared/page-messages.ts';
import { distinctWords, type Wording } from '../../../shared/phrases.ts';
import type { TurnRequest } from '../model.ts';
import type { PageTurn } from './types.ts';

/** One message's state. Every change is saved before anything acts on it. */
export class TurnProgress {
  state: PageTurn;
  readonly marker: string;
  /** The page where the message is typed, which is where a draft found there belongs. */
  readonly typedAt: string;
  /** The person's drafts that this message has met. */
  readonly drafts = new Set<string>();
  readonly #tail: string;
  readonly #save: (state: PageTurn) => void;

  constructor(request: TurnRequest<PageTurn>, state: PageTurn, typedAt: string) {
    this.state = state;
    this.marker = request.marker;
    const before = request.message.slice(0, request.message.lastIndexOf(request.marker));
    this.#tail = lettersOf(before.slice(-500));
    this.typedAt = typedAt;
    this.#save = request.save;
  }

  /** What a tab needs to follow this message. */
  get watch(): Omit<Watch, 'selectors'> {
    return { marker: this.marker, tail: this.#tail, turnId: this.state.turnId, learnt: this.state.learnt };
  }

  update(change: Partial<PageTurn>): void {
    const next = { ...this.state, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.state)) return;
    this.#save(next);
    this.state = next;
  }

  /** The server has refused the message, so it may be sent again. */
  takeBack({ staysInChat }: { staysInChat: boolean }): void {
    const unsent = { delivery: 'unsent', turnId: undefined, switchedTo: undefined } as const;
    this.update({ ...unsent, isMarkerSpent: staysInChat || this.state.isMarkerSpent });
  }

  note(text: Wording): void {
    this.update({ notes: distinctWords([...this.state.notes, text]) });
  }
}
