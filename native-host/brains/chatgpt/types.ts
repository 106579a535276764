import type { ErrorInfo } from '../../../shared/errors/index.ts';
import type { Delivery } from '../../../shared/job.ts';
import type { Generation, ProbeResult } from '../../../shared/page-messages.ts';
import type { SafeText } from '../../guard/safe-text.ts';

/** Plain JSON that finds a chat again, in a later job or after a browser restart. */
export type ChatRef = {
  /** The browser profile's id. */
  profile: string;
  /** The key of the tab that last held it. */
  tab: string;
  /** The chat's lasting URL. Null until the page has given one. */
  url: string | null;
  /** A temporary chat ends with its tab, so a later job cannot continue it. */
  temporary: boolean;
};

/** Text that a person left in the composer, and the page it belongs to. */
export type ForeignDraft = { text: string; url: string };

/** All that `resume` needs to know of one message. Plain JSON. */
export type TurnState = {
  delivery: Delivery;
  chat: ChatRef;
  link: string | null;
  /** Put back when the chat closes, and kept here in case that fails. */
  drafts: ForeignDraft[];
  /** The page's id for the turn. */
  turnId?: string;
  /** The sidebar's newest chats before sending. A chat whose tab is lost before it has a URL is not among them. */
  olderChats?: string[];
  /** The answer was stopped or broke off, so only its marker can show that it is whole. */
  broken?: boolean;
  model?: string;
  notes: string[];
};

export type ChatOptions = {
  /** The chat to go on in. Without it, a new one. On `resume`, pass the saved state's `chat`. */
  continue?: ChatRef;
  /** What a dead worker left to put back. `close` does so even if no turn runs. */
  drafts?: ForeignDraft[];
  model?: string;
  effort?: string;
  /** Aborting presses Stop, and `turn` then throws the signal's reason. */
  signal: AbortSignal;
  /** `queued` is true while the chat waits for a browser slot. */
  onStage(stage: string, queued?: boolean): void;
};

export type TurnRequest = {
  /** Canonical, with the line that asks for `marker` last. */
  message: SafeText;
  marker: string;
  /** What `save` last got for this marker. If its delivery is past `unsent`, the turn only looks and never sends. */
  saved?: TurnState;
  /** Must be durable when it returns. It is called before Send is clicked, and at each later step. */
  save(state: TurnState): void;
};

export type TurnResult = {
  /** Markdown, without the marker. Never empty. */
  text: string;
  chat: ChatRef;
  /** Null only where the page never gave the chat a URL, as with some temporary chats. */
  link: string | null;
  /** What the page's picker showed. */
  model?: string;
  notes: string[];
};

export type Chat = {
  /**
   * Sends one message at most once, and reads its whole answer. Throws a `Failure`: `outcome_unknown` if the message
   * may have gone and no answer could be read for want of a tab, a browser or time.
   */
  turn(request: TurnRequest): Promise<TurnResult>;
  /** Gives up the browser slot until the next turn. */
  pause(): void;
  /** Await this before the job ends: it puts back a person's draft and closes the tab. It never throws. */
  close(): Promise<void>;
};

/** What `doctor` learns from a new chat's page. */
export type PageReport = {
  /** Null if the composer of neither generation was found. */
  generation: Generation | null;
  /** False on evidence of being signed out, true on evidence of an account, and null with neither. */
  signedIn: boolean | null;
  /** What would stop a job here, with its fix. */
  blocker: ErrorInfo | null;
  /** A probe that is not `required` matches only in some states of the page. */
  probes: ProbeResult[];
};
