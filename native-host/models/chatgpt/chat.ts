import { describeError, Failure } from '../../../shared/errors/index.ts';
import type { Answer, Chat, ChatOptions, TurnRequest } from '../model.ts';
import { Chooser, pickerChoice } from './chooser.ts';
import { collect } from './collect.ts';
import { migrateDrafts } from './draft-store.ts';
import { keepDraft, leaveOnly } from './drafts.ts';
import { TurnProgress } from './progress.ts';
import { Seat } from './seat.ts';
import { send } from './send.ts';
import { asCourtesy, pressStop, restoreChoiceInNewTab, restoreDrafts } from './tidy.ts';
import type { PageTurn } from './types.ts';
import { Typist } from './typist.ts';
import { Uploader } from './uploader.ts';

const TIDY_MS = 8000;
const RESTORE_MS = 30_000;

/** Returns at once. The slot is queued for and the tab loads while the caller packs its message. */
export function openChat(options: ChatOptions<PageTurn>): Chat<PageTurn> {
  const choice = pickerChoice(options);
  const seat = new Seat(options);
  const migrated = migrateDrafts().catch(() => {});
  /** A message is in the tab and its answer was not read. */
  let unanswered = false;
  let closed = false;
  // Any failure here comes up again in `turn`.
  seat
    .enter()
    .then(() => closed || seat.ownTab())
    .catch(() => {});

  async function turn(request: TurnRequest<PageTurn>): Promise<Answer<PageTurn>> {
    const { saved, message } = request;
    const onlyLooks = saved !== undefined && saved.delivery !== 'unsent';
    if (onlyLooks) seat.adopt(saved.chat);
    await migrated;
    await seat.enter().catch((error: unknown) => {
      throw onlyLooks && error instanceof Failure ? new Failure('outcome_unknown', error.message) : error;
    });

    const fresh: PageTurn = {
      delivery: 'unsent',
      chat: seat.ref(),
      link: seat.ref().url,
      attached: saved?.attached,
      notes: [],
    };
    const progress = new TurnProgress(request, onlyLooks ? saved : fresh, seat.url ?? seat.tab?.view?.url ?? '');
    const typist = new Typist(message, seat.settings.insertion, progress);
    const uploader = new Uploader(request.uploads ?? [], progress);
    const chooser = new Chooser(choice, seat.onStage);
    try {
      if (!onlyLooks) await send({ seat, progress, typist, uploader, chooser, beforeSend: request.beforeSend });
      seat.chat = progress.state.chat;
      const answer = await collect({ seat, progress, message, clickedIn: onlyLooks ? undefined : seat.tab?.scripts });
      unanswered = false;
      await noticeLateDraft(seat, progress, typist.typed);
      const { chat, link, model, notes } = progress.state;
      return { ...answer, chat, link, model, notes };
    } catch (error) {
      seat.trace.add('failure', options.signal.aborted ? 'cancelled' : describeError(error).code);
      unanswered = !options.signal.aborted && seat.tab?.view?.turn !== undefined;
      await abandon(seat, progress, typist.typed, uploader);
      throw error;
    }
  }

  return {
    turn,
    pause() {
      seat.leaveSlot();
      if (seat.url) seat.dropTab();
    },
    async close() {
      closed = true;
      await migrated;
      for (const restore of [restoreChoiceInNewTab, restoreDrafts])
        await asCourtesy(seat, RESTORE_MS, () => restore(seat));
      // `resume` can open any other chat by its link.
      seat.tab?.end(unanswered && seat.tab.irreplaceable ? 'leave' : 'close');
      seat.tab = undefined;
      seat.leaveSlot();
    },
  };
}

/** The page can restore a draft after the message has gone, and so into the wrong chat. */
async function noticeLateDraft(seat: Seat, progress: TurnProgress, message: string): Promise<void> {
  const { tab } = seat;
  if (!tab?.view?.composer?.print.length) return;
  await asCourtesy(seat, TIDY_MS, () => keepDraft(tab, progress, message));
}

async function abandon(seat: Seat, progress: TurnProgress, message: string, uploader: Uploader): Promise<void> {
  const { tab } = seat;
  const stops = seat.signal.aborted && progress.state.delivery !== 'unsent';
  if (stops) progress.update({ broken: true });
  if (!tab?.view) return;
  await asCourtesy(seat, TIDY_MS, async () => {
    if (stops) return pressStop(tab, progress, message);
    await uploader.remove(tab);
    await leaveOnly(tab, [], message);
  });
}
