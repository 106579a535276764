// The composer: its editor, Send, Stop and attachments. Each is found by its selector, or else by how it behaves.
import { canonical, fingerprint } from '../../shared/fingerprint.ts';
import type { ComposerText, ComposerView, InsertionMethod, Learnt } from '../../shared/page-messages.ts';
import { ComposerFiles } from './attachments.ts';
import { type Busy, controlsBeforeClick, inferBusy } from './busy.ts';
import { activated, type Control, controlsInForm, controlsNear, isNamedStop, readControl } from './controls.ts';
import { candidateEditors, discover } from './discovery.ts';
import { isEnabled, only } from './dom.ts';
import {
  editorLinks,
  editorText,
  findEditors,
  isEditable,
  isProseMirror,
  mostSimilarEditor,
  traitsOf,
} from './editors.ts';
import { isVisible } from './appearance.ts';
import { inComposer, type Page } from './page.ts';
import { isBuiltIn, type Selectors } from './selectors.ts';
import { suggestControlSelector, suggestUniqueSelector } from './suggest.ts';

export class Composer {
  readonly attachments = new ComposerFiles();
  /** By probe. A part may have been found and yet have no selector. */
  readonly found: Record<string, string | undefined> = {};
  #learnt: Learnt = {};
  #editor?: HTMLElement;
  /** The controls as they were before our text went in, and copies of the live ones. */
  #idle?: { controls: Control[]; copies: Element[] };
  #sawKnownStop = false;

  /** Starts on a message. */
  watch(learnt: Learnt = {}): void {
    this.#learnt = learnt;
    this.#idle = undefined;
    this.#sawKnownStop = false;
    this.attachments.names.length = 0;
  }

  /** Nothing, on a page where every selector holds. */
  get learnt(): Learnt | undefined {
    return this.#learnt.send !== undefined || this.isStopInferred ? structuredClone(this.#learnt) : undefined;
  }

  inferred(page: Page): string[] {
    const parts = {
      editor: page.isEditorInferred,
      send: this.#learnt.send !== undefined && !this.#learnt.isSendKnown,
      stop: this.isStopInferred,
      attachment: this.attachments.areInferred,
    };
    return Object.entries(parts).flatMap(([probe, isInferred]) => (isInferred ? probe : []));
  }

