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

/** An agent was refused this folder. `client` is the name that the agent gives itself. */
export type ProjectRequest = { root: string; client?: string };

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
  'project answer': [{ root: string; allowed: boolean }, null];
  'check sign-in': [object, { signedIn: boolean }];
  revisions: [{ workspace: string }, Revisions];
  'review preview': [ReviewChoice, Preview];
  'review send': [ReviewChoice & Pick<Preview, 'seal'>, { id: string }];
};

/** `confirmed` repeats a call that ended in `confirmation_needed`, after the person has agreed. */
export type Call = { type: 'call'; id: string; operation: string; input: unknown; confirmed: boolean };

export type CallResult = { type: 'result'; id: string } & ({ value: unknown } | { error: ErrorInfo });

/** `watch` asks for the board now, and again whenever it changes. */
export type PopupToHost = Call | { type: 'watch' };

/** What the popup shows without being asked. */
export type Board = {
  /** Every live job and the latest that ended, newest first. */
  jobs: JobSummary[];
  requests: ProjectRequest[];
  /** Why they cannot be read. */
  error?: ErrorInfo;
};

export type HostToPopup = CallResult | ({ type: 'jobs' } & Board);

/** Connected only once the host has answered. `reason` is Chrome's own, and is missing during the first attempt. */
export type HostState =
  { connected: true; hostVersion: string; protocol?: string } | { connected: false; reason?: string };

/** Sent to the popup when it opens, and after each change. The board is missing until the host has sent it. */
export type Overview = Partial<Board> & {
  type: 'overview';
  host: HostState;
  /** The ids of the jobs that need the person. */
  attention: string[];
};

export type BackgroundToPopup = Overview | CallResult;
