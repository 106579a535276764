// What a caller and a worker say to each other.
import type { ErrorInfo } from '../../shared/errors/index.ts';
import type { JobKind, JobState } from '../../shared/job.ts';
import type { Stage } from '../../shared/stages.ts';

export type StartOrder<Request = unknown> = {
  type: 'start';
  kind: JobKind;
  workspace: { root: string; folder: string };
  topic: string | null;
  key?: string;
  byPerson: boolean;
  /** The kind's own arguments. It travels by pipe and is never stored. */
  request: Request;
};

export type ResumeOrder = {
  type: 'resume';
  id: string;
  /** An answer that a person copied from ChatGPT by hand, for the message that the job could not send or read. */
  pastedAnswer?: string;
  /** The chat that they copied it from, if that is known. */
  pastedLink?: string;
};

/** The one message on a new worker's standard input. */
export type Order = StartOrder | ResumeOrder;

/** The worker's one reply: the job that does the work, which may be an earlier one, or why there is none. */
export type Admission = { id: string } | { error: ErrorInfo };

/** Sent to a live job's socket. */
export type JobCommand =
  | { type: 'cancel' }
  | { type: 'paste'; marker: string; answer: string; link?: string }
  | { type: 'decide'; hash: string; approved: boolean }
  | { type: 'steer'; text: string };

export type ToWorker = JobCommand | { type: 'watch' };

export type Progress = { state: JobState; stage: string; stageInfo?: Stage };

export type FromWorker = ({ type: 'progress' } & Progress) | { type: 'reply'; accepted: boolean };
