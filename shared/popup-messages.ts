// Between the popup and the host. The service worker passes them on, and adds what it knows itself.
import type { ErrorCode, ErrorInfo } from './errors/index.ts';
import { PROTOCOL } from './identity.ts';
import {
  type Enclosure,
  type Finding,
  isLive,
  type Job,
  type NotShown,
  type ProCount,
  type Verdict,
  type WordedJob,
} from './job.ts';
import type { Wording } from './phrases.ts';
import { needsPerson, type Stage } from './stages.ts';

export const POPUP_PORT = 'popup';

export const JOBS_PER_PAGE = 40;

/** In the extension's folder. `setup` writes into it what a person types to run dualbrain. */
export const COMMAND_FILE = 'command.txt';

/** What a list shows of a job. It is small whatever the job holds. */
export type JobSummary = Pick<
  WordedJob,
  | 'id'
  | 'kind'
  | 'state'
  | 'topic'
  | 'title'
  | 'workspace'
  | 'stageInfo'
  | 'verdict'
  | 'round'
  | 'link'
  | 'createdAt'
  | 'updatedAt'
> & {
  findingCount: number;
  errorCode: ErrorCode | null;
  incomplete: boolean;
  /** It ended in trouble, and the person has not opened it since. */
  unseen: boolean;
} & Far;

export const needsAttention = ({ state, stageInfo, unseen }: JobSummary): boolean =>
  isLive(state) ? needsPerson(stageInfo) : unseen;

/** Every word of `search` must occur in the job. Pages count from 0. */
export type JobFilter = {
  search?: string;
  /** The popup's own words for each state, verdict and kind, which are searched too. */
  labels?: Record<string, string>;
  workspace?: string;
  page: number;
} & Pick<Far, 'id'>;

/** `total` counts the jobs on all pages. */
export type JobsPage = { jobs: JobSummary[]; total: number };

/** Set on what belongs to a linked machine. A call with its `id` goes there. */
type Far = { id?: string; machine?: string };

/** The id by which the popup knows a linked machine's job. No id of this machine's has an underscore. */
export const farId = (key: string, id: string): string => `${key}_${id}`;

/** `id` is the one that the job's own machine knows. */
export function splitFarId(shown: string): { key?: string; id: string } {
  const [, key, id = shown] = /^(\w+?)_(.*)$/.exec(shown) ?? [];
  return { key, id };
}

/** The popup's id for a job that the page of the job `shown` names. Both are on one machine. */
export function idBeside(shown: string, id: string): string {
  const { key } = splitFarId(shown);
  return key ? farId(key, id) : id;
}

/** A link from this machine to another. `savedAt` is missing for one that runs in a terminal. */
export type LinkStatus = { name: string; savedAt?: number; up: boolean; error?: ErrorInfo };

/** A registered project, or the workspace of a recent job. */
export type ProjectChoice = {
  root: string;
  registered: boolean;
  /** Its folder has been moved or deleted. */
  isMissing: boolean;
  approve: boolean;
  /** Approval is on only because a project inside or around this one has it. */
  inheritsApproval: boolean;
  fullAccess: boolean;
  uploads: boolean;
  archive: boolean;
};

export type ProjectRule = 'approve' | 'uploads' | 'archive' | 'fullAccess';

/** An agent was refused this folder. `client` is the name that the agent gives itself. */
export type ProjectRequest = { root: string; client?: string } & Far;

export type Revisions = { branches: string[]; commits: { id: string; subject: string }[] };

/** The options of `dualbrain review`. */
export type ReviewOptions = {
  /** Without one, the host names it after the branch. */
  topic?: string;
  /** That name is to be one that has had no round. */
  isNewTopic?: boolean;
  focus?: string;
  reply?: string;
  branch?: boolean;
  staged?: boolean;
  since?: string;
  base?: string;
  head?: string;
  commit?: string;
  path?: string[];
  audit?: string[];
  /** A file, or the text itself if it has several lines. */
  document?: string;
  reviewer?: string;
  model?: string;
  effort?: string;
  full?: boolean;
  partial?: boolean;
};

/** A project, or a job whose workspace is meant. */
export type ReviewPlace = { workspace: string } | { id: string };

export type ReviewChoice = ReviewPlace & ReviewOptions;

/** Stands for a preview's messages. Sending takes it, and is refused if any other byte would go out. */
export type Seal = { markers: string[]; hash: string };

export type Preview<Words = Wording> = {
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
  files: Enclosure<Words>[];
  notShown: NotShown<Words>[];
  /** What dualbrain finds in a change by itself. */
  findings?: Finding[];
  notes: Words[];
  /** The zip that goes with each message to ChatGPT. */
  archive?: ArchiveView<Words>;
  /** Missing for a task for Codex. */
  pro?: ProCount;
  seal: Seal;
};

/** `file` is where a copy is kept, and `files` are the repository's files in it. */
export type ArchiveView<Words = Wording> = {
  name: string;
  file: string;
  bytes: number;
  masks: number;
  files: string[];
  leftOut: NotShown<Words>[];
};

export type ReviewPreview = Preview & {
  topic?: string;
  round: number;
  covers: Wording;
  openFindings: number;
  /** A live job that reviews the same code, or on the same topic. */
  running?: string;
  /** Nothing would be sent, since this job's round has judged the same code. */
  standing?: { job: string; verdict: Verdict };
};

/** A file that goes with a message. `name` is what ChatGPT is told. */
export type UploadInfo = { name: string; path?: string; mediaType: string; bytes: number };

