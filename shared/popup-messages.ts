// Between the popup and the host. The service worker passes them on, and adds what it knows itself.
import type { ErrorCode, ErrorInfo } from './errors/index.ts';
import type { Job, NotShown } from './job.ts';

export const POPUP_PORT = 'popup';

/** What a list shows of a job. It is small whatever the job holds. */
export type JobSummary = Pick<
  Job,
  | 'id'
  | 'kind'
  | 'state'
  | 'topic'
  | 'title'
  | 'workspace'
  | 'stageInfo'
  | 'verdict'
  | 'link'
  | 'createdAt'
  | 'updatedAt'
> & { findingCount: number; errorCode: ErrorCode | null; incomplete: boolean };

/** A registered project, or the workspace of a recent job. */
export type ProjectChoice = {
  root: string;
  registered: boolean;
  approve: boolean;
  /** Approval is on only because a project inside or around this one has it. */
  inheritsApproval: boolean;
  fullAccess: boolean;
};

export type Revisions = { branches: string[]; commits: { id: string; subject: string }[] };

export type ReviewChoice = { workspace: string; focus?: string; staged?: boolean; base?: string; commit?: string };

export type Preview = {
  messages: string[];
  /** Only a changed file has `added` and `removed`. The others are commit messages and recorded runs. */
  files: { path: string; masks: number; added?: number; removed?: number }[];
  /** In all the messages, the focus note included. */
  masks: number;
  notShown: NotShown[];
  /** Stands for these messages. Sending takes it, and is refused if any other byte would go out. */
  seal: { markers: string[]; hash: string };
};

/** The operations that the popup calls, with what each takes and gives. */
export type PopupOperations = {
  job: [{ id: string }, Job];
  cancel: [{ id: string }, Job];
  resume: [{ id: string; detach: true }, Job];
  'pending message': [{ id: string }, { message: string; hash: string } | null];
  decide: [{ id: string; hash: string; approved: boolean }, null];
  'unanswered message': [{ id: string }, { message: string; mayBeSent: boolean } | null];
  'paste answer': [{ id: string; answer: string }, { id: string }];
  'project choices': [object, ProjectChoice[]];
  'project add': [{ dir: string; approve?: boolean; full_access?: boolean }, { root: string }];
  'project revoke': [{ dir: string; rule: 'approve' | 'fullAccess' }, null];
  'project remove': [{ dir: string }, { root: string }];
  'check sign-in': [object, { signedIn: boolean }];
  revisions: [{ workspace: string }, Revisions];
  'review preview': [ReviewChoice, Preview];
  'review send': [ReviewChoice & Pick<Preview, 'seal'>, { id: string }];
};

/** `confirmed` repeats a call that ended in `confirmation_needed`, after the person has agreed. */
export type Call = { type: 'call'; id: string; operation: string; input: unknown; confirmed: boolean };

export type CallResult = { type: 'result'; id: string } & ({ value: unknown } | { error: ErrorInfo });

/** `watch` asks for the jobs now, and again whenever one changes. */
export type PopupToHost = Call | { type: 'watch' };

/** `jobs` has every live job and the latest that ended, newest first. */
export type HostToPopup = CallResult | { type: 'jobs'; jobs: JobSummary[]; error?: ErrorInfo };

/** Connected only once the host has answered. `reason` is Chrome's own, and is missing during the first attempt. */
export type HostState =
  { connected: true; hostVersion: string; protocol?: string } | { connected: false; reason?: string };

/** Sent to the popup when it opens, and after each change. */
export type Overview = {
  type: 'overview';
  host: HostState;
  /** Missing until the host has sent them. */
  jobs?: JobSummary[];
  /** The ids of the jobs that need the person. */
  attention: string[];
  /** Why the jobs cannot be read. */
  error?: ErrorInfo;
};

export type BackgroundToPopup = Overview | CallResult;
