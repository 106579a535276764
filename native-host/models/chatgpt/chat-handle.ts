import { placeOf } from '../../../shared/chat-url.ts';
import { Failure } from '../../../shared/errors/index.ts';
import type { StageCode } from '../../../shared/stages.ts';
import { type Settings, settingsFile } from '../../system/settings.ts';
import { noteAccountWarning } from '../../browser/account-warning.ts';
import { requireBrowser } from '../../browser/browsers.ts';
import { TabLost } from '../../browser/failures.ts';
import { newChatUrl } from '../../browser/new-chat-url.ts';
import { takeSlot } from '../../browser/slots.ts';
import { Tab, type TabEvent } from '../../browser/tab.ts';
import type { ChatOptions } from '../model.ts';
import { Trace } from './trace.ts';
import type { ChatRef, PageTurn } from './types.ts';

/** A temporary chat is nowhere but in its tab. */
const KEEP_MS = { lasting: 10 * 60_000, temporary: 120 * 60_000 };

/** A chat's place in the browser: a profile, one of its slots, and a tab. */
export class ChatHandle {
  readonly settings: Settings = settingsFile.read();
  /** Replaced for the tidying that follows a cancel. */
  signal: AbortSignal;
  /** The chat, once a message may have gone to it. */
  chat?: ChatRef;
  tab?: Tab;
  /** Empty until a browser has been chosen. */
  profile: string;
  /** A choice of this chat's may still stand on the account. */
  owesChoice = false;
  readonly trace: Trace;

  readonly #onStage: ChatOptions<PageTurn>['onStage'];
  #stage?: StageCode;
  #slot?: { taken: Promise<void>; given: AbortController };
  /** Whether the chat's last tab may still be open. */
  #mayReattach = true;

  constructor(options: ChatOptions<PageTurn>) {
    this.signal = options.signal;
    this.chat = options.continue;
    this.profile = options.continue?.profile ?? '';
    this.#onStage = options.onStage;
    this.trace = new Trace(options.folder);
  }

  readonly onStage = (stage: StageCode): void => {
    if (stage === this.#stage) return;
    this.trace.add('stage', stage);
    this.#onStage((this.#stage = stage));
  };

  /** Where the next message goes. Nothing, if only the chat's own tab can show it. */
  get url(): string | undefined {
    if (!this.chat) return newChatUrl(this.settings);
    return this.chat.temporary ? undefined : (this.chat.url ?? undefined);
  }

  get canOpenTab(): boolean {
    return this.tab !== undefined || this.url !== undefined || this.#mayReattach;
  }

  /** Waits for a slot. */
  enter(): Promise<void> {
    if (this.#slot) return this.#slot.taken;
    const given = new AbortController();
    this.#slot = { given, taken: this.#takeSlot(given.signal) };
    return this.#slot.taken;
  }

  leaveSlot(): void {
    this.#slot?.given.abort();
    this.#slot = undefined;
  }

  /** Turns to the chat of a saved message. */
  adopt(chat: ChatRef): void {
    if (this.tab?.key !== chat.tab) this.dropTab();
    this.chat = chat;
    this.owesChoice = true;
    this.profile ||= chat.profile;
    this.#mayReattach = !this.tab;
  }

  /** The chat's tab, which is opened if there is none. */
  ownTab(): Tab {
    if (this.tab) return this.tab;
    if (!this.canOpenTab) {
      throw new Failure(
        'chat_unavailable',
        'The chat had no address to open it by, and its tab is gone. Temporary chats end with their tab.',
        'Use a new topic.',
      );
    }
    this.tab = this.otherTab(this.url, this.#mayReattach ? this.chat?.tab : undefined);
    this.#mayReattach = false;
    this.tab.irreplaceable = !this.url;
    return this.tab;
  }

  otherTab(url: string | undefined, key?: string): Tab {
    const { profile, settings, signal, trace } = this;
    const addToTrace = trace.tabListener();
    const onEvent = (event: TabEvent): void => {
      addToTrace(event);
      if (event.type === 'view') noteAccountWarning(event.view);
    };
    return new Tab({ profile, selectors: settings.selectors, signal, key, url, onEvent });
  }

  /** Has the tab wait for a `resume`, should this worker die. */
  keep(tab: Tab): void {
    tab.keepFor(this.ref().temporary ? KEEP_MS.temporary : KEEP_MS.lasting);
  }

  /** A tab that a person has steered elsewhere is theirs, and a frozen temporary chat may yet serve a `resume`. */
  dropTab(cause?: unknown): void {
    const reason = cause instanceof TabLost ? cause.reason : undefined;
    const mayThaw = reason === 'frozen' && this.chat?.temporary;
    this.tab?.end(reason === 'moved' ? 'disown' : mayThaw ? 'leave' : 'close');
    this.tab = undefined;
  }

  /** The chat as it would be known if a message went now. */
  ref(): ChatRef {
    const temporary = this.chat?.temporary ?? placeOf(this.url ?? '').temporary;
    return {
      profile: this.profile,
      tab: this.tab?.key ?? this.chat?.tab ?? '',
      url: this.chat?.url ?? null,
      temporary,
    };
  }

  async #takeSlot(given: AbortSignal): Promise<void> {
    this.profile = (await requireBrowser(this.profile)).id;
    await takeSlot(this.profile, {
      capacity: this.settings.chats_at_once,
      held: given,
      signal: this.signal,
      onWait: () => this.onStage('queued_behind_chats'),
    });
    this.onStage('opening');
  }
}
