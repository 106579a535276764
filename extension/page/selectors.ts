// Every selector for chatgpt.com, by generation and probe. The `selectors` setting replaces any of them by these names.
// Labels are translated, so they serve only as a second choice beside a role, a `data-` attribute or a shape.
import type { Generation, SelectorOverrides } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';

/** For a probe that a generation has no counterpart of. */
const NOTHING = ':not(*)';

/** What holds in both generations, and in all their renderers. */
const COMMON = {
  inactivePage: '[data-app-shell-active-page="false"]',
  /** The shell's editor draws a link as a span. */
  editorLink: 'a, [text-link-href], [data-rich-text-generated-autolink]',
  /** Anything else in the editor but paragraphs, breaks and plain spans. */
  formatting: 'strong, b, em, i, s, u, del, code, pre, ul, ol, blockquote, h1, h2, h3, [app-mention-path]',
  editorFurniture:
    'style, script, .ProseMirror-widget, .ProseMirror-separator, [contenteditable="false"]:is([class*="placeholder" i], [data-slate-placeholder])',
  /** The one for any type of file comes last. */
  fileInput: 'input[type="file"]',
  uploading: '[role="progressbar"], progress, [aria-busy="true"], [data-inline-file-uploading]',

  account: '[data-testid="accounts-profile-button"], button[aria-label="Open profile menu"]',
  signedOut: '[data-testid="login-button"], [data-testid="signup-button"], #mobile-composer-prompt',
  /** Not the `/challenge-platform/` script, which healthy pages load too. */
  challenge: '#challenge-form, iframe[src*="challenges.cloudflare.com"]',
  rateLimit: '#modal-conversation-history-rate-limit, [data-testid="modal-conversation-history-rate-limit"]',
  dialog: '[role="dialog"], [role="alertdialog"], dialog[open]',
  modal: '[aria-modal="true"], dialog:modal',
  /** The Free plan's thinking toggle is pressed too, but lies in the form. */
  modeSwitch:
    ':is(button[role="radio"], [role="group"] button[aria-pressed]:not(form *)):not([role="dialog"] *, [role="menu"] *)',
  chatLink: 'a[href*="/c/"]',
  /** Where a person's own words, such as chat titles, may look like a notice. */
  titles:
    'nav, [role="navigation"], a[href], :is(li, [role="listitem"]):not([role="alert"], [role="status"], [role="dialog"] *, :has([role="alert"])), [data-app-action-sidebar-thread-row], header:not([role="dialog"] *), #history, aside:has(li, a[href*="/c/"]), :is([id*="sidebar"], [class*="sidebar"]):not(:has(form))',
  screenReaderOnly: '.sr-only',
  alert: '[role="alert"], [data-testid="regenerate-thread-error-button"]',
  approval: '[data-codex-approval-surface="true"]',
  /** The card on which the model asks the person a question. It lies outside the turns. */
  request: '[data-codex-composer-request-navigation]',
  /** A link to a file that the model made. */
  madeFile: '[data-file-reference], a[href^="sandbox:"], [data-dil-response] span[role="link"]',
  picture: 'img[alt]:not([alt=""], a *)',
  gallery: '[data-testid="generated-image-gallery"]',
  choice: '[data-testid="paragen-prefer-response-button"]',

  /** The renderer that redraws its text after the turn has ended, and its sign of doing so. */
  lateRenderer: '[data-dil-response], [data-d-component]',
  lateReveal: '[data-d-streaming-reveal]',

  codeBlock:
    'pre, [data-markdown-copy="code-block"], [data-client-defined-widget="code_block"], [data-code-block="true"], [data-chatgpt-mermaid-preview], .cm-editor',
  /** A drawing in place of the code, whose source may then be nowhere in the page. */
  codePreview: '[data-code-block-preview-pane], [data-code-block-preview]',
  codeSource: '.cm-content, code',
  codeLine: '.cm-line',
  /** CodeMirror's stand-in for lines that it has not mounted. */
  codeGap: '.cm-gap',
  inlineCode: 'code, [data-markdown-copy="inline-code"]',
  bold: 'strong, b, [data-d-default-strong]',
  italic: 'em, i, [data-d-font-style="italic"]',
  struck: 'del, s, [data-d-text-decoration="line-through"]',
  checkbox: 'input[type="checkbox"], [role="checkbox"]',
  divider: '[data-d-component="divider"]',
  table: 'table, :is([role="table"], [data-d-component="table"]):not(:has(table))',
  tableRow: 'tr, [role="row"], [data-d-component="table-row"]',
  tableCell: 'th, td, [role="cell"], [role="columnheader"], [data-d-component="table-cell"]',
  math: '.katex-display, .katex, [data-d-component="math"], [data-math-source]',
  displayMath: '.katex-display, [data-d-block]',
  tex: 'annotation[encoding="application/x-tex"]',
  /** The newest renderer wraps ordinary links in a trigger too. */
  citation:
    '[data-testid="webpage-citation-pill"], [data-testid="chatgpt-citation"], [data-d-component="popover-trigger"]:not(a[href], [role="link"], :has(a[href]))',
  writingBlock: '[data-testid="chatgpt-writing-block"], [data-testid="writing-block-container"]',
  notContent: '[data-markdown-copy="exclude"], .sr-only, svg, style, script, [data-d-component="svg"]',
};

