// The durable record of what Codex was given, so that no message is lost and none is given twice. A task keeps it in a
// file of its job, and a review in the turn of its journal.
import { randomUUID } from 'node:crypto';
import { digest } from '../../system/digest.ts';
import type { ThreadRef } from './thread.ts';

/** `preface` is what the topic hands over with it. */
export type CodexMessage = { id: string; text: string; preface?: string; taken: boolean };

export type Checkpoint = { messages: CodexMessage[]; thread?: ThreadRef; model?: string; reply?: string };

export const checkpointName = (firstMessage: string): string => `codex-${digest(firstMessage).slice(0, 16)}`;

export const newMessage = (text: string, preface?: string): CodexMessage => ({
  id: randomUUID(),
  text,
  preface,
  taken: false,
});

export class Ledger {
  readonly #store: (checkpoint: Checkpoint) => void;
  #saved: Checkpoint;

  /** It starts from a checkpoint, or from the first message. */
  constructor(start: Checkpoint | string, store: (checkpoint: Checkpoint) => void) {
    this.#store = store;
    this.#saved = typeof start === 'string' ? { messages: [newMessage(start)] } : start;
  }

  get saved(): Readonly<Checkpoint> {
    return this.#saved;
  }

  /** The messages that Codex has not taken, oldest first. */
  get waiting(): CodexMessage[] {
    return this.#saved.messages.filter(({ taken }) => !taken);
  }

  save(change: Partial<Checkpoint>): void {
    this.#saved = { ...this.#saved, ...change };
    this.#store(this.#saved);
  }

  add(text: string): CodexMessage {
    const message = newMessage(text);
    this.save({ messages: [...this.#saved.messages, message] });
    return message;
  }

  markTaken(ids: string[], threadId: string): void {
    const messages = this.#saved.messages.map((message) => ({
      ...message,
      taken: message.taken || ids.includes(message.id),
    }));
    this.save({ messages, thread: { id: threadId, used: true } });
  }
}
