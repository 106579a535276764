// Between a worker and the content script. The page reports and obeys; the worker decides and keeps the time,
// because a hidden tab's timers cannot be trusted. The hops in between pass these on unread.
import type { Effort } from './efforts.ts';
import type { ErrorCode } from './errors/index.ts';
import type { Fingerprint } from './fingerprint.ts';

export type Generation = 'shell' | 'classic';

/** The `selectors` setting: generation, then probe name, then a CSS selector. */
export type SelectorOverrides = Record<string, Record<string, string>>;

/** Positive evidence that something stands in the way. `detail` is in dualbrain's words, and `words` are the page's. */
export type Blocker = { code: ErrorCode; detail?: string; words?: string };

/** A toast about some failed request is no reason to hold back a new message. */
export function blocksSending(blocker: Blocker | undefined): blocker is Blocker {
  return blocker !== undefined && blocker.code !== 'stream_failed';
}

/** `ready` only means that the page shows no busy mark, which can come late. */
export type AttachmentState = 'ready' | 'busy' | 'failed';

export type ComposerView = {
  editable: boolean;
  print: Fingerprint;
  /** It holds a link or other formatting, so the page would escape the whole text as Markdown. */
  formatted: boolean;
  /** One entry for each attached file. */
  attachments: AttachmentState[];
  /** `unknown`: the text has brought a control to life, and nothing yet shows that it is Send. */
  button: 'send' | 'disabled' | 'stop' | 'unknown' | 'none';
  /** Stop shows, or a control that came with the message and may be a Stop that nothing else gives away. */
  mayBeBusy: boolean;
  /** It is not the known editor, which would make a file of a long paste. */
  takesPaste: boolean;
};

export type AnswerView = {
  markdown: string;
  /** Why it may not be whole: a reveal that still runs, several messages, empty or unmounted code, or text that it lacks. */
  unsettled?: 'reveal' | 'parts' | 'empty-code' | 'missing-code' | 'lost-text';
  /** No known signal says that it has ended, so it is whole only once it has kept still. */
  isUnsignalled?: boolean;
  /** It shows a picture or a diagram, which the Markdown lacks. */
  hasPictures?: boolean;
  /** The names of the files that the model made and links to. */
  files?: string[];
};

/** The turn that holds the watched marker. */
export type TurnView = {
  id: string;
  /** `countEscapes` of the sent bubble. */
  escapes: number;
  /** The page shows that it is at work on this turn. */
  working: boolean;
  /** The turn's own state says that it has not ended, as it also does after a dead stream. */
  unfinished: boolean;
  /** A tool's approval card, or a question of the model's, waits for a person. */
  awaitsPerson: boolean;
  /** Stop was pressed in this tab. */
  stopped: boolean;
  blocker?: Blocker;
  /** Something in it is shaped like an error card, though its words are not known. */
  oddCard: boolean;
  /** Present while the page gives its completion signal, or the marker ends the reply and nothing is at work. */
  answer?: AnswerView;
};

export type PageView = {
  url: string;
  visible: boolean;
  loaded: boolean;
  /** The second in which the watched turn last changed, or the page while there is no such turn. */
  changedAt: number;
  generation?: Generation;
  composer?: ComposerView;
  /** While there is no composer: some editor shows, which `discover` could try. */
  hasEditors: boolean;
  /** The probes whose selectors miss, so that their parts were found by behaviour. */
  inferred: string[];
  learnt?: Learnt;
  /** The page says that the chat cannot be opened, or shows its usual frame around nothing. */
  lacksChat: boolean;
  /** The state of the chat's last turn. */
  history: 'none' | 'unfinished' | 'finished';
  blocker?: Blocker;
  dialog: boolean;
  /** A notice outside the turns, whether or not its words are known. */
  alert: boolean;
  /** What the model picker shows. */
  model?: string;
  /** The effort that it shows, where that can be read. */
  effort?: Effort;
  turn?: TurnView;
};

