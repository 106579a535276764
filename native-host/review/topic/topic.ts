// What a topic keeps from review to review: its subject, its chats and its history. The verdict is not among them.
import type { Effort } from '../../../shared/efforts.ts';
import type { Finding, NotShown, ReviewerName, Verdict } from '../../../shared/job.ts';
import type { Wording } from '../../../shared/phrases.ts';
import type { Scope } from '../../context/snapshot/scope.ts';
import type { KnownChat } from '../../dialogue/dialogue.ts';
import type { ApprovedDocument } from '../../dialogue/handover.ts';
import { digest } from '../../system/digest.ts';
import type { OnTopic } from '../../jobs/topics.ts';
import { withRulings } from '../ledger/ruled.ts';
import type { Subject } from '../subject/subject.ts';

/** A job's result as it was when the job ended. The topic keeps it for `history`, since `prune` deletes the job. */
export type Round = {
  job: string;
  at: string;
  /** As `--reviewer` names them. */
  reviewer: string;
  model?: string;
  scope: Scope;
  base: string | null;
  /** The id of its change. */
  change?: string;
  /** The reviewers were sent only what they had not read. */
  incremental: boolean;
  focus?: string;
  reply?: string;
  verdict: Verdict;
  objections?: string[][];
  answer: string | null;
  findings: Finding[];
  fixed: Finding[];
  withdrawn?: Finding[];
  dismissed: Finding[];
  notShown: NotShown[];
  notes: Wording[];
  /** The ids of the findings for which it blocked the topic. */
  stuck?: string[];
  /** When a person reopened the topic that this round blocked. */
  reopenedAt?: string;
};

/** `paths` are the changed files that it has been shown. */
export type ReviewChat = KnownChat & { reviewer: ReviewerName; paths: string[] };

export type ReviewTopic = {
  /** That of its latest review. */
  subject?: Subject;
  /** The effort that the page showed at its first message. Where none is chosen, no later one goes at less. */
  leastEffort?: Effort;
  rounds: Round[];
  chats: ReviewChat[];
  /** For each reviewer, the job whose code its chats saw last. */
  lastSent: Record<ReviewerName, string>;
  plan?: ApprovedDocument;
};

export const NEW_TOPIC: ReviewTopic = { rounds: [], chats: [], lastSent: {} };

/** Names a topic in the ledger. */
export const topicKey = ({ workspace, topic }: OnTopic): string | null =>
  topic === null ? null : digest(workspace, topic).slice(0, 16);

/** How the last round stands after a person's rulings. */
export function lastStanding({
  rounds,
}: ReviewTopic): (ReturnType<typeof withRulings> & { isBlocked: boolean }) | undefined {
  const last = rounds.at(-1);
  if (!last) return undefined;
  const ruled = withRulings(last.job, last);
  return { ...ruled, isBlocked: !last.reopenedAt && ruled.findings.some(({ id }) => last.stuck?.includes(id)) };
}
