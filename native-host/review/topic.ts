// What a topic keeps from review to review. It holds the whole history, since `prune` deletes the jobs.
import type { Finding, NotShown, ReviewerName, Verdict } from '../../shared/job.ts';
import type { Wording } from '../../shared/phrases.ts';
import type { Scope } from '../context/snapshot/scope.ts';
import type { KnownChat } from '../dialogue/dialogue.ts';

export type ReviewerChoice = ReviewerName | 'both';

export const reviewersOf = (choice: ReviewerChoice): ReviewerName[] =>
  choice === 'both' ? ['chatgpt', 'codex'] : [choice];

/** What one assignment said. With no verdict, it failed or gave none that could be read. */
export type Vote = { reviewer: ReviewerName; verdict: 'approved' | 'changes_requested' | null; findings: string[] };

/** What is known of a round before anything is sent. */
export type RoundRequest = {
  job: string;
  reviewer: ReviewerChoice;
  scope: Scope;
  base: string | null;
  /** The reviewers were sent only what they had not seen. */
  incremental: boolean;
  /** Equal for two rounds that ask the same: the focus, the model, the attachments and the plan. */
  question: string;
  plannedAt: string;
  focus?: string;
  reply?: string;
};

export type Round = RoundRequest & {
  at: string;
  model?: string;
  votes: Vote[];
  verdict: Verdict;
  answer: string | null;
  findings: Finding[];
  fixed: Finding[];
  dismissed: Finding[];
  notShown: NotShown[];
  notes: Wording[];
  /** When a person reopened the topic that this round blocked. */
  reopenedAt?: string;
};

/** A finding that has not been fixed, and how the code stood when a reviewer last reported it. */
export type OpenFinding = {
  finding: Finding;
  /** Its line in the file, where that is not the line that a model is shown. */
  fileLine?: number;
  /** The fingerprint of the whole change. */
  code?: string;
  /** The version of its file. */
  version?: string;
  /** A digest of that file's text, as it was shown. */
  text?: string;
  /** The lines around it. */
  surroundings?: string;
  /** Edits at it that it has outlived. */
  attempts: number;
  /** Codex worded it after reading something that the guard withholds. */
  unguarded?: boolean;
  /** The id of an earlier dismissal that covers it. */
  dismissal?: string;
};

/** `paths` are the changed files that it has been shown. */
export type ReviewChat = KnownChat & { reviewer: ReviewerName; paths: string[] };

export type ReviewTopic = {
  rounds: Round[];
  /** Dismissed findings stay here, since a dismissal can be undone. */
  open: OpenFinding[];
  /** For each reviewer, the changed files that it has judged as they were in the last round, and those versions. */
  judged: Partial<Record<ReviewerName, [path: string, version: string][]>>;
  chats: ReviewChat[];
  blocked: boolean;
  /** A job that began a round and has not ended it. The chats may since have seen code that is no longer there. */
  unfinished?: string;
};

export const NEW_TOPIC: ReviewTopic = { rounds: [], open: [], judged: {}, chats: [], blocked: false };

/** The findings stay open, and each gets two more attempts. */
export function reopened(topic: ReviewTopic): ReviewTopic {
  const rounds = topic.rounds.map((round, index, { length }) =>
    index === length - 1 ? { ...round, reopenedAt: new Date().toISOString() } : round,
  );
  return { ...topic, rounds, open: topic.open.map((known) => ({ ...known, attempts: 0 })), blocked: false };
}

/** Whether a later job has begun a round, other than one that `planned` knew of. Ids rise with time. */
export function isOvertaken(topic: ReviewTopic, job: string, planned = NEW_TOPIC): boolean {
  const latest = ({ rounds, unfinished }: ReviewTopic): string[] => [rounds.at(-1)?.job ?? '', unfinished ?? ''];
  return latest(topic).some((other) => other > job && !latest(planned).includes(other));
}
