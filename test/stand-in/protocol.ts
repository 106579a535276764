// What the stand-in's server and its page tell each other.

export const MODELS = ['GPT-6', 'GPT-5.6 Sol', 'GPT-5.5'] as const;
/** These are in a submenu. */
export const OLDER_MODELS: readonly string[] = MODELS.slice(2);
export const EFFORTS = ['Instant', 'Medium', 'High', 'Extra High', 'Pro'] as const;
/** One capture has six stops. The sixth one's name and place are invented. */
export const SIX_EFFORTS = ['Instant', 'Light', ...EFFORTS.slice(1)] as const;
export type Account = { model: (typeof MODELS)[number]; effort: (typeof SIX_EFFORTS)[number] };

export type Blocker =
  | 'signed-out'
  | 'challenge'
  | 'rate-limit'
  | 'usage-cap'
  | 'plan-limit'
  | 'onboarding'
  | 'subscription'
  | 'session-expired'
  | 'load-failure';

export type Refusal = 'message-too-long' | 'conversation-too-long' | 'rate-limit';

export const STREAM_FAILURES = [
  'Something went wrong',
  'Message delivery timed out',
  'Connection interrupted',
  'A network error occurred',
  'Error in message stream',
  'Resume stream unavailable',
  'Stream cache expired',
] as const;

/** `markdown` looks like an answer. `thinking` is the "Thinking failed" button, and `activity` the same in a tool's row. */
export type StreamFailure = {
  text: string;
  as: 'callout' | 'alert' | 'card' | 'markdown' | 'thinking' | 'activity';
  retry?: boolean;
  /** A callout's one button, in place of Retry. */
  button?: string;
};

/** What the page shows of a reply. */
export type Reply = {
  /** Markdown. */
  answer: string;
  state: 'starting' | 'in_progress' | 'complete' | 'stopped' | 'failed';
  /** Whether the composer offers Stop. */
  stop: boolean;
  /** Whether the row with Copy and the ratings is there. */
  actions: boolean;
  /** A reasoning summary. */
  thinking?: string;
  /** Commentary before the answer. */
  preamble?: string;
  /** A row for a tool's activity. */
  tool?: string;
  /** What the code tool has run, each in an open panel before the answer. */
  runs?: { code: string; output: string }[];
  /** A card that waits for a person's approval. */
  approval?: boolean;
  /** The page has lost its stream, and polls for the answer. */
  reconnecting?: boolean;
  /** A question for the person, on a card outside the turns. */
  asks?: string;
  image?: boolean;
  /** The answer hit the length limit: "Continue generating". */
  cutOff?: boolean;
  /** Two answers to choose between. */
  choices?: [string, string];
  failure?: StreamFailure;
};

export type Turn = Reply & { id: string; answerId: string; question: string };
export type Chat = {
  id: string;
  title: string;
  turns: Turn[];
  temporary: boolean;
  project: string | null;
  work: boolean;
};

export const pathOf = (chatId: string, project: string | null): string =>
  `${project ? `/g/${project}` : ''}/c/${chatId}`;

export function newTurn(id: string, question: string): Turn {
  return { id, answerId: crypto.randomUUID(), question, answer: '', state: 'starting', stop: true, actions: false };
}

export function finishedTurn(question: string, answer: string): Turn {
  return { ...newTurn(crypto.randomUUID(), question), answer, state: 'complete', stop: false, actions: true };
}

/** One line of a reply's stream. */
export type Update = { chatId?: string; set?: Partial<Reply>; append?: string; blocker?: Blocker; refusal?: Refusal };

export function applyUpdate(turn: Turn, { set, append = '' }: Update): void {
  Object.assign(turn, set);
  turn.answer += append;
}

/** A file on the server. */
export type StoredFile = { id: string; name: string };

export type Submission = Account & {
  turnId: string;
  text: string;
  chatId: string | null;
  temporary: boolean;
  project: string | null;
  mode: 'chat' | 'work';
  /** Long pastes that became files. */
  attachments: string[];
  /** The files whose upload had ended. */
  files: StoredFile[];
  /** Sent during a running turn, which took it in. */
  merged: boolean;
  visibility: string;
};

/** What a test makes an open page do. */
export type Command =
  | { do: 'reload' | 'close' | 'real-url' }
  | { do: 'go'; url: string }
  | { do: 'type'; text: string }
  | { do: 'block'; blocker: Blocker }
  | { do: 'choose'; account: Account };

/**
 * What happened in a page. `click` names the control in `detail`, `input` the editor's length, `visibility` the state,
 * and `chips` the number of attached files.
 */
export type Report = {
  type: 'load' | 'mount' | 'input' | 'send-ready' | 'click' | 'visibility' | 'painted' | 'url' | 'chips';
  detail?: string;
  url: string;
  visibility: string;
};

/** The key of the draft on the pages that start a chat. Other drafts go by their chat's id. */
export const NEW_CHAT = 'new';

/** The page signs its requests with its id in this header, so that anyone else's stand out. */
export const PAGE_HEADER = 'oai-page';
