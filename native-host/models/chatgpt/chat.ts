import { mayBeOut } from '../../../shared/delivery.ts';
import { describeError, Failure } from '../../../shared/errors/index.ts';
import type { Answer, Chat, ChatOptions, TurnRequest } from '../model.ts';
import { Chooser, pickerChoice } from './chooser.ts';
import { collect } from './collect.ts';
import { migrateDrafts } from './draft-store.ts';
import { keepDraft } from './drafts.ts';
import { EffortWitness } from './effort-witness.ts';
import { TurnProgress } from './progress.ts';
import { ChatHandle } from './chat-handle.ts';
import { send } from './send.ts';
import { bestEffort, pressStop, removeMessage, restoreChoiceInNewTab, restoreDrafts } from './tidy.ts';
import type { PageTurn } from './types.ts';
import { Typist } from './typist.ts';
import { Uploader } from './uploader.ts';

const TIDY_MS = 8000;
const RESTORE_MS = 30_000;

/** Returns at once. The slot is queued for and the tab loads while the caller packs its message. */
export function openChat(options: ChatOptions<PageTurn>): Chat<PageTurn> {
  const choice = pickerChoice(options);
  const handle = new ChatHandle(options);
  const migrated = migrateDrafts().catch(() => {});
  /** A message is in the tab and its answer was not read. */
  let unanswered = false;
  let closed = false;
  // Any failure here comes up again in `turn`.
  handle
    .enter()
    .then(() => closed || handle.ownTab())
    .catch(() => {});

  async function turn(request: TurnRequest<PageTurn>): Promise<Answer<PageTurn>> {
    const { saved, message } = request;
    const onlyLooks = mayBeOut(saved);
    if (onlyLooks) handle.adopt(saved.chat);
    await migrated;
    await handle.enter().catch((error: unknown) => {
      throw onlyLooks && error instanceof Failure ? new Failure('outcome_unknown', error.message) : error;
    });

    const fresh: PageTurn = {
      delivery: 'unsent',
      chat: handle.ref(),
      link: handle.ref().url,
      attached: saved?.attached,
      isMarkerSpent: saved?.isMarkerSpent,
      notes: [],
    };
    const progress = new TurnProgress(request, onlyLooks ? saved : fresh, handle.url ?? handle.tab?.view?.url ?? '');
    const typist = new Typist(message, handle.settings.insertion, progress);
    const uploader = new Uploader(request.uploads ?? [], progress);
    const chooser = new Chooser(choice, handle.onStage, request.leastEffort);
    const witness = new EffortWitness(progress);
    try {
      if (!onlyLooks)
        await send({ handle, progress, typist, uploader, chooser, witness, beforeSend: request.beforeSend });
      handle.chat = progress.state.chat;
      const answer = await collect({
        handle,
        progress,
        witness,
        message,
        clickedIn: onlyLooks ? undefined : handle.tab?.scripts,
      });
      unanswered = false;
      await noticeLateDraft(handle, progress, typist.typed);
      const { chat, link, model, notes } = progress.state;
      return { ...answer, chat, link, model, notes };
    } catch (error) {
      handle.trace.add('failure', options.signal.aborted ? 'cancelled' : describeError(error).code);
      unanswered = !options.signal.aborted && handle.tab?.view?.turn !== undefined;
      await abandon(handle, progress, typist.typed, uploader);
      throw error;
    }
  }

  return {
    turn,
    pause() {
      handle.leaveSlot();
      if (handle.url) handle.dropTab();
    },
    async close() {
      closed = true;
      await migrated;
      for (const restore of [restoreChoiceInNewTab, restoreDrafts])
        await bestEffort(handle, RESTORE_MS, () => restore(handle));
      // `resume` can open any other chat by its link.
      handle.tab?.end(unanswered && handle.tab.irreplaceable ? 'leave' : 'close');
      handle.tab = undefined;
      handle.leaveSlot();
    },
  };
}

/** The page can restore a draft after the message has gone, and so into the wrong chat. */
async function noticeLateDraft(handle: ChatHandle, progress: TurnProgress, message: string): Promise<void> {
  const { tab } = handle;
  if (!tab?.view?.composer?.print.length) return;
  await bestEffort(handle, TIDY_MS, () => keepDraft(tab, progress, message));
}

async function abandon(handle: ChatHandle, progress: TurnProgress, message: string, uploader: Uploader): Promise<void> {
  const { tab } = handle;
  const stops = handle.signal.aborted && mayBeOut(progress.state);
  if (stops) progress.update({ broken: true });
  if (!tab?.view) return;
  await bestEffort(handle, TIDY_MS, async () => {
    if (stops) return pressStop(tab, progress, message);
    await uploader.remove(tab);
    await removeMessage(handle, tab, message);
  });
}
