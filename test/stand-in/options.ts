import type { Blocker } from './protocol.ts';

export const MARKUPS = ['classic', 'shell', 'dil'] as const;
export const DESIGNS = [
  'ledger',
  'utility',
  'components',
  'feed',
  'studio',
  'terminal',
  'workbench',
  'messenger',
] as const;
export const MUTATIONS = ['rename', 'rename-all', 'wrap', 'tags', 'decoys'] as const;
export type Mutation = (typeof MUTATIONS)[number];
export const CODE_SHAPES = [
  'pre',
  'pre-codemirror',
  'div-code',
  'div-codemirror',
  'widget',
  'source',
  'div-lines',
] as const;

/** How the page looks and behaves. A page reads these when it loads. Times are the page's own timers, in milliseconds. */
export type PageOptions = {
  /** `dil` is the shell with the `data-d-component` renderer, `lite` the logged-out app, `unknown` a future redesign. */
  markup: (typeof MARKUPS)[number] | 'lite' | 'unknown';
  /** A page of another structure, in place of `markup`. It has none of the known hooks. */
  design: (typeof DESIGNS)[number] | null;
  /** A small redesign: attributes, classes and ids that go by another name, such as `{ 'data-turn-key': 'data-exchange' }`. */
  renames: Record<string, string>;
  /** A redesign drawn by lot. `rename` renames about half of the hooks, and `rename-all` each of them. */
  mutation: { seed: number; kinds: Mutation[] } | null;
  /** `xx` is invented: no label in it is recognisable. */
  locale: 'en' | 'zh' | 'xx';
  /** What stands in the way from the start. */
  blocker: Blocker | null;
  /** Under a dialog the app takes no focus, besides having `aria-hidden`. */
  inertUnderDialog: boolean;
  /** Work has a usable composer too. Its switch is on the home page only; a Work chat has just a sidebar badge. */
  mode: 'chat' | 'work';
  /** The switch is a pair of radios, or a group of two buttons with `aria-pressed`. */
  modeSwitch: 'radios' | 'pressed';
  /** An earlier page stays mounted, unseen, with its own composer, turns, Stop button and thinking marker. */
  hiddenCopies: boolean;
  /** `text` draws the chats' titles with no link and no landmark around them. */
  sidebar: 'links' | 'text';
  /** From the script's start to the app's first paint. */
  mountMs: number;
  /** What happens only in an animation frame, which a hidden tab never gets. */
  needsFrames: ('mount' | 'input' | 'send' | 'paint')[];

  /** The editor is read-only for this long after it mounts, and after a change of model. */
  readOnlyMs: number;
  /** Which URLs become links. `typed` spares text that carries the mark of a paste. */
  autoLink: 'never' | 'typed' | 'everywhere';
  /** How the editor draws a link. */
  linkTag: 'a' | 'span';
  /** When the draft is sent as escaped Markdown. `always` gives no sign of it in the editor. */
  escapeOnSend: 'never' | 'when-formatted' | 'always';
  /** Whether the editor knows the mark of a paste. */
  literalMark: boolean;
  /** Typed `**text**` turns bold and loses its stars. */
  typingRules: boolean;
  /** `nbsp` shows runs of spaces with U+00A0 and sends spaces. `collapsed` lacks `pre-wrap`, which loses tabs. */
  spaces: 'kept' | 'nbsp' | 'collapsed';
  /** Which text gets its first character changed. */
  garbles: 'nothing' | 'literal' | 'typed' | 'everything';
  /** The editor silently drops what lies past this many characters. */
  maxLength: number;
  /** A longer paste becomes an attachment. */
  pasteLimit: number;
  /** A link preview's `<style>` and a grammar checker's element sit inside the editor. */
  editorClutter: boolean;
  /** The editor is swapped for a new one, text intact, right after the first input. */
  replacesEditor: boolean;
  /** When a saved draft is put in front of the editor's text. 0 is at mount. */
  draftRestoreMs: number[];
  /** The draft is also put into a new chat's composer, as soon as its answer begins. */
  restoresDraftAfterSend: boolean;

  /**
   * `toast` drops the chip and shows a notice. `ignored` gives no chip, and `second-try` only for a second `change`.
   * `vanishes` looks done, and the message goes without the file.
   */
  upload: 'works' | 'fails' | 'toast' | 'hangs' | 'ignored' | 'second-try' | 'vanishes';
  /** From the chip's mount to its busy mark, and from there to the end of the upload. */
  uploadMs: [unmarked: number, busy: number];
  /** How a file's name changes once it is uploaded. */
  uploadName: 'kept' | 'counter' | 'webp';
  /** Shell only: how a picture's chip is drawn. */
  pictureChip: 'button' | 'figure';
  /** Uploaded files are saved with the draft, and come back in every tab. */
  savesUploads: boolean;
  /** Send stays disabled for a longer text, as on the Free plan. */
  maxSendLength: number;

  /** From the first text to Send taking the voice button's place. */
  sendDelayMs: number;
  /** Send then has `aria-disabled` alone for this long. */
  sendDisabledMs: number;
  /** The label of a second button that shows only while there is text. */
  rivalButton: string | null;
  sendType: 'submit' | 'button';
  /** Shell only: `other` is a new drawing for Stop. */
  stopIcon: 'usual' | 'other';
  /** After the click, the slot shows a disabled Send for this long before it shows Stop. */
  stopDelayMs: number;
  /** This many clicks on Send do nothing. */
  ignoredClicks: number;
  /** The bubble appears, and the request never reaches the server. */
  losesRequest: boolean;
  /** How long the URL stays provisional after the server took a new chat's first message. See the `real-url` command. */
  provisionalMs: number;
  /** A temporary chat's URL after the first send. */
  temporaryUrl: 'no-id' | 'provisional' | 'real';

  /** From the composer's mount to that of a reopened chat's turns. */
  historyMs: number;
  historyWipesComposer: boolean;
  /** Older turns are unmounted. */
  mountedTurns: number;
  /** A reopened chat sits at its top, and mounts its last turns only while they run or are scrolled to. */
  opensAtTop: boolean;
  /** From the send to the mount of the reply's container. */
  replyMountMs: number;
  /** `dropped` unmounts the question once the answer starts; `absent` never shows it. */
  bubble: 'plain' | 'markdown' | 'dropped' | 'absent';
  /** Classic only. */
  turnTag: 'section' | 'article';
  /** Classic only: when a message has its role and id attributes. */
  roleAttributes: 'always' | 'when-done' | 'never';
  /** Classic only: commentary has a section of its own, before the answer's. */
  splitsReply: boolean;
  /** Classic only: the reasoning summary is rendered as an answer is. */
  rendersThinking: boolean;
  /** Shell only: the answer has a tone too, as summaries do. */
  tonedAnswer: boolean;
  /** Shell only: which of the two attributes name a turn's units. */
  unitKeys: 'content' | 'chatgpt' | 'both';
  /** Shell only: the turn's state before `in_progress` begins. */
  startingState: 'complete' | null;
  /** Shell only: the turn's state after Stop. */
  stoppedState: 'complete' | 'in_progress' | 'cancelled';
  /** Shell only: the turn's state beside a failure. */
  failedState: 'complete' | 'in_progress' | 'cancelled';
  /** Shell only: an A/B choice shows both answers, or one at a time behind two buttons. */
  comparison: 'side-by-side' | 'tabs';

  codeShape: (typeof CODE_SHAPES)[number];
  /** CodeMirror mounts only this many lines, those near the viewport, with `.cm-gap` for the rest. */
  codeLines: number;
  /** The first code block has only its header for this long, while the code view loads. */
  codeMountMs: number;
  /** The `widget` shape's copy of the source has a line break at each end. */
  padsCopy: boolean;
  /** Mermaid and LaTeX blocks show a preview in place of their code. */
  previews: boolean;
  /** Where a formula keeps its source. */
  texSource: 'annotation' | 'attribute';
  /** `dil` only: whether the shell's Markdown root surrounds the answer. */
  outerRoot: boolean;
  /** `dil` only: how long the reveal outlasts `complete`. */
  revealMs: number;
  /** `dil` only: during the reveal some words are doubled, or the last ones are still missing. */
  reveal: 'doubled' | 'behind';
  /** Answers are not laid out, so their `innerText` is empty. */
  unrenderedAnswers: boolean;

  /** `toggle` is the Free plan's thinking switch. `stuck` opens, and takes no choice. */
  picker: 'menu' | 'toggle' | 'stuck' | 'none';
  /** From the composer's mount to the picker's. */
  pickerMs: number;
  pickerOpensOn: 'pointerdown' | 'click';
  /** With six stops, only a status line names the slider's stop. */
  sliderStops: 5 | 6;
  /** A choice made in one tab shows in the others at once, and not only at their next load. */
  pickerSyncs: boolean;
  /** The first few choices are undone, this long after the menu closes. */
  pickerUndoes: { times: number; ms: number };
  /** With Pro chosen, the picker's attribute says `medium`. */
  proReadsMedium: boolean;
};

