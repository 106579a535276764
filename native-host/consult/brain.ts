import { effortNamed } from '../../shared/efforts.ts';
import { Failure } from '../../shared/errors/index.ts';
import type { Delivery } from '../../shared/job.ts';
import { requireBrowser } from '../brains/chatgpt/browsers.ts';
import { openChat } from '../brains/chatgpt/chat.ts';
import type { ChatRef } from '../brains/chatgpt/types.ts';
import type { SafeText } from '../guard/safe-text.ts';

export type Choice = { model?: string; effort?: string };

/** A brain's own record of one message, as plain JSON. `chat` finds the conversation again. */
export type Sending = { delivery: Delivery; link: string | null; chat: object };

export type Answer = { text: string; chat: object; link: string | null; model?: string; notes: string[] };

/** One conversation with a model. */
export type Session = {
  /** Sends the message at most once, and gives its whole answer. With `saved` past `unsent`, it only looks. */
  turn(request: { message: SafeText; marker: string; saved?: Sending; save(state: Sending): void }): Promise<Answer>;
  /** Lets go of whatever other jobs wait for, until the next turn. */
  pause(): void;
  close(): Promise<void>;
};

/** Whoever answers. */
export type Brain = {
  /** Throws what would stop a job from starting. */
  check(choice: Choice, chat?: object): Promise<void>;
  open(
    options: Choice & { continue?: object; signal: AbortSignal; onStage(stage: string, queued?: boolean): void },
  ): Session;
  /** Whether a later job can go on in this conversation. */
  lasts(chat: object): boolean;
};

export const chatgpt: Brain = {
  async check({ effort }, chat?: ChatRef) {
    if (effort && !effortNamed(effort)) throw new Failure('unknown_effort', `ChatGPT has no effort "${effort}".`);
    await requireBrowser(chat?.profile);
  },
  open: openChat,
  lasts: ({ url, temporary }: ChatRef) => url !== null && !temporary,
};
