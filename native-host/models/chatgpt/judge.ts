// When an answer is whole, and what to do while it is not. Quiet alone never ends the wait.
import type { AnswerView, Blocker } from '../../../shared/page-messages.ts';
import type { StageCode } from '../../../shared/stages.ts';
import type { Clock } from './clock.ts';
import { stripMarker } from './marker.ts';
import type { WaitState, ReloadCause, Remedy } from './wait-state.ts';
import type { TurnInView } from './receipt.ts';

/** How long the turn must have been still, in milliseconds, before each step. */
export const AFTER = {
  notice: 1000,
  lateCommentary: 2000,
  unmountedCode: 1500,
  /** Before `unmarked` runs out, since a hidden tab may signal the end of a text that it has not painted. */
  hiddenAndUnmarked: 2000,
  /** With no known signal of the end. A page may redraw its text just after the last word. */
  unsignalled: 2500,
  /** Work turns say "complete" between their steps. */
  unmarked: 3000,
  hiddenAndIdle: 5000,
  pageNotice: 5000,
  settling: 10_000,
  /** The stream may have died before it named the chat, which then shows only in the sidebar. */
  lateAddress: 20_000,
  noticeWhileWorking: 30_000,
  /** Longer than the pause that Pro may leave after a preamble. */
  deadStream: 40_000,
  /** The marker stands, but a control that came with the message has not gone. */
  mayBeBusy: 45_000,
  /** The bubble shows before the server has the message. A lasting URL proves that it has. */
  noAddress: 60_000,
  hiddenAndWorking: 120_000,
  workingInSilence: 300_000,
};

export type Step =
  | { do: 'accept'; text: string; marked: boolean }
  | { do: 'fail'; blocker: Blocker }
  | { do: 'reload'; because: ReloadCause; text?: string }
  | { do: Remedy }
  | { do: 'wait'; stage?: StageCode };

type Case = { view: TurnInView; state: WaitState; quiet: Clock };

const WAIT: Step = { do: 'wait' };
const NOT_TAKEN_UP: Blocker = {
  code: 'outcome_unknown',
  detail: 'The message shows, but ChatGPT has not taken it up.',
};
const NO_TEXT = unreadable('The answer holds no text.');
const NO_MARKER: Step = { do: 'fail', blocker: { code: 'answer_unmarked' } };
const LOST_TEXT: Step = {
  do: 'fail',
  blocker: {
    code: 'answer_unmarked',
    detail: 'The ChatGPT page has changed, and a part of the answer cannot be read.',
  },
};
const STREAM_FAILED: Blocker = { code: 'stream_failed' };

export function judge(view: TurnInView, marker: string, state: WaitState, quiet: Clock): Step {
  const { turn } = view;
  const given: Case = { view, state, quiet };
  const { text, marked } = stripMarker(turn.answer?.markdown ?? '', marker);
  if (turn.awaitsPerson) return { do: 'wait', stage: 'page_needs_approval' };
  if (turn.blocker?.code === 'choice_needed') return turn.working ? WAIT : onTrouble(given, turn.blocker);
  if (turn.answer && marked) return onMarked(given, turn.answer, text);

  const trouble = troubleIn(view, text);
  if (trouble) return onTrouble(given, trouble);
  return turn.answer && view.inferred.length === 0 ? onUnmarked(given, turn.answer, text) : onUnfinished(given);
}

/** For the trace, so without any text. */
export function describeStep(step: Step): string {
  if (step.do === 'accept') return step.marked ? 'accept' : 'accept without the marker';
  if (step.do === 'fail') return `fail: ${step.blocker.code}`;
  if (step.do === 'reload') return `reload: ${step.because}`;
  return step.do === 'wait' && step.stage ? `wait: ${step.stage}` : step.do;
}

