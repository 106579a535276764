import { Failure } from '../../../shared/errors/index.ts';
import { type Fingerprint, fingerprint, sameFingerprint } from '../../../shared/fingerprint.ts';
import type { ComposerView, InsertionMethod, PageView } from '../../../shared/page-messages.ts';
import type { Settings } from '../../system/settings.ts';
import { INSERTIONS } from './changed-page.ts';
import { defuse, DEFUSED_NOTE } from './defuse.ts';
import { keepDraft } from './drafts.ts';
import { bringIntoView, type OnStage } from './hidden.ts';
import type { TurnProgress } from './progress.ts';
import type { Tab } from '../../browser/tab.ts';
import { rememberOwnWindow } from '../../browser/window-memory.ts';

/** Seconds allowed by size. `insertText` is quadratic, and a slow insertion is not a failed one. */
const TIME_LIMITS = [
  [5000, 20],
  [20_000, 35],
  [50_000, 60],
  [100_000, 90],
] as const;
const LONGEST_SECONDS = 180;
const REDRAW_MS = 1200;
const MAX_DEFUSALS = 3;

function writeLimitMs(text: string): number {
  return 1000 * (TIME_LIMITS.find(([size]) => text.length <= size)?.[1] ?? LONGEST_SECONDS);
}

/** Gets one message into the composer exactly, and remembers across attempts what has not worked. */
export class Typist {
  text: string;
  print: Fingerprint;
  /** What was last written to a composer. */
  typed = '';
  readonly #progress: TurnProgress;
  #methods: InsertionMethod[];
  #writtenIn?: string;
  #defusals = 0;
  #swallowed = 0;

  constructor(message: string, insertion: Settings['insertion'], progress: TurnProgress) {
    this.text = message;
    this.print = fingerprint(message);
    this.#progress = progress;
    this.#methods = insertion === 'auto' ? INSERTIONS : [insertion];
  }

  isExact({ composer }: PageView): boolean {
    return this.#holds(composer) && !composer?.formatted;
  }

  /** One attempt. False if it must be made again. */
  async type(tab: Tab, onStage: OnStage): Promise<boolean> {
    onStage('typing');
    // Writing is allowed minutes, which must not be spent on a frozen tab.
    const view = await tab.confirmed();
    const isUseless = (method: InsertionMethod): boolean =>
      method === 'paste'
        ? !view.composer?.takesPaste
        : INSERTIONS.indexOf(method) < INSERTIONS.indexOf(view.learnt?.method ?? 'html');
    if (!this.#methods.every(isUseless)) this.#methods = this.#methods.filter((method) => !isUseless(method));
    // The same text may be a draft that the page restored, which has lost the mark of literal text.
    const isOurWriting = this.#writtenIn === tab.pageId && this.#holds(view.composer);
    if (isOurWriting && this.isExact(view)) return true;
    if (isOurWriting && !(await this.#defuse(tab))) this.dropMethod(tab);

    const over = await keepDraft(tab, this.#progress, this.typed);
    const method = this.#methods[0] as InsertionMethod;
    if (over) this.typed = this.text;
    const written = over && (await tab.order('write', { text: this.text, method, over }, writeLimitMs(this.text)));
    if (!written?.value) return false;

    const script = tab.scripts;
    this.#writtenIn = tab.pageId;
    const holding = await tab.until((next) => this.#holds(next.composer), REDRAW_MS);
    if (holding && this.#swallowed > 1) rememberOwnWindow(tab.profile);
    if (holding) return this.isExact(holding);
    if (tab.scripts === script) await this.#onMismatch(tab, onStage);
    return false;
  }

  get hasOtherMethod(): boolean {
    return this.#methods.length > 1;
  }

  dropMethod(tab: Tab): void {
    if (!this.hasOtherMethod) throw new Failure(tab.view?.dialog ? 'dialog_open' : 'text_altered');
    this.#methods = this.#methods.slice(1);
    this.#swallowed = 0;
  }

  async #onMismatch(tab: Tab, onStage: OnStage): Promise<void> {
    const { composer, visible } = await tab.current();
    if (composer?.print.length) {
      if (!(await this.#wasDisturbed(tab))) this.dropMethod(tab);
      return;
    }
    // An editor that is just mounting, or a history that is just loading, wipes the text once.
    if (++this.#swallowed === 1) return;
    // Input may not land at all in a tab that is not painted.
    if (visible) this.dropMethod(tab);
    else await bringIntoView(tab, () => false, onStage);
  }

  /** A draft that the page restored over or beside the message says nothing against the method. */
  async #wasDisturbed(tab: Tab): Promise<boolean> {
    const drafts = this.#progress.drafts.size;
    await keepDraft(tab, this.#progress, this.typed);
    return this.#progress.drafts.size > drafts;
  }

  async #defuse(tab: Tab): Promise<boolean> {
    const links = (await tab.order('readDraft', {}))?.value.links ?? [];
    const defused = defuse(this.text, links);
    if (defused === this.text || ++this.#defusals > MAX_DEFUSALS) return false;
    this.text = defused;
    this.print = fingerprint(defused);
    this.#progress.note(DEFUSED_NOTE);
    return true;
  }

  #holds(composer: ComposerView | undefined): boolean {
    return composer !== undefined && sameFingerprint(composer.print, this.print);
  }
}
