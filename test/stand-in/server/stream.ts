import { setTimeout as sleep } from 'node:timers/promises';
import { applyUpdate, type Chat, type Reply, type Turn, type Update } from '../protocol.ts';
import { Gate, type Message, type Step } from './script.ts';

const CHUNKS = 4;
const CHUNK_GAP_MS = 10;

export type Listener = { write(update: Update): void; end(): void };

/** Plays one script into one turn. It runs on whether or not a page listens. */
export class Stream {
  readonly listeners = new Set<Listener>();
  private over = false;
  private wantsMarker = true;
  /** The line that the message wants its answer to start with. */
  private opening = '';
  private scriptSetsState = false;

  constructor(
    private readonly chat: Chat,
    readonly turn: Turn,
    readonly message: Message,
    private readonly onEnd: () => void,
  ) {}

  async play(steps: Step[]): Promise<void> {
    const line = `BEGIN-${this.message.marker.slice(-8)}`;
    const isForgotten = steps.some((step) => typeof step === 'object' && 'omitOpening' in step);
    if (this.message.text.replaceAll('\\', '').includes(line) && !isForgotten) this.opening = line;
    for (const step of steps) if (!this.over) await this.take(step);
    this.finish();
  }

  stop(): void {
    this.message.stoppedAt = performance.now();
    this.end({ set: { state: 'stopped', stop: false, actions: true } });
  }

  /** Ends the stream, with a last update. */
  end(update: Update = {}): void {
    if (this.over) return;
    this.emit(update);
    this.over = true;
    this.hangUp();
    this.message.endedAt = performance.now();
    this.onEnd();
  }

  private async take(step: Step): Promise<void> {
    if (typeof step === 'string') return this.write(this.turn.answer ? step : this.opened(step));
    if ('omitOpening' in step) return;
    if ('refuse' in step) {
      this.chat.turns = this.chat.turns.filter((turn) => turn !== this.turn);
      return this.end({ refusal: step.refuse });
    }
    if ('state' in step) this.scriptSetsState = true;
    this.begin();
    if (step instanceof Gate) {
      step.arrive();
      await step.opened;
    } else if ('wait' in step) await sleep(step.wait, undefined, { ref: false });
    else if ('omitMarker' in step) this.wantsMarker = false;
    else if ('blocker' in step) this.emit(step);
    else if ('disconnect' in step) {
      const failure = step.disconnect === 'silently' ? {} : { failure: step.disconnect, state: 'failed' as const };
      this.hangUp({ ...failure, stop: false });
    } else if (step.answer) this.emit({ set: { ...step, answer: this.opened(step.answer) } });
    else this.emit({ set: step.approval ? { stop: false, ...step } : step });
  }

  private async write(text: string): Promise<void> {
    const size = Math.max(8, Math.ceil(text.length / CHUNKS));
    for (let at = 0; at < text.length; at += size) {
      this.emit({ append: text.slice(at, at + size) });
      await sleep(CHUNK_GAP_MS);
      this.begin();
    }
  }

  private begin(): void {
    if (this.turn.state === 'starting' && !this.scriptSetsState) this.emit({ set: { state: 'in_progress' } });
  }

  private finish(): void {
    const { answer, failure, choices, cutOff } = this.turn;
    if (failure) return this.end({ set: { state: 'failed', stop: false } });
    const done = { state: 'complete', stop: false } as const;
    if (choices) return this.end({ set: { ...done, choices: [this.marked(choices[0]), this.marked(choices[1])] } });
    this.end({
      set: { ...done, actions: answer !== '' || !this.turn.image, answer: cutOff ? answer : this.marked(answer) },
    });
  }

  private opened(answer: string): string {
    return this.opening && !answer.includes(this.opening) ? `${this.opening}\n\n${answer}` : answer;
  }

  private marked(answer: string): string {
    const { marker } = this.message;
    return this.wantsMarker && !answer.trimEnd().endsWith(marker) ? `${this.opened(answer)}\n\n${marker}` : answer;
  }

  private emit(update: Update): void {
    if (this.over) return;
    applyUpdate(this.turn, update);
    for (const listener of this.listeners) listener.write(update);
  }

  /** Closes the pages' connections. Only they see `set`. */
  private hangUp(set?: Partial<Reply>): void {
    for (const listener of this.listeners) {
      if (set) listener.write({ set });
      listener.end();
    }
    this.listeners.clear();
  }
}
