// Serves one borrower's requests, across however many connections its link takes.
import { join } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { requireBrowser } from '../browser/browsers.ts';
import { borrowerRequest, type LentTurn } from '../browser/link-messages.ts';
import { warmBrowser } from '../browser/warm.ts';
import { probeOwnPage } from '../models/chatgpt/inspect.ts';
import type { PageReport } from '../models/chatgpt/types.ts';
import { UPLOAD_LIMITS } from '../models/chatgpt/uploader.ts';
import { isUntouchedFor } from '../system/age.ts';
import { listFolder, removePath } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { errorForBorrower } from './errors.ts';
import { LentChat, type LentUpload, type Tell } from './lent-chat.ts';

/** After this long, a borrower's topic starts a new chat. */
const KEEP_RECORDS_DAYS = 180;

/** One connection to the borrower's socket: one chat of a job, or one question. */
export type LenderClient = { receive(request: unknown): void; leave(): void };

export class Lender {
  readonly #folder: string;
  /** Each with the model and effort that it was opened for. */
  readonly #chats = new Map<LentChat, string>();

  /** Only one process may hold a borrower's folder, or two could send the same message. */
  constructor(borrower: string) {
    this.#folder = statePath('lent', borrower);
    for (const name of listFolder(this.#folder)) {
      const path = join(this.#folder, name);
      if (name === 'uploads' || isUntouchedFor(path, KEEP_RECORDS_DAYS)) removePath(path);
    }
  }

  connect(tell: Tell): LenderClient {
    const uploads: LentUpload[] = [];
    let held: LentChat | undefined;
    let queue = Promise.resolve();
    /** Another connection may have taken it over. */
    const own = (): LentChat | undefined => (held?.tell === tell ? held : undefined);

    const serve = async (given: unknown): Promise<void> => {
      const request = borrowerRequest.safeParse(given).data;
      if (!request) throw new Failure('link_failed', 'A link does not lend that.', '');
      switch (request.type) {
        case 'check':
          await requireBrowser();
          return tell({ type: 'done' });
        case 'probe': {
          const { blocker, generation, inferred, signedIn, effort } = await probeOwnPage();
          // The probes would show this machine's selectors, and count the sidebar's chats.
          const value: PageReport = {
            generation,
            inferred,
            signedIn,
            effort,
            probes: [],
            blocker: blocker && errorForBorrower(Failure.from(blocker)),
          };
          return tell({ type: 'done', value });
        }
        case 'warm':
          return warmBrowser();
        case 'upload':
          // One too many is kept, for the turn to be refused by.
          if (uploads.length <= UPLOAD_LIMITS.files) uploads.push(request);
          return;
        case 'turn':
          held = await this.#chatFor(request, own());
          return held.take(request, uploads.splice(0), tell);
        case 'stop':
          await this.#stopAnswer(request.marker);
          return tell({ type: 'done' });
        case 'close':
          return void own()?.close();
        default:
          return own()?.[request.type]();
      }
    };
    const inOrder = (work: () => Promise<void> | void): void => {
      queue = queue.then(work).catch((error: unknown) => tell({ type: 'done', error: errorForBorrower(error) }));
    };
    return { receive: (request) => inOrder(() => serve(request)), leave: () => inOrder(() => own()?.orphan()) };
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#chats.keys()].map((chat) => chat.abandon()));
  }

  /** The chat that has this message or the one before it, if that can go on, or else a new one. */
  async #chatFor({ marker, after = marker, choice }: LentTurn, held: LentChat | undefined): Promise<LentChat> {
    const wanted = JSON.stringify(choice);
    for (;;) {
      const chats = [...this.#chats.keys()];
      const found =
        chats.find((chat) => chat.runningMarker === marker) ??
        chats.find((chat) => chat === held || chat.markers.has(marker) || chat.markers.has(after));
      if (!found) break;
      const isSame = found.markers.has(after) || found.markers.has(marker);
      const goesOn = isSame && (found.runningMarker ?? marker) === marker && this.#chats.get(found) === wanted;
      if (goesOn && !found.closed) return found;
      await found.close();
    }
    return this.#newChat(marker, wanted);
  }

  async #stopAnswer(marker: string): Promise<void> {
    const held = [...this.#chats.keys()].find((chat) => chat.markers.has(marker));
    if (!held) return this.#newChat(marker, '').findAndStop(marker);
    // A chat that has gone on to a later message is left alone.
    if (held.runningMarker === marker) held.cancel();
    await held.closed;
  }

  #newChat(marker: string, wanted: string): LentChat {
    const chat: LentChat = new LentChat(this.#folder, () => this.#chats.delete(chat));
    chat.markers.add(marker);
    this.#chats.set(chat, wanted);
    return chat;
  }
}
