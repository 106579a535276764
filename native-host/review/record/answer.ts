// One reply of a reviewer, and what it is recorded against.
import type { HiddenFile, ReviewerName } from '../../../shared/job.ts';
import type { Claim } from '../../dialogue/reply.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import type { Change } from '../ledger/change.ts';
import type { Read } from '../ledger/facts.ts';
import type { Tracked } from '../ledger/findings.ts';
import type { Ledger } from '../ledger/verdict.ts';

export type Answer = {
  job: string;
  topic: string | null;
  reviewer: ReviewerName;
  dialogue: number;
  claims: Claim[];
  /** The ids of the open findings in its message. */
  shown: string[];
  /** The author's words in that message. */
  reply?: string;
  /** Codex read something that the guard withholds. */
  unguarded?: boolean;
  /** Only a reply that concludes has one. */
  conclusion?: Conclusion;
};

export type Conclusion = {
  approves: boolean;
  fixed: string[];
  withdrawn: string[];
  effort?: string;
  /** What the reviewer had read when the round began. */
  start: Read;
  /** Each of the reviewer's dialogues in the round, with the changed files in its message. */
  dialogues: { number: number; paths: string[] }[];
  /** What was meant for those messages, and was left out or cut. */
  omitted: HiddenFile[];
};

export type Concluded = Answer & { conclusion: Conclusion };

export type Occasion = { ledger: Ledger; change: Change; code: ReviewedCode; tracked: Tracked[] };
