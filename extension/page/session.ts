// One worker's use of this page: it carries out orders, and pushes a view whenever what the worker cares about changes.
import { fingerprint, sameFingerprint } from '../../shared/fingerprint.ts';
import { holdsMarker } from '../../shared/marker.ts';
import type { OrderName, OrderOf, PageToWorker, PageView, ReplyOf, WorkerToPage } from '../../shared/page-messages.ts';
import { attach, detach } from './attachments.ts';
import { Blocked } from './blocked.ts';
import { commit } from './commit.ts';
import { clearComposer, composerText, hasStoredDraft, readDraft, stopButton, typeText } from './composer.ts';
import { outline, probe } from './diagnosis.ts';
import { all, scrollToEnd } from './dom.ts';
import { unfoldCode } from './markdown/unfold.ts';
import { type Page, readPage } from './page.ts';
import { pick, readChoice } from './picker.ts';
import { selectorTables } from './selectors.ts';
import { TurnWatcher } from './turn-watcher.ts';
import { readView } from './view.ts';
import { nextTask, observePage, waitFor } from './waiting.ts';

const DRAFT_MS = 1500;

type Handlers = { [Name in OrderName]: (order: OrderOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>> };

export class Session {
  readonly #post: (message: PageToWorker) => void;
  readonly #ended = new AbortController();
  readonly #stopObserving = observePage((changes) => this.#onChange(changes));
  #tables = selectorTables({});
  #watcher?: TurnWatcher;
  #marker?: string;
  #clicked = false;
  #attached = false;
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

  async obey({ type, id, order }: WorkerToPage): Promise<void> {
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
    if (!this.#marker || this.#clicked) return;
    if (holdsMarker(composerText(page), this.#marker)) clearComposer(page);
    if (this.#attached) detach(page);
  }

  readonly #handlers: Handlers = {
    watch: ({ selectors, marker, turnId }) => {
      this.#tables = selectorTables(selectors);
      this.#watcher = marker ? new TurnWatcher(marker, turnId) : undefined;
      this.#marker = marker;
      this.#clicked = this.#attached = false;
      this.#lastView = '';
    },
    look: () => {},
    readDraft: () => readDraft(this.#read()),
    write: async ({ text, method, over }) => {
      // Typing would overwrite a saved draft that the page has yet to show.
      await (this.#draftRestored ??= waitFor(() => composerText(this.#read()) || !hasStoredDraft(), DRAFT_MS));
      if (!sameFingerprint(fingerprint(composerText(this.#read())), over)) return false;
      clearComposer(this.#read());
      if (over.length > 0) await nextTask();
      // The page may restore a draft at any time, and the worker must see it before it is replaced.
      if (composerText(this.#read()) !== '' || this.#ended.signal.aborted) return false;
      if (text) typeText(this.#read(), text, method);
      // The editor reads the change back, and may redraw it.
      await nextTask();
      return true;
    },
    attach: (file) => {
      this.#attached = true;
      attach(this.#read(), file);
    },
    detach: () => detach(this.#read()),
    readChoice: ({ withModel }) => readChoice(() => this.#read(), withModel),
    pick: (choice) => pick(() => this.#read(), choice),
    commit: (order) => {
      if (this.#clicked) return 'repeated';
      const page = this.#read();
      const outcome = commit(page, this.#view(page), order);
      this.#clicked = outcome === 'clicked';
      return outcome;
    },
    stop: () => stopButton(this.#read())?.click(),
    unfold: () => unfoldCode(this.#read().selectors, this.#watcher?.exchange?.parts ?? []),
    scrollToEnd,
    listChats: () => {
      const { chatLink, turn } = this.#read().selectors;
      const links = all<HTMLAnchorElement>(document, chatLink).filter((link) => !link.closest(turn));
      return [...new Set(links.map((link) => link.href))].slice(0, 30);
    },
    probe: () => probe(this.#read()),
    outline,
  };

  #read(): Page {
    return readPage(this.#tables);
  }

  #view(page: Page): PageView {
    return readView(page, this.#watcher, this.#changedAt);
  }

  #onChange(changes: MutationRecord[]): void {
    const isNews = ({ type, target }: MutationRecord): boolean =>
      type !== 'attributes' && (this.#watcher?.concerns(target) ?? true);
    const second = Math.floor(Date.now() / 1000);
    // While Stop shows, a growing answer decides nothing, and reading the page for each word would cost more as it grows.
    if (this.#streaming && second === this.#changedAt && changes.every(({ target }) => this.#watcher?.contains(target)))
      return;
    if (changes.some(isNews)) this.#changedAt = second;
    this.#push();
  }

  #noteStop({ target }: Event): void {
    if (this.#watcher && stopButton(this.#read())?.contains(target as Node)) this.#watcher.stopped = true;
  }

  #push(): void {
    if (this.#ended.signal.aborted) return;
    const view = this.#view(this.#read());
    this.#streaming = view.composer?.button === 'stop' && view.turn?.working === true;
    const json = JSON.stringify(view);
    if (json === this.#lastView) return;
    this.#lastView = json;
    this.#post({ type: 'view', view });
  }
}
