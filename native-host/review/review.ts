// What a review was asked for, and what it is planned into.
import type { NotShown, ReviewerName } from '../../shared/job.ts';
import type { Seal } from '../../shared/popup-messages.ts';
import type { Attachments } from '../context/evidence/attachments.ts';
import type { Opening } from '../dialogue/messages.ts';
import type { SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { ModelChoice } from '../models/model.ts';
import type { ReviewChat, ReviewerChoice, ReviewTopic, RoundRequest, Vote } from './topic.ts';

/** The request, with its words redacted and its files read. Plain JSON. */
export type Review = {
  workspace: Workspace;
  topic: string | null;
  reviewer: ReviewerChoice;
  choice: ModelChoice;
  focus?: SafeText;
  reply?: SafeText;
  attachments: Attachments;
  full: boolean;
  /** What does not fit is left out, where it would otherwise be refused. */
  partial: boolean;
  /** It comes from the CLI, where a full review reopens a blocked topic. */
  mayReopen: boolean;
  uploadsApproved?: boolean;
  seal?: Seal;
};

/** With two reviewers, the model and the effort are ChatGPT's. */
export function choiceFor({ reviewer: chosen, choice }: Review, reviewer: ReviewerName): ModelChoice {
  return chosen === 'both' && reviewer === 'codex' ? {} : choice;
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
  /** The topic as the round found it. */
  topic: ReviewTopic;
  request: Omit<RoundRequest, 'job'>;
  assignments: Assignment[];
  /** The last round's votes of a reviewer that has nothing new to see. With neither, the last round's verdict stands. */
  carried?: Vote[];
};
