// The one interface for whoever answers. Each folder here has its own in `model.ts`.
import type { Effort } from '../../shared/efforts.ts';
import type { Delivery } from '../../shared/job.ts';
import type { Wording } from '../../shared/phrases.ts';
import type { Stage, StageCode } from '../../shared/stages.ts';
import type { Upload } from '../context/evidence/attachments.ts';
import type { SafeText } from '../guard/safe-text.ts';

export type ModelChoice = { model?: string; effort?: string };

/** A model's own record of one message, as plain JSON. Each model adds what it needs to go on after a crash. */
export type TurnState = {
  delivery: Delivery;
  /** Finds the chat again. */
  chat: object;
  link: string | null;
  /** The model switched to this effort by itself, just after the message went. */
  switchedTo?: Effort;
  /** The message was refused, but stays in its chat. Sending it there again takes a new marker. */
  isMarkerSpent?: boolean;
};

export type { Upload };

export type TurnRequest<State extends TurnState = TurnState> = {
  /** Canonical, with the line that names `marker` last. */
  message: SafeText;
  marker: string;
  uploads?: Upload[];
  /** What `save` last got for this message. If its delivery is past `unsent`, the message is never sent again. */
  saved?: State;
  /** Must be durable when it returns. It is called before the message goes, and at each later step. */
  save(this: void, state: State): void;
  /** Where no effort was chosen, the lowest one that may answer. It is asked when the message is about to be typed. */
  leastEffort?(this: void): Effort | undefined;
  /** Called just before the message goes, with the effort that will answer it, if known. A throw leaves it unsent. */
  beforeSend?(this: void, effort: Effort | undefined): Promise<void> | void;
};

export type Answer<State extends TurnState = TurnState> = {
  /** Without the marker. */
  text: string;
  /** The marker stood on the last line, which shows that the answer is whole and is for this message. */
  marked?: boolean;
  chat: State['chat'];
  /** Null where the chat never got an address, as with some temporary chats. */
  link: string | null;
  /** The model and effort that answered, as reported. */
  model?: string;
  notes: Wording[];
};

export type ChatOptions<State extends TurnState = TurnState> = ModelChoice & {
  /** The chat to go on in. Without it, a new one. */
  continue?: State['chat'];
  /** The job's folder, if there is a job. */
  folder?: string;
  /** Aborting stops the model, and `turn` then throws the signal's reason. */
  signal: AbortSignal;
  onStage(this: void, stage: Stage | StageCode): void;
};

export type Chat<State extends TurnState = TurnState> = {
  /**
   * Sends one message at most once, and reads its whole answer. Throws a `Failure`: `outcome_unknown` if the message
   * may have gone and no answer could be read.
   */
  turn(request: TurnRequest<State>): Promise<Answer<State>>;
  /** Lets go of whatever other jobs wait for, until the next turn. */
  pause(): void;
  /** Await this before the job ends. It never throws. */
  close(): Promise<void>;
};

export type Model<State extends TurnState = TurnState> = {
  /** It is reached without the browser, so its messages are not counted, in doubt or carried by hand. */
  isLocal: boolean;
  /** Throws what would stop a job from starting. */
  check(choice: ModelChoice, chat?: State['chat']): Promise<void>;
  open(options: ChatOptions<State>): Chat<State>;
  /** Whether a later job can go on in this chat. */
  lasts(chat: State['chat']): boolean;
};
