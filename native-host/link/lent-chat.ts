// One chat that this machine holds for a borrower. It outlives a dropped link, so that an answer under way is read to its
// end, and the borrower takes the chat up again when it is back.
import { createHash } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHATGPT } from '../../shared/chat-url.ts';
import { mayBeOut } from '../../shared/delivery.ts';
import type { Effort } from '../../shared/efforts.ts';
import { Failure } from '../../shared/errors/index.ts';
import { type StageCode, toStage } from '../../shared/stages.ts';
import { requireBrowser } from '../browser/browsers.ts';
import type { BorrowerRequest, LenderEvent, LentTurn } from '../browser/link-messages.ts';
import { newChatUrl } from '../browser/new-chat-url.ts';
import { restoreSafe } from '../guard/restore.ts';
import { openChat } from '../models/chatgpt/chat.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { ChatRef, PageTurn } from '../models/chatgpt/types.ts';
import { countedTurn } from '../models/counted-turn.ts';
import type { Chat, Upload } from '../models/model.ts';
import { removePath } from '../system/files.ts';
import { privateFolder } from '../system/paths.ts';
import { settingsFile } from '../system/settings.ts';
import { readStored, writeStored } from '../system/stored.ts';
import { startTimer, type Timer } from '../system/timer.ts';
import { errorForBorrower } from './errors.ts';

/** How long a chat that only its tab can show waits for its borrower. */
const ORPHAN_MS = 30 * 60_000;
const GO_MS = 30_000;
/** A turn that only looks goes through these before it has found its message on the page. */
const NOT_YET_FOUND: StageCode[] = ['queued_behind_chats', 'opening'];

export type Tell = (event: LenderEvent) => void;
export type LentUpload = Extract<BorrowerRequest, { type: 'upload' }>;

/** What this machine knows of one of a borrower's messages. It holds no text. */
type MessageRecord = { previous?: ChatRef; turn?: PageTurn };

export class LentChat {
  /** The markers that the borrower may know this chat by. */
  readonly markers = new Set<string>();
  /** Whoever waits for it now. */
  tell?: Tell;
  /** Set once it has begun to close. */
  closed?: Promise<void>;

  readonly #folder: string;
  readonly #onClosed: () => void;
  readonly #cancel = new AbortController();
  #chat?: Chat<PageTurn>;
  #previous?: ChatRef;
  #turn?: PageTurn;
  #running?: { marker: string; ended: Promise<void> };
  #stage?: LenderEvent;
  #answerAsk?: (goes: boolean) => void;
  #expiry?: Timer;

  /** `folder` is the borrower's own, so no marker can lead to anyone else's chat. */
  constructor(folder: string, onClosed: () => void) {
    this.#folder = folder;
    this.#onClosed = onClosed;
  }

  get runningMarker(): string | undefined {
    return this.#running?.marker;
  }

