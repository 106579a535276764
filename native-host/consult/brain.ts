import { effortNamed } from '../../shared/efforts.ts';
import { Failure } from '../../shared/errors/index.ts';
import type { Delivery } from '../../shared/job.ts';
import { requireBrowser } from '../brains/chatgpt/browsers.ts';
import { openChat } from '../brains/chatgpt/chat.ts';
import type { ChatRef, ForeignDraft } from '../brains/chatgpt/types.ts';
import type { SafeText } from '../guard/safe-text.ts';
import type { RunningJob } from '../jobs/runner.ts';

export type Choice = { model?: string; effort?: string };

/** A brain's own record of one message, as plain JSON. */
export type Sending = {
  delivery: Delivery;
  link: string | null;
  /** Finds the conversation again. */
  chat: object;
  /** What a person had left in the composer. Closing a session puts it back. */
  drafts?: ForeignDraft[];
};

export type Answer = { text: string; chat: object; link: string | null; model?: string; notes: string[] };

/** One conversation with a model. */
export type Session = {
  /** Sends the message at most once, and gives its whole answer. With `saved` past `unsent`, it only looks. */
  turn(request: {
    message: SafeText;
    marker: string;
    saved?: Sending;
    save(this: void, state: Sending): void;
  }): Promise<Answer>;
  /** Lets go of whatever other jobs wait for, until the next turn. */
  pause(): void;
  close(): Promise<void>;
};

type Start = {
  choice: Choice;
  /** The conversation to go on in. */
  chat?: object;
  /** What an earlier worker of this job may not have put back. */
  drafts?: ForeignDraft[];
  onStage(this: void, stage: string, queued?: boolean): void;
};

/** Whoever answers. */
export type Brain = {
  /** It runs on this machine and repeats nothing by itself, so no message is ever in doubt or carried by hand. */
  isLocal: boolean;
  /** Throws what would stop a job from starting. */
  check(choice: Choice, chat?: object): Promise<void>;
  open(job: RunningJob, start: Start): Session;
  /** Whether a later job can go on in this conversation. */
  lasts(chat: object): boolean;
};

export const chatgpt: Brain = {
  isLocal: false,
  async check({ effort }, chat?: ChatRef) {
    if (effort && !effortNamed(effort)) throw new Failure('unknown_effort', `ChatGPT has no effort "${effort}".`);
    await requireBrowser(chat?.profile);
  },
  open: ({ signal }, { choice, chat, drafts, onStage }) =>
    openChat({ ...choice, continue: chat as ChatRef | undefined, drafts, signal, onStage }),
  lasts: ({ url, temporary }: ChatRef) => url !== null && !temporary,
};
