import { randomUUID } from 'node:crypto';
import { Failure } from '../../shared/errors/index.ts';
import type {
  OrderName,
  OrderOf,
  PageToWorker,
  PageView,
  ReplyOf,
  SelectorOverrides,
  Watch,
  WorkerToPage,
} from '../../shared/page-messages.ts';
import { startTimer } from '../system/timer.ts';
import { settingsFile } from '../system/settings.ts';
import { blockedBy, TabLost } from './failures.ts';
import { Lease, type LeaseEvent } from './lease.ts';
import { needsOwnWindow } from './window-memory.ts';

const LOAD_MS = 30_000;
const REPLY_MS = 10_000;
/** A frozen tab says nothing, so silence is checked this often. */
const SILENCE_MS = 5000;

/** What passes between a worker and its tab. An order's `outcome` is missing if the page did not reply. */
export type TabEvent =
  | { type: 'tab'; change: string }
  | { type: 'view'; view: PageView }
  | { type: 'order'; name: OrderName; ms: number; outcome?: OrderOutcome };

export type TabOptions = {
  profile: string;
  selectors: SelectorOverrides;
  signal: AbortSignal;
  /** An earlier tab to take up again, if it is still open. */
  key?: string;
  /** What to open otherwise. */
  url?: string;
  onEvent?: (event: TabEvent) => void;
};

type OrderOutcome = Exclude<PageToWorker, { type: 'view' }>;

/** One of dualbrain's tabs, as a worker sees it. Every wait throws `TabLost` or the signal's reason when it must. */
export class Tab {
  readonly key: string;
  readonly profile: string;
  /** Replaced for the tidying that follows a cancel. */
  signal: AbortSignal;
  /** No other tab could show what this one does, so if it freezes it is woken rather than given up. */
  irreplaceable = false;
  /** Counts the content scripts that have served it. A new one means a reload or a reconnection. */
  scripts = 0;
  loadedAt = Date.now();
  /** The page that is loaded now has had to be woken. */
  wasFrozen = false;
  /** Missing while no content script is attached. */
  view?: PageView;

  readonly #lease: Lease;
  #onEvent: (event: TabEvent) => void;
  readonly #outcomes = new Map<number, OrderOutcome>();
  #watch: Watch;
  /** The id of the latest `watch`, until the page has answered it. Views before that may be of an earlier message. */
  #watchId?: number;
  #received?: PageView;
  #attached = false;
  #failure?: Error;
  #lastId = 0;
  #seen?: PageView;
  #wake = (): void => {};

