import type { ErrorInfo } from './errors/index.ts';
import type { Phrase, Wording } from './phrases.ts';
import type { Stage } from './stages.ts';

export const LIVE_STATES = ['queued', 'awaiting_approval', 'running', 'waiting_capacity'] as const;
export type LiveState = (typeof LIVE_STATES)[number];
export const FINAL_STATES = [
  'needs_input',
  'blocked',
  'completed',
  'failed',
  'cancelled',
  'interrupted',
  'unknown',
] as const;
export type FinalState = (typeof FINAL_STATES)[number];
export type JobState = LiveState | FinalState;

export function isLive(state: JobState): state is LiveState {
  return (LIVE_STATES as readonly string[]).includes(state);
}

export const JOB_KINDS = ['ask', 'review', 'codex', 'search'] as const;
export type JobKind = (typeof JOB_KINDS)[number];
export const VERDICTS = ['approved', 'changes_requested', 'incomplete'] as const;
export type Verdict = (typeof VERDICTS)[number];
export type Severity = 'P0' | 'P1' | 'P2' | 'P3';

/** `chatgpt`, `codex`, or the name of a provider. */
export type ReviewerName = string;

/** With the model and the effort that were asked of it. */
export type Reviewer = { name: ReviewerName; model?: string; effort?: string };

export type Finding = {
  id: string;
  /** Names it in the whole repository, where `id` names it in one topic. */
  key?: string;
  severity: Severity;
  file: string;
  line: number | null;
  quote: string;
  title: string;
  detail: string;
  /** Whole lines to put in place of the quoted ones, with no line end after the last. It is set only if it applies to the reviewed code. */
  suggestion?: string;
  /** The lines of the file that `suggestion` replaces, counted from 1. */
  replaces?: { from: number; to: number };
  /** Whether the quote stands in the reviewed code at this file and line. */
  verified: boolean;
  /** The quote is in code that the change removed, so `line` counts in the old file. */
  removed?: true;
  /** Set on findings from an earlier round. `disputed` is still open, with that code unchanged and the author's reply against it. */
  status?: 'open' | 'disputed' | 'fixed' | 'withdrawn' | 'dismissed';
  /** The reviewers that reported it, or else dualbrain. */
  by: ReviewerName[];
  /** Set on what dualbrain finds by itself: its title and detail as codes. */
  own?: { title: Phrase; detail: Phrase };
  /** Why a person dismissed it. */
  reason?: string;
  /** The id of that dismissal. */
  dismissal?: string;
};

/** A path that the model did not see. An excused one does not stand in the way of an approval. */
export type NotShown<Words = Wording> = {
  path: Words;
  reason: Words;
  excused?: boolean;
  /** The key of dualbrain's own finding about it. Dismissing that excuses it. */
  key?: string;
};

/** One that is a file or a folder, and not a name such as "the plan". */
export type HiddenFile = NotShown & { path: string };

/** Something that a message holds. */
export type Enclosure<Words = Wording> = {
  /** A file's path, or a name such as "the plan". */
  path: Words;
  /** `context` is unchanged code, and `background` is such as commit messages, rules and recorded runs. */
  role: 'change' | 'context' | 'attachment' | 'upload' | 'archive' | 'background';
  /** For an upload or the archive, its bytes. */
  characters: number;
  masks: number;
  /** The message holds only a part of it. */
  isCut?: boolean;
  /** Which of a preview's messages holds it, from 1. */
  message?: number;
  // A changed file has these too.
  status?: 'added' | 'modified' | 'deleted' | 'renamed';
  oldPath?: string;
  added?: number;
  removed?: number;
};

/** `byEffort` has `unknown` where the page showed none. */
export type MessageCount = { total: number; byEffort: Record<string, number> };

/** The messages at the Pro effort in the last 7 days, and `weekly_pro_limit` if it is set. */
export type ProCount = { sent: number; limit: number | null };

export type Source = { url: string; title: string };

/** How far the job's current message got. Past `unsent`, nothing may send it again. */
export type Delivery = 'unsent' | 'unconfirmed' | 'sent';

/** What a Codex task did, as observed. */
export type Execution = {
  threadId: string;
  sandbox: string;
  commands: { command: string; exitCode: number | null }[];
  changedFiles: string[];
  tokens?: { input: number; output: number };
  /** Ways to open the thread: the `codex resume` command, and links for VS Code and the desktop app. */
  open: { command: string; vscode: string; desktop: string };
};

/** The part of a job that its work fills in. */
export type JobResult<Words = Wording> = {
  /** A model's words: untrusted. */
  answer: string | null;
  verdict: Verdict | null;
  /** What is open. Findings that this round closed are in `fixed`. */
  findings: Finding[];
  fixed?: Finding[];
  /** Those that the reviewer took back after a reply. */
  withdrawn?: Finding[];
  /** Those that a person has ruled on, and that no longer count. */
  dismissed?: Finding[];
  /** For each request for changes, the ids of the findings that it rests on. */
  objections?: string[][];
  reviewers?: Reviewer[];
  round?: number;
  /** What a review covered, such as "the uncommitted changes". */
  reviewed?: Words;
  /** The pathspecs that a review was limited to. */
  paths?: string[];
  /** Each chat of a review that took several. */
  chats?: { reviewer: ReviewerName; link: string | null; model?: string }[];
  /** How many messages it has sent. */
  messages: number;
  notShown: NotShown<Words>[];
  sources: Source[];
  link: string | null;
  error: ErrorInfo | null;
  /** dualbrain's own remarks on the result. */
  notes: Words[];
  /** The model and effort that the page or Codex reported. */
  model?: string;
  /** The answer was cut off. */
  incomplete?: boolean;
  execution?: Execution;
  delivery?: Delivery;
};

/** A job with dualbrain's own words as codes, as it is stored and as the popup gets it. */
export type WordedJob<Words = Wording> = JobResult<Words> & {
  id: string;
  kind: JobKind;
  state: JobState;
  topic: string | null;
  title: Words;
  workspace: string;
  /** The last recorded step, in dualbrain's words. `updatedAt` is its time. */
  stage: string;
  /** The same step as a code, for programs. A job stored in format 1 has none. */
  stageInfo?: Stage;
  /** The code has changed since, or an approval no longer holds. Null where that does not apply or was not checked. */
  stale: boolean | null;
  createdAt: string;
  updatedAt: string;
};

/** A job in English, as `--json` prints it. */
export type Job = WordedJob<string>;

/** A search has nothing to go on from, so resuming it would be sending it twice. */
export function isResumable({ state, kind }: Pick<Job, 'state' | 'kind'>): boolean {
  return kind !== 'search' && (state === 'interrupted' || state === 'unknown' || state === 'failed');
}
