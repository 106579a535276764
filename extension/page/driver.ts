// One worker's use of this page: it carries out orders, and pushes a view whenever what the worker cares about changes.
import { placeOf } from '../../shared/chat-url.ts';
import { fingerprint, sameFingerprint } from '../../shared/fingerprint.ts';
import { holdsMarker } from '../../shared/marker.ts';
import type { OrderName, OrderOf, PageToWorker, PageView, ReplyOf, WorkerToPage } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';
import { commit } from './commit.ts';
import { Composer, composerText, hasStoredDraft, readDraft } from './composer.ts';
import { outline, probe } from './diagnosis.ts';
import { candidateEditors } from './discovery.ts';
import { all, isEnabled, scrollToEnd } from './dom.ts';
import { clearEditor, editorText, retypeWithOwnMark, typeText } from './editors.ts';
import { unfoldCode } from './markdown/unfold.ts';
import { type Page, readPage } from './page.ts';
import { pick, readChoice } from './picker.ts';
import { press } from './controls.ts';
import { type Selectors, selectorTables } from './selectors.ts';
import { suggestForExchange } from './suggest.ts';
import { descendants, encloses } from './tree.ts';
import { partsOf } from './turn-locator.ts';
import { TurnWatcher } from './turn-watcher.ts';
import { readView } from './view.ts';
import { nextTask, observePage, waitFor } from './waiting.ts';

const DRAFT_MS = 1500;
/** Send may outlast the text that was cleared. */
const SEND_MS = 1000;
const NEWEST_CHATS = 30;

