import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { withDefaults, type PageOptions } from '../options.ts';
import { finishedTurn, newTurn } from '../protocol.ts';
import type { Account, Chat, Command, Report, StoredFile, Submission } from '../protocol.ts';
import { stepsOf, type Message, type Script } from './script.ts';
import { Stream, type Listener } from './stream.ts';

export const DEFAULT_ANSWER = 'A scripted answer.';
export const DEFAULT_ACCOUNT: Account = { model: 'GPT-6', effort: 'Medium' };
/** The person's own chats. None of these titles is an error. */
const OWN_CHATS = ['Log in page redesign', 'Something went wrong at work', 'Too many requests in nginx'];

/** A page's report, or the server's own `message`, `end` (of a stream) or `close` (of a page). */
export type SiteEvent = Omit<Partial<Report>, 'type'> & {
  type: Report['type'] | 'message' | 'end' | 'close';
  page: number;
  time: number;
};

/** One load of the page in a tab. */
export type OpenPage = { id: number; url: string; visibility: string; tell(command: Command): void };

/** The stand-in's server side: what it will answer, and what it has seen. */
export class Site extends EventEmitter<{ event: [SiteEvent] }> {
  options: PageOptions;
  messages: Message[] = [];
  events: SiteEvent[] = [];
  /** Paths of the private API that something other than the page asked for. */
  foreignRequests: string[] = [];
  account = DEFAULT_ACCOUNT;
  /** The last used comes last. */
  readonly chats = new Map<string, Chat>();
  /** Options that a chat has whatever the site's are, by its id. */
  readonly pinned = new Map<string, PageOptions>();
  /** Unsent text, by `NEW_CHAT` or a chat's id. */
  readonly drafts = new Map<string, string>();
  /** Files that wait in the composer, on a page that saves them. */
  draftFiles: StoredFile[] = [];
  /** Uploads, by id. */
  readonly files = new Map<string, Message['uploads'][number]>();
  readonly pages = new Map<number, OpenPage>();
  /** Replies under way, by turn id. */
  readonly streams = new Map<string, Stream>();
  private queued: Script[] = [];
  private standing: Script = DEFAULT_ANSWER;
  private chosen: Partial<PageOptions>;

  constructor(private readonly initial: Partial<PageOptions> = {}) {
    super();
    this.setMaxListeners(0);
    this.chosen = initial;
    this.options = withDefaults(initial);
    this.forgetChats();
  }

  /** Scripts for the next messages, one each. */
  reply(...scripts: Script[]): void {
    this.queued.push(...scripts);
  }

  /** The script for every message that `reply` has none for. */
  replyAlways(script: Script): void {
    this.standing = script;
  }

  /** Changes options for pages that load from now on. */
  set(options: Partial<PageOptions>): void {
    this.chosen = { ...this.chosen, ...options };
    this.options = withDefaults(this.chosen);
  }

  /** Like `set`, but starts again from the first options. */
  use(options: Partial<PageOptions>): void {
    this.chosen = this.initial;
    this.set(options);
  }

  /** Forgets scripts, records and drafts, and goes back to the first options plus `options`. Chats stay. */
  reset(options: Partial<PageOptions> = {}): void {
    for (const stream of this.streams.values()) stream.end({ set: { state: 'stopped', stop: false } });
    this.messages = [];
    this.events = [];
    this.foreignRequests = [];
    this.queued = [];
    this.standing = DEFAULT_ANSWER;
    this.account = DEFAULT_ACCOUNT;
    this.drafts.clear();
    this.draftFiles = [];
    this.use(options);
  }

  /** Leaves only the person's own chats. */
  forgetChats(): void {
    this.chats.clear();
    for (const [index, title] of OWN_CHATS.entries()) {
      const id = `0000000${index}-aaaa-4bbb-8ccc-dddddddddddd`;
      const turns = [finishedTurn(title, 'An answer for the person.')];
      this.chats.set(id, { id, title, turns, temporary: false, project: null, work: false });
    }
  }

  /** Gives a command to every open page. */
  tell(command: Command): void {
    for (const page of this.pages.values()) page.tell(command);
  }

  /** The first such event since the last reset, now or when it comes. */
  until(type: SiteEvent['type'], test: (event: SiteEvent) => boolean = () => true): Promise<SiteEvent> {
    return new Promise((resolve) => {
      const look = (): void => {
        const found = this.events.find((event) => event.type === type && test(event));
        if (found) resolve(found);
        else this.once('event', look);
      };
      look();
    });
  }

  /** The message at `index`, now or when it comes. */
  async message(index = 0): Promise<Message> {
    await this.until('message', () => this.messages.length > index);
    return this.messages[index]!;
  }

  /** The names of the controls that were clicked. */
  get clicks(): string[] {
    return this.events.filter(({ type }) => type === 'click').map(({ detail }) => detail ?? '');
  }

  /** Makes a chat longer, as if the person had gone on in it. */
  addTurns(chatId: string, count: number): void {
    const turns = Array.from({ length: count }, (_, n) => finishedTurn(`Other question ${n}`, `Other answer ${n}`));
    this.chats.get(chatId)!.turns.push(...turns);
  }

  record(event: Omit<SiteEvent, 'time'>): void {
    const timed = { ...event, time: performance.now() };
    this.events.push(timed);
    this.emit('event', timed);
  }

  /** Takes a message from a page, and streams the reply to `listener`. */
  async receive(submission: Submission, page: number, listener: Listener): Promise<void> {
    const chat = this.chatFor(submission);
    const marker =
      submission.text
        .match(/END\\?-[A-Z0-9]{8}/g)
        ?.at(-1)
        ?.replace('\\', '') ?? '';
    const uploads = submission.files.map(({ id }) => this.files.get(id)!);
    const message = { ...submission, chatId: chat.id, page, marker, uploads, time: performance.now() };
    this.messages.push(message);
    this.record({ type: 'message', page });
    if (submission.merged) return listener.end();

    const turn = newTurn(submission.turnId, submission.text);
    chat.turns.push(turn);
    const stream = new Stream(chat, turn, message, () => {
      this.streams.delete(turn.id);
      this.record({ type: 'end', page });
    });
    this.streams.set(turn.id, stream);
    stream.listeners.add(listener);
    listener.write({ chatId: chat.id });
    await stream.play(await stepsOf(this.queued.shift() ?? this.standing, message));
  }

  private chatFor({ chatId, temporary, project, mode }: Submission): Chat {
    const chat = this.chats.get(chatId ?? '') ?? {
      id: randomUUID(),
      title: 'A chat',
      turns: [],
      temporary,
      project,
      work: mode === 'work',
    };
    this.chats.delete(chat.id);
    this.chats.set(chat.id, chat);
    return chat;
  }
}