  readonly inferEditor = (selectors: Selectors): HTMLElement | undefined => {
    const traits = this.#learnt.editor;
    if (!traits) return undefined;
    if (!this.#editor?.isConnected || !isVisible(this.#editor))
      this.#editor = mostSimilarEditor(findEditors(selectors), traits);
    return this.#editor;
  };

  async discover(page: Page, methods: InsertionMethod[], signal: AbortSignal): Promise<number> {
    const fits = await discover(page, methods, hasStoredDraft(), signal);
    const [fit] = fits;
    if (!fit || fits.length > 1) return fits.length;
    const { editor, send, method, selector, isKnown } = fit;
    this.#editor = editor;
    this.#learnt = { editor: traitsOf(editor), send: send.face, isSendKnown: isKnown, method };
    if (!page.editor) this.found.editor = suggestUniqueSelector(editor);
    if (!isKnown) this.found.send = selector;
    return 1;
  }

  /** Call this just before text or a file goes into the empty composer. */
  noteIdle(page: Page): void {
    if (!page.editor || this.attachments.read(page).length > 0) return;
    const controls = this.#controls(page.editor);
    const copies = controls.filter(({ isLive }) => isLive).map(({ element }) => element.cloneNode(true) as Element);
    this.#idle = { controls, copies };
  }

  /** `isAnswered`: the marker ends the reply, so controls that come from now on are no sign of work. */
  read(page: Page, isAnswered: boolean): ComposerView | undefined {
    const { editor, selectors } = page;
    if (!editor) return undefined;
    const text = composerText(page);
    const attachments = this.attachments.read(page);
    const isFilled = text !== '' || attachments.length > 0;
    const stop = inComposer(page, selectors.stop)[0];
    this.#sawKnownStop ||= stop !== undefined && this.#learnt.controls !== undefined;
    // What came before the known Stop was only a step on the way to it.
    if (this.#sawKnownStop) delete this.found.stop;
    const busy = stop || isFilled ? undefined : this.#inferBusy(page, editor, isAnswered);
    const sendState = (): ComposerView['button'] => (isFilled ? this.#sendState(page, editor) : 'none');
    return {
      editable: isEditable(editor),
      print: fingerprint(text),
      formatted: editor.querySelector(selectors.formatting) !== null || editorLinks(selectors, editor).length > 0,
      attachments,
      button: stop || busy?.sure ? 'stop' : sendState(),
      mayBeBusy: (stop ?? busy) !== undefined,
      takesPaste: !isProseMirror(editor),
    };
  }

  /** Whether Stop is known only by its behaviour. */
  get isStopInferred(): boolean {
    return 'stop' in this.found;
  }

  /** The one control that our text has brought to life, if a selector or a trial has shown it to be Send. */
  sendButton(page: Page): HTMLElement | undefined {
    const { editor } = page;
    if (!editor) return undefined;
    if (this.#learnt.send === undefined) return this.#sendBySelector(page, editor);
    const woken = activated(this.#idle?.controls ?? [], this.#controls(editor));
    return only(woken.filter(({ face }) => face === this.#learnt.send))?.element;
  }

  #sendBySelector(page: Page, editor: HTMLElement): HTMLElement | undefined {
    const { selectors } = page;
    const idle = this.#idle?.controls ?? [];
    const matches = inComposer(page, selectors.send).filter((button) => !button.matches(selectors.stop));
    if (!isBuiltIn(selectors, 'send')) return matches.at(-1);
    // After a redesign the selector may fit the voice button, or any other that submits.
    const near = editor.closest('form') ? undefined : this.#controls(editor).map(({ element }) => element);
    const wasLive = (button: HTMLElement): boolean => {
      const { look } = readControl(button);
      return idle.some((old) => old.isLive && old.look === look);
    };
    const fresh = matches.filter((button) => (near?.includes(button) ?? true) && !wasLive(button));
    return only(fresh.filter(isEnabled)) ?? only(fresh);
  }

  stopButton(page: Page): HTMLElement | undefined {
    const { editor, selectors } = page;
    return inComposer(page, selectors.stop)[0] ?? (editor && this.#inferBusy(page, editor, true)?.stop);
  }

  /** Whether a control beside any editor says "Stop". */
  showsNamedStop(page: Page): boolean {
    return candidateEditors(page).some((editor) => controlsNear(editor).some(isNamedStop));
  }

  #controls(editor: HTMLElement): Control[] {
    return (this.#learnt.send === undefined && controlsInForm(editor)) || controlsNear(editor);
  }

  #sendState(page: Page, editor: HTMLElement): ComposerView['button'] {
    const send = this.sendButton(page);
    const idle = this.#idle?.controls;
    if (send && !isEnabled(send)) return 'disabled';
    if (!idle) return send ? 'send' : 'none';
    const now = this.#controls(editor);
    if (!send) {
      if (now.some(({ face }) => face === this.#learnt.send)) return 'disabled';
      return activated(idle, now).some(({ isBare }) => !isBare || !editor.closest('form')) ? 'unknown' : 'none';
    }
    this.#learnt.controls = controlsBeforeClick(send, { idle, now, isSendKnown: this.#learnt.send === undefined });
    return 'send';
  }

  #inferBusy(page: Page, editor: HTMLElement, isAnswered: boolean): Busy | undefined {
    const known = this.#learnt.controls;
    if (!known || this.#sawKnownStop) return undefined;
    const isLocked = page.isEditorInferred === true && !isEditable(editor);
    const busy = inferBusy(known, this.#controls(editor), { isAnswered, isLocked });
    if (busy?.sure && !this.isStopInferred)
      this.found.stop = busy.stop && suggestControlSelector(busy.stop, this.#idle?.copies ?? []);
    return busy;
  }
}

export function composerText({ editor, selectors }: Page): string {
  return editor ? editorText(selectors, editor) : '';
}

export function readDraft(page: Page): ComposerText {
  const links = page.editor ? editorLinks(page.selectors, page.editor).map((link) => link.textContent) : [];
  return { text: canonical(composerText(page)), links };
}

/** Whether the page may yet restore a draft. Only entries that are named for drafts are looked at. */
export function hasStoredDraft(): boolean {
  const entries = Object.keys(localStorage).flatMap((key) => (/draft/i.test(key) && localStorage.getItem(key)) || []);
  return entries.some((entry) => !/^(?:""|\[\]|\{\}|null)$|"drafts":\[\]/.test(entry));
}