export type InsertionMethod = 'html' | 'text' | 'paste';

/** What the content script has found out about a changed page, to know it again after a reload. The numbers are hashes. */
export type Learnt = {
  editor?: number[];
  send?: number;
  /** The `send` probe matches it. */
  isSendKnown?: boolean;
  method?: InsertionMethod;
  /** The controls around one message: there before it, displaced by its text, and come with its answer. */
  controls?: { idle: number[]; displaced: number[]; added: number[] };
};

export type Watch = {
  selectors: SelectorOverrides;
  marker?: string;
  /** The letters and digits before the marker, which tell the message from other text that has its marker. */
  tail?: string;
  /** Finds the turn again where the page has dropped its bubble. */
  turnId?: string;
  learnt?: Learnt;
};

export type ComposerText = { text: string; links: string[] };
/** `stop` is the slider's position. It finds a tier again whose name is not known. */
export type PickerChoice = { model?: string; effort?: Effort; stop?: number };
export type CommitOrder = {
  marker: string;
  print: Fingerprint;
  attachments: number;
  /** What the picker must show, if the job made a choice. */
  model?: string;
  url: string;
  expiresAt: number;
};
export type Refusal = 'expired' | 'repeated' | 'moved' | 'blocked' | 'altered' | 'other-model' | 'no-send';
export type ProbeResult = { name: string; selector: string; required: boolean; matches: number };

/** Each order's arguments and reply. */
export type Orders = {
  /** Starts pushing views. */
  watch(order: Watch): void;
  /** Types a word into each editor and takes it out again, and gives the number of controls that behaved as Send. */
  discover(order: { methods: InsertionMethod[] }): number;
  /** Selectors for the parts that were found by behaviour, by probe. */
  found(order: object): Record<string, string>;
  /** Does nothing, which proves that the page runs and that its last view is current. */
  look(order: object): void;
  readDraft(order: object): ComposerText;
  /** The texts of the editors that `discover` would try, less the composer's if that is known. */
  readEditors(order: object): string[];
  /** Replaces the composer's text, unless that is no longer the text with the fingerprint `over`. */
  write(order: { text: string; method: InsertionMethod; over: Fingerprint }): boolean;
  /** Hands one file to the composer's file input. */
  attach(order: { name: string; mediaType: string; base64: string }): void;
  /** Removes every attached file. */
  detach(order: object): void;
  /** What the picker has chosen. The model shows only in its menu, which is opened if `withModel` asks for it. */
  readChoice(order: { withModel: boolean; withStop?: boolean }): PickerChoice;
  /** Selects. The page may undo that, so only `readChoice` tells what holds. */
  pick(order: PickerChoice): void;
  /** Rechecks everything and clicks Send in one task. A refusal means that nothing was clicked. */
  commit(order: CommitOrder): 'clicked' | Refusal;
  stop(order: object): void;
  /** Scrolls through the answer's code, which the page may mount only while it is in view. */
  unfold(order: object): void;
  /** Scrolls to the chat's end, since the page mounts only the turns near the viewport. */
  scrollToEnd(order: object): void;
  /** The newest chats in the sidebar. */
  listChats(order: object): string[];
  probe(order: object): ProbeResult[];
  outline(order: object): string;
};

export type OrderName = keyof Orders;
export type OrderOf<Name extends OrderName> = Parameters<Orders[Name]>[0];
export type ReplyOf<Name extends OrderName> = ReturnType<Orders[Name]>;

export type WorkerToPage = { [Name in OrderName]: { type: Name; id: number; order: OrderOf<Name> } }[OrderName];

/** A reply always follows the view that shows its effect. */
export type PageToWorker =
  | { type: 'view'; view: PageView }
  | { type: 'reply'; id: number; value: unknown }
  | { type: 'fault'; id: number; blocker: Blocker };

/** The name of the content script's port to the service worker. */
export const PAGE_PORT = 'page';
