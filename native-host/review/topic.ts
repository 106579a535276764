// What a topic keeps from job to job. It holds the whole history, since `prune` deletes the jobs.
import type { Finding, NotShown, Verdict } from '../../shared/job.ts';
import type { Scope } from '../context/snapshot/snapshot.ts';
import { rememberTopic, type TopicName } from '../jobs/topics.ts';
import type { Thread } from '../dialogue/conversation.ts';

export type ReviewerName = 'chatgpt' | 'codex';

export type Round = {
  job: string;
  at: string;
  reviewer: ReviewerName;
  model?: string;
  scope: Scope;
  base: string | null;
  /** The reviewer was sent only what had changed since the round before. */
  incremental: boolean;
  /** Equal for two rounds that put the same question about the same code. */
  question: string;
  focus?: string;
  reply?: string;
  verdict: Verdict;
  answer: string | null;
  findings: Finding[];
  fixed: Finding[];
  notShown: NotShown[];
  notes: string[];
  /** When a person reopened the topic that this round blocked. */
  reopenedAt?: string;
};

/** An open finding, and how things stood when the reviewer last upheld it. */
export type OpenFinding = {
  finding: Finding;
  /** Some of its words may be Codex's. */
  byCodex: boolean;
  /** Identifies the code of the whole change. */
  code: string;
  /** The lines around it. */
  surroundings?: string;
  /** Changes of the code that it has outlived. */
  fixes: number;
};

export type ReviewTopic = {
  thread?: Thread;
  rounds: Round[];
  open: OpenFinding[];
  blocked: boolean;
  /** A job that began a round and has not ended it. The chat may since have seen code that is no longer there. */
  unfinished?: string;
};

/** The last round's job keeps its snapshot, for the next round to compare with. */
export function keepTopic(name: TopicName, topic: ReviewTopic): void {
  rememberTopic(
    name,
    topic,
    topic.rounds.slice(-1).map(({ job }) => job),
  );
}