  constructor({ profile, selectors, signal, key = randomUUID(), url, onEvent = () => {} }: TabOptions) {
    if (settingsFile.read().by_hand) throw new Failure('by_hand');
    this.#onEvent = onEvent;
    this.key = key;
    this.profile = profile;
    this.signal = signal;
    this.#watch = { selectors };
    const start = url === undefined ? undefined : { url, ownWindow: needsOwnWindow(profile) };
    this.#lease = new Lease(profile, key, start, (event) => {
      this.#receive(event);
      this.#wake();
    });
  }

  /** Differs for each tab, and after each reload or reconnection. */
  get pageId(): string {
    return `${this.key} ${this.scripts}`;
  }

  /** Follows this message's turn from now on, through any reload. */
  watch(message: Omit<Watch, 'selectors'>): void {
    const { selectors, marker, learnt } = this.#watch;
    const isNew = message.marker !== marker;
    const kept = learnt && isNew ? { ...learnt, controls: undefined } : learnt;
    this.#watch = { ...message, selectors, learnt: isNew ? (message.learnt ?? kept) : (kept ?? message.learnt) };
    if (isNew && this.#attached) this.#startWatching();
  }

  /** The latest view, once there is one. */
  async current(): Promise<PageView> {
    this.#throwIfOver();
    this.#seen = this.view ?? (await this.confirmed());
    return this.#seen;
  }

  /** The next view, or after `ms` the present one, confirmed by the page. */
  async next(ms: number): Promise<PageView> {
    const changed = await this.#waitFor(() => this.view !== this.#seen, Math.min(ms, SILENCE_MS));
    this.#seen = changed && this.view ? this.view : await this.confirmed();
    return this.#seen;
  }

  /** The first view that passes the test, or nothing after `ms`. */
  async until(test: (view: PageView) => unknown, ms: number): Promise<PageView | undefined> {
    const limit = startTimer(ms);
    try {
      for (let view = await this.current(); ; view = await this.next(limit.left())) {
        if (test(view)) return view;
        if (limit.left() === 0) return undefined;
      }
    } finally {
      limit.clear();
    }
  }

  /** Gives nothing if the page went away or took too long, and then the order may or may not have been carried out. */
  async order<Name extends OrderName>(
    type: Name,
    order: OrderOf<Name>,
    ms = REPLY_MS,
  ): Promise<{ value: ReplyOf<Name> } | undefined> {
    this.#throwIfOver();
    if (!this.#attached) return undefined;
    const [id, script, start] = [++this.#lastId, this.scripts, Date.now()];
    this.#lease.send({ type: 'page', message: { type, id, order } as WorkerToPage });
    await this.#waitFor(() => this.#outcomes.has(id) || !this.#attached || this.scripts !== script, ms);
    const outcome = this.#outcomes.get(id);
    this.#outcomes.delete(id);
    this.#onEvent({ type: 'order', name: type, ms: Date.now() - start, outcome });
    // A page that does not answer may be frozen, so its last view counts only once it has spoken again.
    if (!outcome) this.view = undefined;
    if (outcome?.type === 'fault') throw blockedBy(outcome.blocker);
    return outcome && { value: outcome.value as ReplyOf<Name> };
  }

  show(): void {
    this.#onEvent({ type: 'tab', change: 'show' });
    this.#lease.send({ type: 'show' });
  }

  keepFor(ms: number): void {
    this.#lease.send({ type: 'keep', ms });
  }

  async reload(): Promise<void> {
    const script = this.scripts;
    this.loadedAt = Date.now();
    this.wasFrozen = false;
    this.#onEvent({ type: 'tab', change: 'reload' });
    this.#lease.send({ type: 'reload' });
    await this.#waitFor(() => this.scripts > script, LOAD_MS);
  }

  /** `leave` keeps the tab for a `resume`, and `disown` gives it to the person. */
  end(how: 'close' | 'disown' | 'leave'): void {
    this.#onEvent({ type: 'tab', change: how });
    this.#onEvent = (): void => {};
    if (how !== 'leave') this.#lease.send({ type: how });
    this.#lease.end();
  }

  /** The present view, from a page that has just answered. */
  async confirmed(): Promise<PageView> {
    for (let woken = false; ;) {
      const hasPage = await this.#waitFor(() => this.#attached, LOAD_MS);
      const script = this.scripts;
      if (hasPage && (await this.order('look', {})) && this.view) return this.view;
      if (hasPage && (!this.#attached || this.scripts !== script)) continue;
      if (woken || !this.irreplaceable) throw new TabLost(this.scripts > 0 ? 'frozen' : 'unreachable');
      // A tab thaws when it becomes its window's active tab.
      this.show();
      this.wasFrozen = woken = true;
    }
  }

  #receive(event: LeaseEvent): void {
    if (event.type === 'page') return this.#receiveFromPage(event.message);
    this.#onEvent({ type: 'tab', change: event.type === 'lost' ? `lost (${event.reason})` : event.type });
    this.view = undefined;
    this.#attached = event.type === 'attached';
    if (event.type === 'lost') this.#failure ??= new TabLost(event.reason);
    if (!this.#attached) return;
    this.scripts++;
    this.#startWatching();
  }

  #startWatching(): void {
    this.view = undefined;
    this.#watchId = ++this.#lastId;
    this.#lease.send({ type: 'page', message: { type: 'watch', id: this.#watchId, order: this.#watch } });
  }

  #receiveFromPage(message: PageToWorker): void {
    if (message.type === 'view') this.#onEvent(message);
    if (message.type === 'view') this.#received = message.view;
    else if (message.id !== this.#watchId) this.#outcomes.set(message.id, message);
    else if (message.type === 'fault') this.#failure ??= blockedBy(message.blocker);
    else this.#watchId = undefined;
    if (this.#watchId !== undefined) return;
    this.view = this.#received;
    this.#watch.learnt = this.view?.learnt ?? this.#watch.learnt;
  }

  #throwIfOver(): void {
    this.signal.throwIfAborted();
    if (this.#failure) throw this.#failure;
  }

  async #waitFor(test: () => boolean, ms: number): Promise<boolean> {
    const { signal } = this;
    const wake = (): void => this.#wake();
    let late = false;
    const timer = startTimer(Math.max(0, ms), () => {
      late = true;
      wake();
    });
    signal.addEventListener('abort', wake);
    try {
      while (!test()) {
        this.#throwIfOver();
        if (late) return false;
        await new Promise<void>((resolve) => (this.#wake = resolve));
      }
      return true;
    } finally {
      timer.clear();
      signal.removeEventListener('abort', wake);
    }
  }
}
