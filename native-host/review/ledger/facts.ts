// What the ledger holds. A fact is about content, never about a branch or a commit, and it never changes.
import type { Finding, NotShown, Reviewer, ReviewerName } from '../../../shared/job.ts';
import type { SubjectKind } from '../../context/snapshot/scope.ts';

/** A file's mode and the hash of its content. Null where there is no file. */
export type Blob = string | null;

export type Edit = { path: string; from: Blob; to: Blob };

/** `excuse` says why the reviewer did not have to see it, as with a picture. */
export type ReadEdit = Edit & { excuse?: NotShown['reason'] };

/** A request for changes. It rests on the keys of some findings, or else on the files that it was about. */
export type Objection = { job: string; findings: string[]; paths: string[] };

/** A sign that a change has a finding's code: the very file, some lines that it adds or removes, or any edit of the file. */
export type Trace =
  | { type: 'version'; path: string; blob: Blob }
  | { type: 'added' | 'removed'; path: string; text: string }
  | { type: 'edited'; path: string };

type FromAnswer = {
  job: string;
  reviewer: ReviewerName;
  /** The id of the change that the job was about. */
  change: string;
  kind?: SubjectKind;
};

/** A reviewer has given its verdict on these edits. A job's later read replaces its earlier one. */
export type Read = FromAnswer & {
  type: 'read';
  /** Those of this round, and those that the reviewer knew before. */
  edits: ReadEdit[];
  objections: Objection[];
  /** The keys of the findings that it raised or left open, and the topic on which it did. */
  open?: string[];
  topic?: string | null;
  /** The lowest effort that read any of them, if it is known. */
  effort?: string;
  /** The model that was asked for. */
  model?: string;
  /** Everyone who was asked to review. */
  panel: Reviewer[];
  /** What else it has answered, such as a focus, a reply or a failing run. */
  asked: string[];
  /** The job's dialogues that have ended with a verdict. */
  dialogues: number[];
  base: string | null;
  /** Versions that were staged, and that differed from those that it read. */
  staged: Edit[];
  /** dualbrain found nothing of its own in the edits that were sent, so `check` need not look at them again. */
  isClean?: boolean;
};

/** A finding, and how the code stood when a reviewer reported it. */
export type Reported = {
  finding: Finding;
  /** Its line in the file, where that is not the line that a model is shown. */
  fileLine?: number;
  /** The version of its file. */
  version?: string;
  /** A digest of that file's text, as it was shown. */
  text?: string;
  /** The lines around it. */
  surroundings?: string;
  /** Codex worded it after reading something that the guard withholds. */
  unguarded?: boolean;
  /** The id of an earlier dismissal that covers it. */
  dismissal?: string;
};

/** A reviewer has reported a finding, for the first time or again. */
export type Raised = FromAnswer &
  Reported & {
    type: 'raised';
    /** Names the finding in the whole repository. Its id, such as F1, names it only in one topic. */
    key: string;
    topic: string | null;
    dialogue: number;
    traces: Trace[];
    /** The attempts at fixing it that this report has shown to have failed. */
    attempts: number;
  };

/** `gone` is what the closing code no longer had. If any of it comes back, so does the finding. */
export type Closed = FromAnswer & { type: 'fixed' | 'withdrawn'; key: string; gone: Trace[] };

/** A person has given a blocked topic's findings two more attempts. */
export type Reopened = { type: 'reopened'; topic: string | null };

export type Fact = Read | Raised | Closed | Reopened;
