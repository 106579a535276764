import { readFile } from 'node:fs/promises';
import { mayBeOut } from '../../../shared/delivery.ts';
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import { type AttachmentState, blocksSending, type PageView } from '../../../shared/page-messages.ts';
import { phrase } from '../../../shared/phrases.ts';
import { isArchive } from '../../../shared/uploads.ts';
import { blockedBy } from '../../browser/failures.ts';
import type { Tab } from '../../browser/tab.ts';
import type { Upload } from '../model.ts';
import { Clock } from './clock.ts';
import { bringIntoView, type OnStage } from './hidden.ts';
import type { TurnProgress } from './progress.ts';

/** The page takes 10 files in a message. In base64, a file must fit in one frame to the browser. */
export const UPLOAD_LIMITS = { files: 10, bytes: 40 * 2 ** 20 };

const TRANSFER_MS = 60_000;
const CHIP_MS = 4000;
/** A busy mark can come 2.5 s after its chip, and a hidden tab's timers run up to a second late. */
const SETTLE_MS = 4000;
const UPLOAD_MS = 5 * 60_000;

const attachmentsOf = ({ composer }: PageView): AttachmentState[] => composer?.attachments ?? [];
const failure = (cause: string): Failure => new Failure('upload_failed', `${cause} Nothing was sent.`);

/** Gets one message's files into the composer. The page renames files, so they are counted and not matched by name. */
export class Uploader {
  #uploads: Upload[];
  readonly #progress: TurnProgress;
  #uploadedIn?: string;

  constructor(uploads: Upload[], progress: TurnProgress) {
    this.#uploads = uploads;
    this.#progress = progress;
  }

  get count(): number {
    return this.#uploads.length;
  }

  /** Whether the composer holds these files, whole, and no other. */
  isDone(view: PageView): boolean {
    const attachments = attachmentsOf(view);
    return attachments.length === this.count && attachments.every((state) => state === 'ready');
  }

  /** One attempt. False if it must be made again. The message stands without the archive, so that gets only one. */
  async upload(tab: Tab, onStage: OnStage): Promise<boolean> {
    try {
      return await this.#uploadAll(tab, onStage);
    } catch (error) {
      if (systemCode(error) !== 'upload_failed' || !this.#uploads.some(isArchive)) throw error;
      this.#uploads = this.#uploads.filter((upload) => !isArchive(upload));
      this.#progress.note(phrase('archive_not_uploaded'));
      await this.remove(tab);
      return false;
    }
  }

  async #uploadAll(tab: Tab, onStage: OnStage): Promise<boolean> {
    const view = await tab.current();
    const page = tab.pageId;
    if (this.isDone(view) && (this.count === 0 || this.#uploadedIn === page)) return true;
    if (this.count > UPLOAD_LIMITS.files) throw failure(`ChatGPT takes at most ${UPLOAD_LIMITS.files} files at once.`);
    await this.remove(tab);
    if (attachmentsOf(await tab.current()).length > 0) {
      throw new Failure(
        'text_altered',
        'The composer holds an attachment. Nothing was sent.',
        'Remove it at https://chatgpt.com. If the page made it from the message, lower `context_budget`.',
      );
    }

    onStage('uploading');
    this.#progress.update({ attached: true });
    for (const [index, upload] of this.#uploads.entries()) {
      if (!(await this.#attach(tab, upload, index + 1, onStage))) return false;
    }
    if (!(await this.#awaitEnd(tab, page, view.alert))) return false;
    this.#uploadedIn = page;
    return true;
  }

  /** Removes what an attempt at this message attached. The composer held no file before the first. */
  async remove(tab: Tab): Promise<void> {
    const { state } = this.#progress;
    if (!state.attached || mayBeOut(state) || attachmentsOf(await tab.current()).length === 0) return;
    await tab.order('detach', {});
    await tab.until((view) => attachmentsOf(view).length === 0, CHIP_MS);
  }

  async #attach(tab: Tab, { name, mediaType, file }: Upload, count: number, onStage: OnStage): Promise<boolean> {
    const bytes = await readFile(file);
    if (bytes.length > UPLOAD_LIMITS.bytes) throw failure(`${name} is over ${UPLOAD_LIMITS.bytes / 2 ** 20} MiB.`);
    const page = tab.pageId;
    const hasChip = (view: PageView): boolean => attachmentsOf(view).length >= count || tab.pageId !== page;
    // A composer that has only just mounted may miss the event.
    for (let tries = 0; tries < 2; tries++) {
      if (!(await tab.order('attach', { name, mediaType, base64: bytes.toString('base64') }, TRANSFER_MS)))
        return false;
      if (!(await tab.until(hasChip, CHIP_MS))) await bringIntoView(tab, hasChip, onStage);
      if (hasChip(await tab.current())) return tab.pageId === page;
    }
    throw failure(`The page did not take ${name}.`);
  }

  async #awaitEnd(tab: Tab, page: string, hadAlert: boolean): Promise<boolean> {
    const still = new Clock();
    let sawBusy = false;
    for (let view = await tab.current(); tab.pageId === page; view = await tab.next(still.wakeIn)) {
      const attachments = attachmentsOf(view);
      still.see(attachments);
      sawBusy ||= attachments.includes('busy');
      if (blocksSending(view.blocker)) throw blockedBy(view.blocker);
      const failed = this.#uploads[attachments.indexOf('failed')];
      if (failed) throw failure(`The page could not upload ${failed.name}.`);
      if (view.alert && !hadAlert) throw failure('The page refused an upload.');
      if (still.hasLasted(UPLOAD_MS)) throw failure(`An upload has not ended in ${UPLOAD_MS / 60_000} minutes.`);
      if (attachments.includes('busy') || !still.hasLasted(SETTLE_MS)) continue;
      if (view.inferred.includes('attachment') && !sawBusy)
        throw failure('The page has changed, and shows nothing that tells when an upload has ended.');
      if (this.isDone(view)) return true;
      throw failure(`The page shows ${attachments.length} attachments for ${this.count} files.`);
    }
    return false;
  }
}