const CLASSIC: PageOptions = {
  markup: 'classic',
  design: null,
  renames: {},
  mutation: null,
  locale: 'en',
  blocker: null,
  inertUnderDialog: false,
  mode: 'chat',
  modeSwitch: 'radios',
  hiddenCopies: false,
  sidebar: 'links',
  mountMs: 0,
  needsFrames: [],
  readOnlyMs: 0,
  autoLink: 'never',
  linkTag: 'span',
  escapeOnSend: 'never',
  literalMark: true,
  typingRules: false,
  spaces: 'kept',
  garbles: 'nothing',
  maxLength: 1_050_000,
  pasteLimit: 10_000,
  editorClutter: false,
  replacesEditor: false,
  draftRestoreMs: [0],
  restoresDraftAfterSend: false,
  upload: 'works',
  uploadMs: [0, 300],
  uploadName: 'kept',
  pictureChip: 'figure',
  savesUploads: false,
  maxSendLength: 2_000_000,
  sendDelayMs: 0,
  sendDisabledMs: 0,
  rivalButton: null,
  sendType: 'submit',
  stopIcon: 'usual',
  stopDelayMs: 0,
  ignoredClicks: 0,
  losesRequest: false,
  provisionalMs: 0,
  temporaryUrl: 'no-id',
  historyMs: 300,
  historyWipesComposer: false,
  mountedTurns: 11,
  opensAtTop: false,
  replyMountMs: 0,
  bubble: 'plain',
  turnTag: 'section',
  roleAttributes: 'always',
  splitsReply: false,
  rendersThinking: false,
  tonedAnswer: false,
  unitKeys: 'both',
  startingState: 'complete',
  stoppedState: 'cancelled',
  failedState: 'in_progress',
  comparison: 'side-by-side',
  codeShape: 'pre-codemirror',
  codeLines: 1_000_000,
  codeMountMs: 0,
  padsCopy: false,
  previews: false,
  texSource: 'annotation',
  outerRoot: true,
  revealMs: 250,
  reveal: 'doubled',
  unrenderedAnswers: false,
  picker: 'menu',
  pickerMs: 0,
  pickerOpensOn: 'pointerdown',
  sliderStops: 5,
  pickerSyncs: true,
  pickerUndoes: { times: 0, ms: 0 },
  proReadsMedium: false,
};

const SHELL: PageOptions = {
  ...CLASSIC,
  markup: 'shell',
  modeSwitch: 'pressed',
  hiddenCopies: true,
  autoLink: 'typed',
  escapeOnSend: 'when-formatted',
  sendDelayMs: 200,
  provisionalMs: 100,
  temporaryUrl: 'provisional',
  codeShape: 'div-codemirror',
};

/** Fills in what is usual for the chosen markup. The default markup is the shell. */
export function withDefaults(options: Partial<PageOptions>): PageOptions {
  if (options.markup === 'classic') return { ...CLASSIC, ...options };
  return { ...SHELL, ...(options.markup === 'dil' && { codeShape: 'widget' }), ...options };
}

/** Takes the page's own waits out of a test that is not about them. */
export const NO_DELAYS = { sendDelayMs: 0, provisionalMs: 0, historyMs: 0, revealMs: 0 } satisfies Partial<PageOptions>;

/** A number from 0 up to `count` that the seed and `key` alone decide. */
export function lot(seed: number, key: string, count: number): number {
  let hash = seed;
  for (const letter of key) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x5bd1e995) ^ (hash >>> 15);
  return (Math.imul(hash ^ (hash >>> 13), 0x85ebca6b) >>> 8) % count;
}
