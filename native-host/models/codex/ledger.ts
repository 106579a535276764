import { randomUUID } from 'node:crypto';
import type { RunningJob } from '../../jobs/runner.ts';
import { jobPath } from '../../jobs/store.ts';
import { digest } from '../../system/digest.ts';
import { readStored } from '../../system/stored.ts';
import type { ThreadRef } from './thread.ts';

export type Message = { id: string; text: string; taken: boolean };

type Checkpoint = { messages: Message[]; thread?: ThreadRef; model?: string; reply?: string };

const nameFor = (firstMessage: string): string => `codex-${digest(firstMessage).slice(0, 16)}`;

/** What another worker's job has been asked so far. */
export function messagesOfJob(id: string, firstMessage: string): string[] {
  const saved = readStored<Checkpoint>(jobPath(id, `${nameFor(firstMessage)}.json`));
  return saved?.messages.map(({ text }) => text) ?? [firstMessage];
}

/** The durable record of what Codex was given, so that no message is lost and none is given twice. */
export class Ledger {
  readonly #job: RunningJob;
  readonly #name: string;
  #saved: Checkpoint;

  constructor(job: RunningJob, firstMessage: string) {
    this.#job = job;
    this.#name = nameFor(firstMessage);
    this.#saved = job.load<Checkpoint>(this.#name) ?? { messages: [newMessage(firstMessage)] };
  }

  get saved(): Readonly<Checkpoint> {
    return this.#saved;
  }

  /** The messages that Codex has not taken, oldest first. */
  get waiting(): Message[] {
    return this.#saved.messages.filter(({ taken }) => !taken);
  }

  save(change: Partial<Checkpoint>): void {
    this.#saved = { ...this.#saved, ...change };
    this.#job.save(this.#name, this.#saved);
  }

  add(text: string): Message {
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

export const newMessage = (text: string): Message => ({ id: randomUUID(), text, taken: false });
