// Everything after the click. It only looks: in the tab that sent, or in a new one if that is lost.
import { placeOf } from '../../../shared/chat-url.ts';
import { Failure } from '../../../shared/errors/index.ts';
import { countEscapes } from '../../../shared/marker.ts';
import type { AnswerView, PageView } from '../../../shared/page-messages.ts';
import { phrase } from '../../../shared/phrases.ts';
import { changedNote, recordSelectors } from './changed-page.ts';
import { Clock } from './clock.ts';
import { blockedBy, TabLost } from '../../browser/failures.ts';
import type { EffortWitness } from './effort-witness.ts';
import { findChat } from './find-chat.ts';
import { reveal } from './hidden.ts';
import { describeStep, judge } from './judge.ts';
import { WaitState, type Remedy } from './wait-state.ts';
import type { TurnProgress } from './progress.ts';
import { awaitTurn, isRefusedInTurn, type TurnInView } from './receipt.ts';
import type { ChatHandle } from './chat-handle.ts';
import type { Answer } from '../model.ts';
import type { Tab } from '../../browser/tab.ts';
import { startTimer, type Timer } from '../../system/timer.ts';

const MAX_TABS = 4;
const UNFOLD_MS = 120_000;
/** The real id has been seen to take 16 s. */
const ADDRESS_MS = 30_000;

export const ESCAPED_NOTE = phrase('escaped');
const TOO_SLOW = 'The message was sent, but no whole answer came within `answer_timeout_minutes`.';

type AnswerText = Pick<Answer, 'text' | 'marked'>;

export type Collecting = {
  handle: ChatHandle;
  progress: TurnProgress;
  witness: EffortWitness;
  message: string;
  /** The content script of the handle's tab that clicked Send, if one did. */
  clickedIn?: number;
};

export async function collect(collecting: Collecting): Promise<AnswerText> {
  const limit = startTimer(collecting.handle.settings.answer_timeout_minutes * 60_000);
  return readInAnyTab(collecting, limit).finally(() => limit.clear());
}

async function readInAnyTab(collecting: Collecting, limit: Timer): Promise<AnswerText> {
  const { handle, progress } = collecting;
  let tabs = 0;
  let loss: TabLost | undefined;
  while (tabs++ < MAX_TABS && loss?.reason !== 'browser') {
    try {
      if (!handle.canOpenTab && !(await relocate(handle, progress))) break;
      const tab = handle.ownTab();
      handle.keep(tab);
      progress.update({ chat: handle.ref() });
      return await readAnswer(tab, collecting, limit);
    } catch (error) {
      if (!(error instanceof TabLost)) throw error;
      handle.dropTab((loss = error));
      collecting.clickedIn = undefined;
    }
  }
  const why = loss && loss.reason !== 'elsewhere' ? loss.why : 'The chat was not found.';
  throw new Failure('outcome_unknown', `${why} The message may have been sent, but no whole answer was read.`);
}

async function relocate(handle: ChatHandle, progress: TurnProgress): Promise<boolean> {
  const url = progress.state.chat.temporary ? undefined : await findChat(handle, progress);
  if (url) recordAddress(handle, progress, url);
  return url !== undefined;
}

