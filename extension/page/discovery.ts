// Finds the composer and Send by trial: type a word, see which control comes to life, clear it, see that control go.
import type { InsertionMethod } from '../../shared/page-messages.ts';
import { activated, type Control, controlsNear, labelOf } from './controls.ts';
import {
  clearEditor,
  editorText,
  findEditors,
  isEditable,
  mostSimilarEditor,
  SAMPLE_WORD as WORD,
  traitsOf,
  typeText,
} from './editors.ts';
import { isMonospace } from './appearance.ts';
import type { Page } from './page.ts';
import { NOT_SEND } from './phrases.ts';
import { suggestControlSelector } from './suggest.ts';
import { isAmongMessages } from './markers.ts';
import { isBuiltIn, type Selectors } from './selectors.ts';
import { nextTask, pause, waitFor } from './waiting.ts';

const AWKWARD = `${'One line\n  and an indented one\n\n'.repeat(20)}${WORD}`;
const WAKE_MS = 2500;
/** A second control may come to life a moment after the first. */
const RIVAL_MS = 600;

export type Fit = { editor: HTMLElement; send: Control; method: InsertionMethod; isKnown: boolean; selector?: string };

/** The editors that may be a composer. One that holds a document or code is never touched. */
export function candidateEditors({ selectors, editor }: Page): HTMLElement[] {
  if (editor) return [editor];
  const isDocument = (one: HTMLElement): boolean =>
    !(one instanceof HTMLTextAreaElement) &&
    editorText(selectors, one) !== '' &&
    (isMonospace(one) || one.querySelector(`${selectors.formatting}, table, img`) !== null);
  return findEditors(selectors).filter((one) => isEditable(one) && !isDocument(one) && !isAmongMessages(one));
}

/** Every pair of an editor and a control that behaves as a composer and its Send do. */
export async function discover(
  page: Page,
  methods: InsertionMethod[],
  mayHoldDraft: boolean,
  signal: AbortSignal,
): Promise<Fit[]> {
  const { selectors } = page;
  const editors = candidateEditors(page);
  const empty = editors.filter((editor) => editorText(selectors, editor) === '');
  const written = editors.filter((editor) => !empty.includes(editor));
  // An editor with text in it is emptied for a moment, so it is tried only where that text may be the composer's draft.
  for (const group of mayHoldDraft ? [editors] : [empty, written]) {
    for (const method of methods) {
      const fits: Fit[] = [];
      for (const editor of group) fits.push(...(await new Trial(selectors, editor, method, signal).run()));
      if (fits.length > 0) return narrow(selectors, fits, signal);
    }
  }
  return [];
}

async function narrow(selectors: Selectors, fits: Fit[], signal: AbortSignal): Promise<Fit[]> {
  const pressable = fits.some(({ send }) => !send.isBare) ? fits.filter(({ send }) => !send.isBare) : fits;
  const editors = new Set(pressable.map(({ editor }) => editor));
  for (const { editor, method } of editors.size > 1 ? pressable : []) {
    if (!(await new Trial(selectors, editor, method, signal).givesBack(AWKWARD))) editors.delete(editor);
  }
  const left = pressable.filter(({ editor }) => editors.has(editor));
  const isOdd = ({ send: { element } }: Fit): boolean =>
    element.matches('[type="reset"]') || NOT_SEND.test(labelOf(element));
  // Where Send is always live, the only control that fits may be one that clears the text.
  return left.every(isOdd) ? [] : left;
}

/** One editor's trial with one method of typing. Whatever happens, the editor ends with the text that it had. */
class Trial {
  readonly #selectors: Selectors;
  readonly #method: InsertionMethod;
  readonly #traits: number[];
  readonly #signal: AbortSignal;
  #element: HTMLElement;

  constructor(selectors: Selectors, editor: HTMLElement, method: InsertionMethod, signal: AbortSignal) {
    signal.throwIfAborted();
    this.#signal = signal;
    this.#selectors = selectors;
    this.#element = editor;
    this.#traits = traitsOf(editor);
    this.#method = method;
  }

  run(): Promise<Fit[]> {
    return this.#whileEmpty(WORD, async () => {
      const idle = controlsNear(this.#editor);
      const copies = idle.filter(({ isLive }) => isLive).map(({ element }) => element.cloneNode(true) as Element);
      const woken = (): Control[] => activated(idle, controlsNear(this.#editor));
      if (!(await this.#type(WORD)) || !(await this.#wait(waitFor(() => woken().length > 0, WAKE_MS)))) return [];
      await this.#wait(pause(RIVAL_MS));
      const fits = this.#preferKnown(woken()).map((send) => ({
        send,
        method: this.#method,
        isKnown: send.element.matches(this.#selectors.send),
        selector: suggestControlSelector(send.element, copies),
      }));
      if (this.#text !== WORD) return [];

      clearEditor(this.#selectors, this.#editor);
      const asleep = (): typeof fits => {
        const looks = woken().map(({ look }) => look);
        return fits.filter(({ send }) => !looks.includes(send.look));
      };
      await this.#wait(waitFor(() => asleep().length === fits.length, WAKE_MS));
      return asleep().map((fit) => ({ ...fit, editor: this.#editor }));
    }).then((fits) => fits ?? []);
  }

  async givesBack(text: string): Promise<boolean> {
    return (await this.#whileEmpty(text, () => this.#type(text))) ?? false;
  }

  /** The page may swap the element at the first input. */
  get #editor(): HTMLElement {
    if (!this.#element.isConnected)
      this.#element = mostSimilarEditor(findEditors(this.#selectors), this.#traits) ?? this.#element;
    return this.#element;
  }

  get #text(): string {
    return editorText(this.#selectors, this.#editor).replaceAll('\u00a0', ' ');
  }

  /** `type="submit"` alone is too common to decide between two controls, outside a form. */
  #preferKnown(controls: Control[]): Control[] {
    const isTelling = this.#editor.closest('form') !== null || !isBuiltIn(this.#selectors, 'send');
    const known = controls.filter(({ element }) => isTelling && element.matches(this.#selectors.send));
    return known.length === 1 ? known : controls;
  }

  /** Once its worker has gone, a trial must end at once: the next one may be typing a message here. */
  #wait<T>(waiting: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#signal.aborted) reject(this.#signal.reason);
      this.#signal.addEventListener('abort', () => reject(this.#signal.reason));
      void waiting.then(resolve);
    });
  }

  async #type(text: string, method = this.#method): Promise<boolean> {
    typeText(this.#editor, text, method);
    // An editor with a model of its own may draw its old text over ours.
    await nextTask();
    await nextTask();
    return this.#text === text;
  }

  async #whileEmpty<T>(sample: string, work: () => Promise<T>): Promise<T | undefined> {
    const own = this.#text;
    // Some composers unfold their toolbar when they get the focus.
    this.#editor.focus({ preventScroll: true });
    clearEditor(this.#selectors, this.#editor);
    let isTried = false;
    try {
      await this.#wait(own ? pause(RIVAL_MS) : nextTask());
      isTried = this.#text === '';
      return isTried ? await work() : undefined;
    } finally {
      // The page may have restored a draft beside the word. Less than the word is only what an editor made of it.
      const late = sample === WORD && this.#text.length > WORD.length ? this.#text.replace(WORD, '') : '';
      const wanted = own || (isTried ? late : this.#text);
      if (this.#text !== wanted) clearEditor(this.#selectors, this.#editor);
      await nextTask();
      for (const method of ['html', 'text', 'paste'] as const)
        if (wanted && this.#text !== wanted) await this.#type(wanted, method);
    }
  }
}