/** From September 2026, with or without the `data-d-component` renderer. One turn holds a question and its answer. */
const SHELL = {
  ...COMMON,
  editor: 'form[data-chatgpt-composer] .ProseMirror, form [data-composer-markdown]',
  /** One slot shows voice, Send or Stop. In one variant Send is not a submit button. */
  send: 'button[type="submit"], button.size-token-button-composer.bg-composer-primary:not([data-state], [data-composer-voice-start])',
  stop: 'button[type="button"]:not([data-state]):is(:has(path[d^="M4.5 5.75"]), [aria-label="Stop"], [aria-label="停止"])',
  /** A file's chip, or the buttons of a chip of another kind. */
  attachment:
    '[class~="group/composer-attachment"], [data-composer-image-attachment], [data-composer-attachments] button',
  turn: '[data-turn-key]',
  question:
    '[data-user-message-bubble], [data-content-search-unit-key$=":user"], [data-chatgpt-search-unit-key$=":user"]',
  answer: '[data-markdown-text-style="assistant-message"], [data-dil-response], [data-testid="chatgpt-writing-block"]',
  /** Of these, only the last is the answer. */
  message:
    '[data-response-body], [data-local-conversation-final-assistant], [data-content-search-unit-key$=":assistant"], [data-chatgpt-search-unit-key$=":assistant"]',
  /** A tone marks a summary or commentary, but the answer in its own unit may have the primary one. */
  interim:
    '[data-markdown-text-tone]:not([data-markdown-text-tone="primary"]:is([data-content-search-unit-key$=":assistant"] *, [data-chatgpt-search-unit-key$=":assistant"] *)), [class~="group/activity-header"], [data-local-conversation-item-target-ids]:not([data-local-conversation-final-assistant], [data-local-conversation-final-assistant] *, :has([data-local-conversation-final-assistant]))',
  thinking: '[data-response-starting]',
  revealing:
    '[data-markdown-animated]:not([data-markdown-animated="false"]), [data-d-streaming-reveal]:not([data-d-streaming-reveal="false"])',
  finished: '[data-talvt-turn-state="complete"]',
  /** Where a turn has a state, its action row is no signal. */
  turnState: '[data-talvt-turn-state]',
  unfinished: '[data-talvt-turn-state="in_progress"]',
  /** After Stop, or a failure. */
  cancelled: '[data-talvt-turn-state="cancelled"]',
  /** A row for a tool's work, where a failure can show too. */
  activity: '[class~="group/activity-header"]',
  actions: '.turn-action-controls',
  picker: 'button[data-codex-intelligence-trigger]',
  pickerMenu: '[data-model-picker-view]',
  pickerSlider: '[data-model-picker-power-slider] [role="slider"]',
  pickerToggle: '[data-model-picker-view-toggle]',
  pickerRow: '[role="menuitemradio"]',
  pickerSubmenu: '[role="menuitem"][aria-haspopup]',
  pickerLocked: '[aria-disabled="true"]',
};

export type Probe = keyof typeof SHELL;
export type Selectors = Record<Probe, string>;

const REPLY = '[data-message-author-role="assistant"] .markdown';
const BEFORE_REPLY = `[data-turn] :has(~ ${REPLY}, ~ * ${REPLY})`;

/** Until autumn 2026. A question and its answer are separate turns, and an answer may span several. */
const CLASSIC: Selectors = {
  ...COMMON,
  editor: '#prompt-textarea, textarea[name="prompt-textarea"]',
  send: '[data-testid="send-button"]',
  stop: '[data-testid="stop-button"]',
  attachment: '[role="group"][aria-label]:has(button):not(:has(#prompt-textarea, [aria-haspopup], [data-testid]))',
  /** With the empty boxes that unmounted turns leave. */
  turn: '[data-turn], [data-testid^="conversation-turn-"], [data-turn-id-container]:not(:has([data-turn], [data-testid^="conversation-turn-"]))',
  question: '[data-turn="user"], [data-message-author-role="user"]',
  answer: '.markdown',
  message: NOTHING,
  /** With rendered reasoning, which lies before the turn's message and in no message. */
  interim: `[data-interrupted], .markdown:is(${BEFORE_REPLY}, ${BEFORE_REPLY} *):not([data-message-author-role] *, [data-message-id] *)`,
  thinking: '.loading-shimmer, [aria-busy="true"]',
  revealing: '.result-streaming',
  finished: NOTHING,
  turnState: NOTHING,
  unfinished: NOTHING,
  cancelled: NOTHING,
  activity: NOTHING,
  actions: '[data-testid="copy-turn-action-button"], [data-testid="good-response-turn-action-button"]',
  picker: '[data-testid="model-switcher-dropdown-button"], button.__composer-pill',
  pickerMenu: NOTHING,
  pickerSlider: NOTHING,
  pickerToggle: NOTHING,
  pickerRow: NOTHING,
  pickerSubmenu: NOTHING,
  pickerLocked: NOTHING,
};

export type Tables = Record<Generation, Selectors>;

export function isBuiltIn(selectors: Selectors, probe: Probe): boolean {
  return [SHELL[probe], CLASSIC[probe]].includes(selectors[probe]);
}

/** The built-in tables with the user's selectors laid over them. */
export function selectorTables(overrides: SelectorOverrides): Tables {
  const tables: Tables = { shell: { ...SHELL }, classic: { ...CLASSIC } };
  for (const [generation, probes] of Object.entries(overrides)) {
    for (const [probe, selector] of Object.entries(probes)) {
      const setting = `The setting selectors.${generation}.${probe}`;
      if (!Object.hasOwn(tables, generation) || !Object.hasOwn(SHELL, probe)) {
        throw new Blocked('bad_selector', `${setting} names no probe.`);
      }
      if (!CSS.supports(`selector(:not(${selector}))`)) {
        throw new Blocked('bad_selector', `${setting} is not a CSS selector.`);
      }
      tables[generation as Generation][probe as Probe] = selector;
    }
  }
  return tables;
}
