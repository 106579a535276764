// The composer: its editor, Send, Stop and attachments. Each is found by its selector, or else by how it behaves.
import { canonical, fingerprint } from '../../shared/fingerprint.ts';
import type { ComposerText, ComposerView, InsertionMethod, Learnt } from '../../shared/page-messages.ts';
import { ComposerFiles } from './attachments.ts';
import { activated, type Control, controlsInForm, controlsNear, isNamedStop, readControl } from './controls.ts';
import { candidateEditors, discover } from './discovery.ts';
import { isEnabled } from './dom.ts';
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

/** What shows that an answer is under way. `sure` is false if the controls may only belong to another layout. */
type Busy = { sure: boolean; stop?: HTMLElement };

/** A control that is switched off counts as another one. */
const stateOf = ({ face, isLive }: Pick<Control, 'face' | 'isLive'>): number => (isLive ? face : -face);

const isPressable = ({ isLive, isBare }: Control): boolean => isLive && !isBare;
const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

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
    return {
      editable: isEditable(editor),
      print: fingerprint(text),
      formatted: editor.querySelector(selectors.formatting) !== null || editorLinks(selectors, editor).length > 0,
      attachments,
      button: stop || busy?.sure ? 'stop' : isFilled ? this.#sendState(page, editor) : 'none',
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
    const { editor, selectors } = page;
    if (!editor) return undefined;
    const idle = this.#idle?.controls ?? [];
    if (this.#learnt.send !== undefined) {
      const woken = activated(idle, this.#controls(editor));
      return only(woken.filter(({ face }) => face === this.#learnt.send).map(({ element }) => element));
    }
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
    this.#learnControls(send, idle, now);
    return 'send';
  }

  /** Notes how the controls stand just before the click, so that Stop can be told from them afterwards. */
  #learnControls(send: HTMLElement, idle: Control[], now: Control[]): void {
    const { face } = readControl(send);
    const isSendBare = now.some((one) => one.element === send && one.isBare);
    const isDisplaced = (old: Control): boolean =>
      (isSendBare || !old.isBare) && !now.some(({ look }) => look === old.look);
    this.#learnt.controls = {
      // The known Send may stay for a moment after the click. One that is not known may double as Stop.
      idle: [...idle.map(stateOf), ...(this.#learnt.send === undefined ? [face, -face] : [])],
      displaced: idle.filter(isDisplaced).map((old) => old.face),
      added: [],
    };
  }

  /**
   * Stop is a control that comes with the message and goes with the end of its answer. Others may come with the message
   * too, as the composer of a chat differs from the home page's. So the work has ended once any of them has gone.
   */
  #inferBusy(page: Page, editor: HTMLElement, isAnswered: boolean): Busy | undefined {
    const known = this.#learnt.controls;
    if (!known || this.#sawKnownStop) return undefined;
    const now = this.#controls(editor);
    // The picker's label changes when the person's choice is put back.
    const added = now.filter((one) => !known.idle.includes(stateOf(one)) && !one.element.ariaHasPopup);
    const states = added.map(stateOf);
    if (!isAnswered && states.length >= known.added.length) known.added = states;

    const areStillThere = known.added.length > 0 && known.added.every((state) => states.includes(state));
    const isDisplaced = known.displaced.length > 0 && !now.some(({ face }) => known.displaced.includes(face));
    const isInSendsPlace = isDisplaced && (areStillThere || (!isAnswered && added.length > 0));
    const stop = added.find(isNamedStop) ?? (isInSendsPlace ? only(added.filter(isPressable)) : undefined);
    const isLocked = page.isEditorInferred === true && !isEditable(editor);
    const sure = stop !== undefined || isInSendsPlace || isLocked;
    if (sure && !('stop' in this.found))
      this.found.stop = stop && suggestControlSelector(stop.element, this.#idle?.copies ?? []);
    return sure || areStillThere ? { sure, stop: stop?.element } : undefined;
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