function onMarked(given: Case, answer: AnswerView, text: string): Step {
  const { inferred, composer } = given.view;
  // Text in the composer would hide Stop.
  const mayBeBusy = inferred.length > 0 && (composer?.mayBeBusy || composer?.print.length);
  if (answer.isUnsignalled && !given.quiet.hasLasted(mayBeBusy ? AFTER.mayBeBusy : AFTER.unsignalled)) return WAIT;
  return onWholeText(given, answer, { do: 'accept', text, marked: true });
}

function troubleIn({ turn, blocker }: TurnInView, text: string): Blocker | undefined {
  if (turn.stopped && !turn.working) return { code: 'stream_failed', detail: "Stop was pressed in dualbrain's tab." };
  if (turn.blocker) return turn.blocker;
  if (turn.answer && turn.oddCard) return STREAM_FAILED;
  // A limit holds back the next message. The answer under way still finishes.
  const holdsBackOnly = blocker?.code === 'work_mode' || blocker?.code === 'dialog_open';
  const isAboutLater = text !== '' || (turn.working && blocker?.code === 'usage_cap') || holdsBackOnly;
  return blocker?.code === 'stream_failed' || !isAboutLater ? blocker : undefined;
}

function onTrouble({ view, state, quiet }: Case, blocker: Blocker): Step {
  const isInTurn = blocker !== view.blocker;
  const patience = view.turn.working ? AFTER.noticeWhileWorking : isInTurn ? AFTER.notice : AFTER.pageNotice;
  if (!quiet.hasLasted(patience)) return WAIT;
  // The server may have finished all the same. Retry is never pressed, as that would ask again.
  const mayRecover = blocker.code === 'stream_failed' && !view.turn.stopped && state.canReload && !state.failed;
  return mayRecover ? { do: 'reload', because: 'error' } : { do: 'fail', blocker };
}

/** The text has reached its end, though parts of it may not be drawn yet. */
function onWholeText({ view, state, quiet }: Case, { unsettled }: AnswerView, accept: Step & { do: 'accept' }): Step {
  if (!unsettled || unsettled === 'parts') {
    if (unsettled && !quiet.hasLasted(AFTER.lateCommentary)) return WAIT;
    return hasWords(accept.text) ? accept : NO_TEXT;
  }
  if (!quiet.hasLasted(AFTER.unmountedCode)) return WAIT;
  if (!view.visible && !state.tried.has('reveal')) return { do: 'reveal' };
  // A hidden tab may never finish what it draws, but a fresh load draws the text without a reveal.
  if (!view.visible && unsettled === 'reveal' && state.canReload && state.reloads === 0)
    return quiet.hasLasted(AFTER.settling) ? { do: 'reload', because: 'doubt' } : WAIT;
  if (!view.visible) return { do: 'wait', stage: 'window_hidden' };
  if (unsettled !== 'reveal' && !state.tried.has('unfold')) return { do: 'unfold' };
  if (!quiet.hasLasted(AFTER.settling)) return WAIT;
  if (unsettled === 'missing-code') return unreadable('The page has not drawn all the code in the answer.');
  if (unsettled === 'lost-text') return LOST_TEXT;
  if (!accept.marked && unsettled === 'reveal') return { do: 'fail', blocker: STREAM_FAILED };
  return hasWords(accept.text) ? accept : NO_TEXT;
}

/**
 * The page may signal the end of a stream that was cut, and a page loaded in mid-answer may show what there was so far.
 * So two loads must show the same text. Only a chat that cannot be reloaded is taken on one.
 */
