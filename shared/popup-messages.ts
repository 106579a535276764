// Between the popup and the host. The service worker passes them on, and adds what it knows itself.
import type { ErrorCode, ErrorInfo } from './errors/index.ts';
import type { Enclosure, Job, NotShown, ReviewerName } from './job.ts';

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
> & { findingCount: number; errorCode: ErrorCode | null; incomplete: boolean } & Far;

/** Set on what belongs to a linked machine. A call with its `id` goes there. */
type Far = { id?: string; machine?: string };

/** The id by which the popup knows a linked machine's job. No id of this machine's has an underscore. */
export const farId = (key: string, id: string): string => `${key}_${id}`;

/** `id` is the one that the job's own machine knows. */
export function splitFarId(shown: string): { key?: string; id: string } {
  const [, key, id = shown] = /^(\w+?)_(.*)$/.exec(shown) ?? [];
  return { key, id };
}

/** A link from this machine to another. `savedAt` is missing for one that runs in a terminal. */
export type LinkStatus = { name: string; savedAt?: number; up: boolean; error?: ErrorInfo };

/** A registered project, or the workspace of a recent job. */
export type ProjectChoice = {
  root: string;
  registered: boolean;
  approve: boolean;
  /** Approval is on only because a project inside or around this one has it. */
  inheritsApproval: boolean;
  fullAccess: boolean;
  uploads: boolean;
};

/** An agent was refused this folder. `client` is the name that the agent gives itself. */
export type ProjectRequest = { root: string; client?: string } & Far;

export type Revisions = { branches: string[]; commits: { id: string; subject: string }[] };

/** The options of `dualbrain review`. */
export type ReviewChoice = {
  workspace: string;
  topic?: string;
  focus?: string;
  reply?: string;
  staged?: boolean;
  since?: string;
  base?: string;
  head?: string;
  commit?: string;
  path?: string[];
  reviewer?: ReviewerName | 'both';
  model?: string;
  effort?: string;
  full?: boolean;
  partial?: boolean;
};

/** Stands for a preview's messages. Sending takes it, and is refused if any other byte would go out. */
export type Seal = { markers: string[]; hash: string };

export type Preview = {
  /** The first part's message. Empty if nothing would be sent. */
  message: string;
  /** The messages of the other parts and reviewers, each for a chat of its own. */
  furtherParts: string[];
  /** How many there are. */
  messages: number;
  /** In all the messages together, the user's own words included. */
  characters: number;
  masks: number;
  /** What the messages hold. */
  files: Enclosure[];
  notShown: NotShown[];
  notes: string[];
  seal: Seal;
};

/** A message that waits for a person's approval. `hash` stands for its text and its uploads. */
export type PendingMessage = {
  message: string;
  hash: string;
  /** These go unredacted. `file` is the copy in the job's folder. */
  uploads?: { name: string; mediaType: string; file: string; bytes: number }[];
  files?: Enclosure[];
  notShown?: NotShown[];
};

/** A message that a person can carry to ChatGPT by hand. */
export type UnansweredMessage = {
  message: string;
  marker: string;
  /** It may be in the chat already, so only its answer is needed. */
  mayBeSent: boolean;
  /** The chat that it belongs in. Null for a new one, or for one that only the person knows. */
  link: string | null;
  /** It belongs in the same chat as the message before it. */
  followsUp: boolean;
  /** How many more of the job's messages wait, each for a chat of its own. */
  others: number;
  /** The names of the files to attach to it. */
  uploads?: string[];
};

/** The operations that the popup calls, with what each takes and gives. */
export type PopupOperations = {
  job: [{ id: string }, Job];
  cancel: [{ id: string }, Job];
  resume: [{ id: string; detach: true }, Job];
  'pending message': [{ id: string }, PendingMessage | null];
  decide: [{ id: string; hash: string; approved: boolean }, null];
  'unanswered message': [{ id: string }, UnansweredMessage | null];
  'paste answer': [{ id: string; answer: string }, { id: string }];
  'project choices': [object, ProjectChoice[]];
  'project add': [{ dir: string; approve?: boolean; full_access?: boolean }, { root: string }];
  'project revoke': [{ dir: string; rule: 'approve' | 'fullAccess' | 'uploads' }, null];
  'project remove': [{ dir: string }, { root: string }];
  'project answer': [{ id?: string; root: string; allowed: boolean }, null];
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
  links?: LinkStatus[];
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