type Handlers = { [Name in OrderName]: (order: OrderOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>> };

export class PageDriver {
  readonly #post: (message: PageToWorker) => void;
  readonly #ended = new AbortController();
  readonly #stopObserving = observePage((changes) => this.#onChange(changes));
  #tables = selectorTables({});
  #watcher?: TurnWatcher;
  readonly #composer = new Composer();
  #clicked = false;
  #draftRestored?: Promise<unknown>;
  #streaming = false;
  #changedAt = 0;
  #lastView = '';

  constructor(post: (message: PageToWorker) => void) {
    this.#post = post;
    const { signal } = this.#ended;
    for (const event of ['visibilitychange', 'readystatechange', 'input']) {
      document.addEventListener(event, () => void nextTask().then(() => this.#push()), { signal });
    }
    document.addEventListener('click', (event) => this.#noteStop(event), { signal, capture: true });
    // `pushState` changes no element.
    navigation.addEventListener('currententrychange', () => this.#push(), { signal });
    // Chrome does not freeze a tab that holds a lock.
    const held = new Promise((release) => signal.addEventListener('abort', release));
    navigator.locks.request('dualbrain', { mode: 'shared' }, () => held).catch(() => {});
  }

  async handle({ type, id, order }: WorkerToPage): Promise<void> {
    try {
      const value: unknown = await (this.#handlers[type] as (order: object) => unknown)(order);
      this.#push();
      this.#post({ type: 'reply', id, value });
    } catch (error) {
      const blocked =
        error instanceof Blocked ? error : new Blocked('page_changed', `"${type}" failed: ${String(error)}.`);
      this.#post({ type: 'fault', id, blocker: blocked.blocker });
    }
  }

  /** A message that was typed and never sent must not stay behind as the person's draft. */
  end(): void {
    this.#ended.abort();
    this.#stopObserving();
    const page = this.#read();
    if (!this.#watcher || this.#clicked || !page.editor) return;
    if (holdsMarker(composerText(page), this.#watcher.locator.marker)) clearEditor(page.selectors, page.editor);
    if (this.#composer.attachments.names.length > 0) this.#composer.attachments.detach(page);
  }

  readonly #handlers: Handlers = {
    watch: ({ selectors, marker, tail = '', turnId, learnt }) => {
      this.#tables = selectorTables(selectors);
      this.#watcher = marker ? new TurnWatcher(marker, tail, turnId) : undefined;
      this.#composer.watch(learnt);
      this.#clicked = false;
      this.#lastView = '';
    },
    look: () => {},
    discover: async ({ methods }) => {
      await this.#awaitDraft();
      return this.#composer.discover(this.#read(), methods, this.#ended.signal);
    },
    found: () => {
      const page = this.#read();
      const { inferred } = this.#watcher?.locator.located ?? {};
      const found = { ...this.#composer.found, ...(inferred && suggestForExchange(inferred, page.editor)) };
      return Object.fromEntries(Object.entries(found).filter((entry): entry is [string, string] => Boolean(entry[1])));
    },
    readDraft: async () => {
      await this.#awaitDraft();
      return readDraft(this.#read());
    },
    readEditors: async () => {
      await this.#awaitDraft();
      const page = this.#read();
      const others = candidateEditors({ ...page, editor: undefined }).filter((one) => one !== page.editor);
      return others.flatMap((one) => editorText(page.selectors, one) || []);
    },
    write: (order) => this.#write(order),
    attach: (file) => {
      this.#composer.noteIdle(this.#read());
      this.#composer.attachments.attach(this.#read(), file);
    },
    detach: () => this.#composer.attachments.detach(this.#read()),
    readChoice: (order) => readChoice(() => this.#read(), order),
    pick: (choice) => pick(() => this.#read(), choice),
    commit: (order) => {
      if (this.#clicked) return 'repeated';
      const page = this.#read();
      const outcome = commit(page, this.#view(page), this.#composer.sendButton(page), order);
      this.#clicked = outcome === 'clicked';
      return outcome;
    },
    stop: () => {
      const stop = this.#composer.stopButton(this.#read());
      if (stop && this.#composer.isStopInferred) press(stop, () => this.#composer.stopButton(this.#read()) !== stop);
      else stop?.click();
    },
    unfold: () => unfoldCode(this.#read().selectors, partsOf(this.#watcher?.locator.located)),
    scrollToEnd,
    listChats: () => listChats(this.#read().selectors),
    probe: () => probe(this.#read()),
    outline,
  };

  async #write({ text, method, over }: OrderOf<'write'>): Promise<boolean> {
    await this.#awaitDraft();
    const before = this.#read();
    if (!before.editor || !sameFingerprint(fingerprint(composerText(before)), over)) return false;
    if (over.length > 0) await this.#clear(before.selectors, before.editor);
    // The page may restore a draft at any time, and the worker must see it before it is replaced.
    const page = this.#read();
    if (!page.editor || composerText(page) !== '' || this.#ended.signal.aborted) return false;
    if (text) {
      this.#composer.noteIdle(page);
      typeText(page.editor, text, method);
    }
    // The editor reads the change back, and may redraw it.
    await nextTask();
    if (method === 'html' && page.editor.isConnected) await retypeWithOwnMark(page.selectors, page.editor, text);
    return true;
  }

  /** Ends once Send is at rest too, so that the next text is seen to bring it to life. */
  async #clear(selectors: Selectors, editor: HTMLElement): Promise<void> {
    clearEditor(selectors, editor);
    await nextTask();
    await waitFor(() => {
      const page = this.#read();
      const send = this.#composer.sendButton(page);
      const isFilled = composerText(page) !== '' || this.#composer.attachments.read(page).length > 0;
      return !send || !isEnabled(send) || isFilled;
    }, SEND_MS);
  }

  /** Typing would overwrite a saved draft that the page has yet to show. */
  #awaitDraft(): Promise<unknown> {
    const holdsText = (page: Page): boolean => candidateEditors(page).some((one) => editorText(page.selectors, one));
    return (this.#draftRestored ??= waitFor(() => !hasStoredDraft() || holdsText(this.#read()), DRAFT_MS));
  }

  #read(): Page {
    return readPage(this.#tables, this.#composer.inferEditor);
  }

  #view(page: Page): PageView {
    return readView(page, this.#composer, this.#watcher, this.#changedAt);
  }

  #onChange(changes: MutationRecord[]): void {
    const isNews = ({ type, target }: MutationRecord): boolean =>
      type !== 'attributes' && (this.#watcher?.locator.concerns(target) ?? true);
    const second = Math.floor(Date.now() / 1000);
    const isInReply = ({ target }: MutationRecord): boolean => this.#watcher?.locator.contains(target) ?? false;
    // While Stop shows, a growing answer decides nothing, and reading the page for each word would cost more as it grows.
    if (this.#streaming && second === this.#changedAt && changes.every(isInReply)) return;
    if (changes.some(isNews)) this.#changedAt = second;
    this.#push();
  }

  #noteStop(event: Event): void {
    const stop = this.#watcher && this.#composer.stopButton(this.#read());
    if (this.#watcher && stop && encloses(stop, event.composedPath()[0] as Node)) this.#watcher.stopped = true;
  }

  #push(): void {
    if (this.#ended.signal.aborted) return;
    const view = this.#view(this.#read());
    const { known, roots = [] } = this.#watcher?.locator.located ?? {};
    // The first words show which renderer draws them.
    this.#streaming = view.composer?.button === 'stop' && view.turn?.working === true && (!known || roots.length > 0);
    const json = JSON.stringify(view);
    if (json === this.#lastView) return;
    this.#lastView = json;
    this.#post({ type: 'view', view });
  }
}

/** The addresses of the newest chats in the sidebar. */
function listChats({ chatLink, turn }: Selectors): string[] {
  const isChatLink = (one: Element): one is HTMLAnchorElement =>
    one instanceof HTMLAnchorElement && placeOf(one.href).chat !== undefined;
  const known = all<HTMLAnchorElement>(document, chatLink);
  const links = known.length > 0 ? known : descendants(document).filter(isChatLink);
  return [...new Set(links.filter((link) => !link.closest(turn)).map((link) => link.href))].slice(0, NEWEST_CHATS);
}
