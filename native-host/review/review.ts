// What a review was asked for, and what it is planned into.
import type { NotShown, Reviewer, ReviewerName } from '../../shared/job.ts';
import type { Seal } from '../../shared/popup-messages.ts';
import type { Archive } from '../context/archive/archive.ts';
import type { Attachments } from '../context/evidence/attachments.ts';
import type { Opening } from '../dialogue/messages.ts';
import type { SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { OnTopic } from '../jobs/topics.ts';
import type { ModelChoice } from '../models/model.ts';
import type { Read } from './ledger/facts.ts';
import type { Asker } from './ledger/findings.ts';
import { type ReviewChat, topicKey } from './topic/topic.ts';

/** The request, with its words redacted and its files read. Plain JSON. */
export type Review = {
  workspace: Workspace;
  topic: string | null;
  reviewers: Reviewer[];
  /** The branch that holds the work. */
  branch?: string;
  focus?: SafeText;
  reply?: SafeText;
  /** A pull request's title and description. */
  description?: SafeText;
  attachments: Attachments;
  /** For ChatGPT alone. */
  archive?: Archive;
  full: boolean;
  /** What does not fit is left out, where it would otherwise be refused. */
  partial: boolean;
  /** It comes from the CLI, where a full review reopens a blocked topic. */
  mayReopen: boolean;
  uploadsApproved?: boolean;
  seal?: Seal;
};

export const topicOf = ({ workspace, topic }: Review): OnTopic => ({ workspace: workspace.root, topic });

export const askerOf = (review: Review): Asker => ({ topic: topicKey(topicOf(review)), reviewers: review.reviewers });

export function choiceFor({ reviewers }: Review, name: ReviewerName): ModelChoice {
  const { model, effort } = reviewers.find((reviewer) => reviewer.name === name) ?? {};
  return { model, effort };
}

/** One part of the change for one reviewer, in a chat of its own. */
export type Assignment = {
  /** The number of its dialogue in the job. */
  number: number;
  reviewer: ReviewerName;
  opening: Opening;
  /** The chat that it goes on in. */
  chat?: ReviewChat;
  /** The changed files, the ids of the findings, and the ids of what else its message hands over. */
  paths: string[];
  findings: string[];
  handed: string[];
  /** What was meant for its message, and was left out or cut. */
  omitted: NotShown[];
};

export type RoundPlan = {
  /** With none, everything has been read. */
  assignments: Assignment[];
  /** What each reviewer with an assignment has read already. Its answers add to that. */
  starts: Partial<Record<ReviewerName, Omit<Read, 'job'>>>;
  round: number;
  incremental: boolean;
  /** The jobs that the topic's chats had seen last. */
  after: string[];
  /** Differs once the ledger or the topic has changed. */
  basis: string;
};

export type ReviewTask = { review: Review; plan: RoundPlan; fingerprint?: string };