function onUnmarked(given: Case, answer: AnswerView, text: string): Step {
  const { view, state, quiet } = given;
  if (!view.visible && !state.tried.has('reveal'))
    return quiet.hasLasted(AFTER.hiddenAndUnmarked) ? { do: 'reveal' } : WAIT;
  if (state.awaitsAddress && !quiet.hasLasted(AFTER.lateAddress)) return WAIT;
  const sawItEnd = hasSeenEnd(given);
  const isConfirmed = text !== '' && (state.canReload ? text === state.earlierText : sawItEnd);
  if (!quiet.hasLasted(isConfirmed || (text && sawItEnd) ? AFTER.unmarked : AFTER.settling)) return WAIT;
  if (text && state.broken) return { do: 'fail', blocker: STREAM_FAILED };
  if (isConfirmed) return onWholeText(given, answer, { do: 'accept', text, marked: false });

  if (state.canReload && (text || state.reloads === 0)) return { do: 'reload', because: 'doubt', text };
  if (!view.visible) return { do: 'wait', stage: 'window_hidden' };
  return text || state.broken ? { do: 'fail', blocker: STREAM_FAILED } : NO_TEXT;
}

/** A covered window may not have painted the end, and text in the composer hides Stop. */
function hasSeenEnd({ view, state }: Case): boolean {
  if (!view.visible || view.composer?.print.length || state.wasFrozen) return false;
  return state.sawWork || !state.canReload;
}

function onUnfinished(given: Case): Step {
  const { view, state, quiet } = given;
  const { working, unfinished } = view.turn;
  const mayReveal = !view.visible && !state.tried.has('reveal');
  if (mayReveal && quiet.hasLasted(working ? AFTER.hiddenAndWorking : AFTER.hiddenAndIdle)) return { do: 'reveal' };
  if (state.awaitsAddress && !state.tried.has('search') && quiet.hasLasted(AFTER.lateAddress)) return { do: 'search' };
  if (state.awaitsAddress && quiet.hasLasted(AFTER.noAddress)) return { do: 'fail', blocker: NOT_TAKEN_UP };

  if (working) return onWorking(given);
  if (state.failed && quiet.hasLasted(AFTER.pageNotice)) return onFailedStream(state, state.reloads < 2);
  if (view.inferred.length > 0 && !unfinished && !state.failed) return onChangedPage(given);
  return onSilence(given);
}

function onWorking({ state, quiet }: Case): Step {
  const patience = state.wasFrozen ? AFTER.settling : AFTER.workingInSilence;
  return state.canReload && quiet.hasLasted(patience) ? { do: 'reload', because: 'silence' } : WAIT;
}

function onFailedStream({ canReload }: WaitState, isWorthReloading = true): Step {
  return canReload && isWorthReloading ? { do: 'reload', because: 'error' } : { do: 'fail', blocker: STREAM_FAILED };
}

/** Only its markers can vouch for an answer there. If they do not come, one reload is tried. */
function onChangedPage(given: Case): Step {
  const { state, quiet } = given;
  if (!quiet.hasLasted(patienceForMarkers(given))) return WAIT;
  return state.canReload && state.reloads === 0 ? { do: 'reload', because: 'doubt' } : NO_MARKER;
}

function patienceForMarkers({ view, state }: Case): number {
  if (view.turn.answer || state.reloads > 0) return AFTER.settling;
  const hasStoppedWork = state.knowsWork && !view.composer?.mayBeBusy;
  return hasStoppedWork ? AFTER.deadStream : AFTER.workingInSilence;
}

function onSilence({ view, state, quiet }: Case): Step {
  // A page that was loaded in mid-answer may not pick the stream up, so it gets less time at first.
  const patience = state.sawWork ? AFTER.deadStream : AFTER.settling * 3 ** Math.max(0, state.reloads - 1);
  if (!quiet.hasLasted(Math.min(patience, AFTER.workingInSilence))) return WAIT;
  if (view.turn.oddCard) return onFailedStream(state);
  if (state.canReload) return { do: 'reload', because: 'silence' };
  return { do: 'wait', stage: view.visible ? 'stalled' : 'window_hidden' };
}

function hasWords(markdown: string): boolean {
  return markdown.replaceAll(/!\[[^\]]*\]\([^)]*\)/g, '').trim() !== '';
}

function unreadable(detail: string): Step {
  return { do: 'fail', blocker: { code: 'answer_unreadable', detail } };
}