async function readAnswer(tab: Tab, collecting: Collecting, limit: Timer): Promise<AnswerText> {
  const { handle, progress, clickedIn } = collecting;
  const state = new WaitState(progress.state.broken ?? false, clickedIn);
  const quiet = new Clock();
  tab.watch(progress.watch);

  for (;;) {
    const view = await awaitTurn(tab, progress, limit, clickedIn);
    record(tab, view, collecting);
    collecting.witness.look(tab);
    state.see(view.turn, progress.state.chat, tab);
    // With no known turn, any change on the page counts as one to it. The answer's own text is the better witness.
    const changedAt = view.turn.answer && view.inferred.includes('answer') ? 0 : view.changedAt;
    // A hidden tab may not paint, so its stillness says nothing about the same tab in view.
    quiet.see(view.turn, changedAt, view.blocker?.code, view.composer?.mayBeBusy, view.visible, tab.scripts);
    const step = judge(view, progress.marker, state, quiet);
    handle.trace.decide(describeStep(step));
    if (step.do === 'reload') state.noteReload(step.because, step.text);
    const hasFailed = step.do === 'fail' && step.blocker.code === 'stream_failed';
    progress.update({ broken: state.broken || hasFailed || undefined });

    if (view.inferred.length > 0 && (step.do === 'fail' || step.do === 'accept')) {
      progress.note(changedNote(view));
      await recordSelectors(tab).catch(() => {});
    }
    if (step.do === 'fail' && isRefusedInTurn(view.turn)) progress.takeBack({ staysInChat: true });
    if (step.do === 'fail') throw blockedBy(step.blocker);
    if (step.do === 'accept') {
      noteGaps(progress, step.marked, view.turn.answer);
      // A changed page may have a provisional address of a form that looks lasting.
      if (view.inferred.length > 0 && placeOf(view.url).chat) recordAddress(handle, progress, view.url);
      await awaitAddress(tab, collecting);
      return { text: step.text, marked: step.marked };
    }
    if (limit.left() === 0) throw new Failure('outcome_unknown', TOO_SLOW);

    if (step.do === 'wait') {
      handle.onStage(step.stage ?? 'awaiting_answer');
      await tab.next(Math.min(quiet.wakeIn, limit.left()));
    } else if (step.do === 'reload') {
      handle.onStage('reloading');
      await tab.reload();
    } else {
      state.tried.add(step.do);
      await tryRemedy(step.do, tab, view, collecting);
    }
  }
}

function noteGaps(progress: TurnProgress, isMarked: boolean, answer?: AnswerView): void {
  if (!isMarked) progress.note(phrase('unmarked'));
  if (answer?.hasPictures) progress.note(phrase('pictures'));
  if (answer?.files?.length) progress.note(phrase('made_files', answer.files.join(', ')));
}

async function tryRemedy(remedy: Remedy, tab: Tab, view: TurnInView, { handle, progress }: Collecting): Promise<void> {
  const drawn = ({ turn, changedAt }: PageView): string => JSON.stringify([turn, changedAt]);
  if (remedy === 'reveal') await reveal(tab, (next) => drawn(next) !== drawn(view));
  else if (remedy === 'unfold') await tab.order('unfold', {}, UNFOLD_MS);
  else if (await relocate(handle, progress)) throw new TabLost('elsewhere');
}

function record(tab: Tab, view: TurnInView, { handle, progress, message }: Collecting): void {
  const turnId = view.turn.id || undefined;
  progress.update({ delivery: 'sent', turnId, learnt: view.learnt ?? progress.state.learnt });
  tab.watch(progress.watch);
  if (!progress.state.link && placeOf(view.url).chat) recordAddress(handle, progress, view.url);
  if (view.turn.escapes > 0 && view.turn.escapes > countEscapes(message)) progress.note(ESCAPED_NOTE);
  tab.irreplaceable = !handle.url;
}

function recordAddress(handle: ChatHandle, progress: TurnProgress, url: string): void {
  handle.chat = { ...handle.ref(), url };
  progress.update({ chat: handle.chat, link: url, olderChats: undefined });
}

/** A quick answer can be whole while the URL is still provisional. */
async function awaitAddress(tab: Tab, { handle, progress }: Collecting): Promise<void> {
  if (progress.state.link || progress.state.chat.temporary) return;
  handle.onStage('awaiting_link');
  const view = await tab
    .until((next) => next.turn && placeOf(next.url).chat, ADDRESS_MS)
    .catch((error: unknown) => {
      if (!(error instanceof TabLost)) throw error;
      handle.dropTab(error);
    });
  const url = view?.url ?? (await findChat(handle, progress).catch(() => undefined));
  if (url) recordAddress(handle, progress, url);
  else progress.note(phrase('no_link'));
}
