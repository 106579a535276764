import type { Effort } from '../../../shared/efforts.ts';
import type { ErrorInfo } from '../../../shared/errors/index.ts';
import type { Generation, Learnt, ProbeResult } from '../../../shared/page-messages.ts';
import type { Wording } from '../../../shared/phrases.ts';
import type { TurnState } from '../model.ts';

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
  /** A cancel stopped its last answer, which the page may yet show as running. */
  stopped?: boolean;
};

/** All that `resume` needs to know of one message. Plain JSON. */
export type PageTurn = TurnState & {
  chat: ChatRef;
  /** The page's id for the turn. */
  turnId?: string;
  /** The sidebar's newest chats before sending. A chat whose tab is lost before it has a URL is not among them. */
  olderChats?: string[];
  /** The answer was stopped or broke off, so only its marker can show that it is whole. */
  broken?: boolean;
  /** Lets another tab know a changed page's composer again. */
  learnt?: Learnt;
  /** Its files were handed to the composer, so whatever is attached there is ours. */
  attached?: boolean;
  model?: string;
  notes: Wording[];
};

/** What `doctor` learns from a new chat's page. */
export type PageReport = {
  /** Null if the composer of neither generation was found. */
  generation: Generation | null;
  /** False on evidence of being signed out, true on evidence of an account, and null with neither. */
  signedIn: boolean | null;
  /** What would stop a job here, with its fix. */
  blocker: ErrorInfo | null;
  /** The probes whose parts were found only by their behaviour. */
  inferred: string[];
  /** A probe that is not `required` matches only in some states of the page. */
  probes: ProbeResult[];
  /** What the model picker shows. */
  effort?: Effort;
};