/** A message that waits for a person's approval. `hash` stands for its text and its uploads. */
export type PendingMessage = {
  message: string;
  hash: string;
  /** Says which of the job's messages it is. */
  about?: Stage[];
  /** These go unredacted. `file` is the copy in the job's folder. */
  uploads?: (UploadInfo & { file: string })[];
  files?: Enclosure[];
  notShown?: NotShown[];
};

export type PendingView = PendingMessage & {
  files: Enclosure[];
  notShown: NotShown[];
  masks: number;
  archive?: ArchiveView;
};

/** A message that a person can carry to ChatGPT by hand. */
export type UnansweredMessage = {
  message: string;
  marker: string;
  about?: Stage[];
  /** What the person is to choose in ChatGPT. */
  choice?: { model?: string; effort?: string };
  files: Enclosure[];
  notShown: NotShown[];
  /** It may be in the chat already, so only its answer is needed. */
  mayBeSent: boolean;
  /** The chat that it belongs in. Null for a new one, or for one that only the person knows. */
  link: string | null;
  /** Where the settings put a new chat, such as in a temporary one. */
  newChat: string;
  /** It belongs in the same chat as the message before it. */
  followsUp: boolean;
  uploads?: UploadInfo[];
  archive?: ArchiveView;
};

/** `line` counts in the old file for a removed line. */
export type DiffLine = { sign: ' ' | '+' | '-'; line: number; text: string; isQuoted: boolean };

/** All that a job's page shows. The ids of other jobs are as the job's own machine knows them. */
export type JobView = WordedJob &
  Pick<JobSummary, 'machine'> & {
    /** What `dualbrain job` prints. */
    text: string;
    /** The whole question, task, query or focus. */
    prompt?: string;
    reply?: string;
    pending?: PendingView;
    /** Each is for a chat of its own. */
    unanswered: UnansweredMessage[];
    // A review has these too.
    rounds?: { id: string; verdict: Verdict }[];
    /** Set for the topic's last round. */
    isBlocked?: boolean;
    /** The topic's, as of its last round. */
    openFindings?: Finding[];
    /** The ids of this job's findings that a later round has closed. */
    fixedSince?: string[];
    nextRound?: ReviewOptions;
    /** By a finding's id. */
    lines?: Record<string, DiffLine[]>;
  };

/** The operations that the popup calls, with what each takes and gives. */
export type PopupOperations = {
  'job history': [JobFilter, JobsPage];
  'job view': [{ id: string; withLines: boolean }, JobView];
  'job stale': [{ id: string }, boolean | null];
  'job seen': [{ id: string }, null];
  cancel: [{ id: string }, Job];
  resume: [{ id: string; detach: true }, Job];
  /** Gives the file in Base64. */
  'pending upload': [{ id: string; hash: string; index: number }, string];
  /** The same for a message that is carried by hand. */
  'unanswered upload': [{ id: string; marker: string; index: number }, string];
  decide: [{ id: string; hash: string; approved: boolean }, null];
  'paste answer': [{ id: string; answer: string; link?: string }, { id: string }];
  'finding dismiss': [{ id: string; finding: string; reason?: string; undo?: boolean }, Finding];
  'reviewer choices': [object, { usual: string; providers: string[] }];
  'project choices': [object, ProjectChoice[]];
  'project add': [
    { dir: string; approve?: boolean; uploads?: boolean; archive?: boolean; full_access?: boolean },
    { root: string },
  ];
  'project revoke': [{ dir: string; rule: ProjectRule }, null];
  'project remove': [{ dir: string }, { root: string }];
  'project answer': [{ id?: string; root: string; allowed: boolean }, null];
  'check sign-in': [object, { signedIn: boolean }];
  revisions: [ReviewPlace, Revisions];
  'review preview': [ReviewChoice, ReviewPreview];
  /** Gives a preview's zip in Base64. */
  'preview archive': [ReviewPlace & { name: string }, string];
  'review send': [ReviewChoice & Pick<Preview, 'seal'>, { id: string }];
};

/** `confirmed` repeats a call that ended in `confirmation_needed`, after the person has agreed. */
export type Call = { type: 'call'; id: string; operation: string; input: unknown; confirmed: boolean };

export type CallResult = { type: 'result'; id: string } & ({ value: unknown } | { error: ErrorInfo });

/** `watch` asks for the board now, and again whenever it changes. */
export type PopupToHost = Call | { type: 'watch' };

/** What the popup shows without being asked. */
export type Board = {
  /** Every live job, the unseen ones and the first page of the history, newest first. */
  jobs: JobSummary[];
  requests: ProjectRequest[];
  links?: LinkStatus[];
  // These are about this machine alone.
  total?: number;
  /** Each that has a job. */
  workspaces?: string[];
  messagesToday?: number;
  pro?: ProCount;
  /** The `notifications` setting. */
  notifies?: boolean;
  /** What a person types to run dualbrain. */
  command?: string;
  /** Why they cannot be read. */
  error?: ErrorInfo;
};

export type HostToPopup = CallResult | ({ type: 'jobs' } & Board);

/** Connected only once the host has answered. `reason` is Chrome's own, and is missing during the first attempt. */
export type HostState =
  { connected: true; hostVersion: string; protocol: string } | { connected: false; reason?: string };

/** The host is missing, or speaks another protocol. The first attempt to reach it is neither. */
export const isBroken = (host: HostState): boolean =>
  host.connected ? host.protocol !== PROTOCOL : host.reason !== undefined;

/** Sent to the popup when it opens, and after each change. The board is missing until the host has sent it. */
export type Overview = Partial<Board> & { type: 'overview'; host: HostState };

export type BackgroundToPopup = Overview | CallResult;