  /** Starts the turn, unless it runs already, and reports on it from now on. */
  take(request: LentTurn, uploads: LentUpload[], tell: Tell): void {
    this.#answerAsk?.(false);
    this.#expiry?.clear();
    this.tell = tell;
    this.markers.add(request.marker).add(request.after ?? request.marker);
    if (!this.#running) return void (this.#running = { marker: request.marker, ended: this.#run(request, uploads) });
    this.#tellState();
    if (this.#stage) tell(this.#stage);
  }

  go(): void {
    this.#answerAsk?.(true);
  }

  pause(): void {
    if (!this.#running) this.#chat?.pause();
  }

  cancel(): void {
    this.#cancel.abort();
    this.#answerAsk?.(false);
    void this.close();
  }

  /** Stops the answer to a message that no turn follows now, as when an earlier process sent it. */
  async findAndStop(marker: string): Promise<void> {
    if (mayBeOut(this.#read(marker)?.turn)) {
      const look: LentTurn = { type: 'turn', choice: {}, message: marker, marker, mayBeOut: true, newChatUrl: '' };
      this.take(look, [], (event) => {
        if (event.type === 'stage' && !NOT_YET_FOUND.includes(toStage(event.stage).code)) this.cancel();
      });
    }
    await this.close();
  }

  /** The borrower has gone without a word. */
  orphan(): void {
    this.tell = undefined;
    this.#answerAsk?.(false);
    if (this.#running || this.closed) return;
    const place = mayBeOut(this.#turn) ? this.#turn.chat : this.#previous;
    if (!place || chatgpt.lasts(place)) return void this.close();
    this.pause();
    this.#expiry = startTimer(ORPHAN_MS, () => void this.close());
  }

  close(): Promise<void> {
    this.#expiry?.clear();
    return (this.closed ??= (async () => {
      await this.#running?.ended;
      await this.#chat?.close();
      this.#onClosed();
    })());
  }

  /** For the end of this process. A message that is out is left as a killed worker leaves it, for a later look. */
  async abandon(): Promise<void> {
    if (this.#running && mayBeOut(this.#turn)) return;
    this.cancel();
    await this.closed;
  }

  async #run(request: LentTurn, uploads: LentUpload[]): Promise<void> {
    let done: LenderEvent | undefined;
    while (!done) {
      done = await this.#attempt(request, uploads).then(
        (value) => ({ type: 'done', value }),
        // The borrower may be back by the time that the composer has been cleared.
        (error: unknown) =>
          error === DROPPED && this.tell && !this.closed ? undefined : { type: 'done', error: errorForBorrower(error) },
      );
    }
    this.#running = undefined;
    this.#tellState();
    if (this.tell) this.tell(done);
    else this.orphan();
  }

  async #attempt(request: LentTurn, uploads: LentUpload[]): Promise<object> {
    const { marker, after, choice } = request;
    const saved = (this.#turn = this.#read(marker)?.turn);
    if (request.mayBeOut && !saved) {
      throw new Failure('outcome_unknown', "The browser's machine has no record of this message.");
    }
    const previous = (this.#previous = after === undefined ? undefined : this.#chatOf(after));
    if (!previous && !mayBeOut(saved)) requireSamePlace(request.newChatUrl);
    const save = (turn: PageTurn): void => {
      writeStored(this.#path(marker), { previous, turn } satisfies MessageRecord, { durable: true });
      this.#turn = turn;
      this.#tellState();
    };
    this.#tellState();

    if (!this.#chat) await requireBrowser((saved?.chat ?? previous)?.profile);
    this.#chat ??= openChat({
      ...choice,
      continue: mayBeOut(saved) ? saved.chat : previous,
      signal: this.#cancel.signal,
      onStage: (stage) => {
        this.#stage = { type: 'stage', stage };
        this.tell?.(this.#stage);
      },
    });
    const beforeSend = (effort: Effort | undefined): Promise<void> => {
      // Whatever the borrower records from here on, this machine can tell it that the message has not gone.
      if (!this.#turn) save({ delivery: 'unsent', chat: previous ?? NO_CHAT, link: previous?.url ?? null, notes: [] });
      return this.#askBorrower(effort);
    };

    const files = uploads.length > 0 ? storeUploads(this.#folder, uploads) : undefined;
    try {
      // The borrower's guard has redacted it.
      const message = restoreSafe(request.message);
      const turn = {
        message,
        marker,
        uploads: files?.uploads,
        saved,
        save,
        beforeSend,
        leastEffort: () => request.leastEffort,
      };
      // It is this machine's account, so the message counts here too.
      const { text, marked } = await countedTurn(this.#chat, turn);
      return { text, marked };
    } finally {
      if (files) removePath(files.folder);
    }
  }

  /** Resolves on the borrower's `go`. Every other job of this browser waits meanwhile. */
  #askBorrower(effort: Effort | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.tell) return reject(DROPPED);
      const late = startTimer(GO_MS, () =>
        reject(new Failure('not_sent', 'The link was too slow to send the message.')),
      );
      this.#answerAsk = (goes) => (late.clear(), goes ? resolve() : reject(DROPPED));
      this.tell({ type: 'ask', effort });
    });
  }

  #tellState(): void {
    if (!this.#turn) return;
    const { delivery, link, chat, model, notes, switchedTo, isMarkerSpent } = this.#turn;
    const state = { delivery, link, temporary: chat.temporary, model, notes, switchedTo, isMarkerSpent };
    this.tell?.({ type: 'state', state });
  }

  /** Nothing, if that message never started its chat. */
  #chatOf(marker: string): ChatRef | undefined {
    const record = this.#read(marker);
    if (record) return mayBeOut(record.turn) ? record.turn.chat : record.previous;
    throw new Failure('chat_unavailable', 'This chat was not started through this link, or is long forgotten.');
  }

  #path(marker: string): string {
    return join(this.#folder, `${marker}.json`);
  }

  #read(marker: string): MessageRecord | undefined {
    return readStored(this.#path(marker));
  }
}

const DROPPED = new Failure('not_sent', 'The link dropped before the message was sent.');
const NO_CHAT: ChatRef = { profile: '', tab: '', url: null, temporary: false };

/** This machine's settings place a chat. A borrower that is set up to keep its chats apart must not be overruled unawares. */
function requireSamePlace(theirs: string): void {
  const settings = settingsFile.read();
  if (settings.temporary_chat || [`${CHATGPT}/`, newChatUrl(settings)].includes(theirs)) return;
  throw new Failure('link_settings_differ');
}

function storeUploads(parent: string, given: LentUpload[]): { folder: string; uploads: Upload[] } {
  const folder = mkdtempSync(join(privateFolder(join(parent, 'uploads')), 'turn-'));
  const uploads = given.map(({ name, mediaType, base64 }, index) => {
    const [file, content] = [join(folder, String(index)), Buffer.from(base64, 'base64')];
    writeFileSync(file, content);
    return { name, mediaType, file, bytes: content.length, hash: createHash('sha256').update(content).digest('hex') };
  });
  return { folder, uploads };
}
