// When an answer is whole, and what to do while it is not. Quiet alone never ends the wait.
import type { AnswerView, Blocker } from '../../../shared/page-messages.ts';
import type { Clock } from './clock.ts';
import { ASK_TO_SHOW } from './hidden.ts';
import { stripMarker } from './marker.ts';
import type { TurnInView } from './receipt.ts';

/** How long the turn must have been still, in milliseconds, before each step. */
const AFTER = {
  notice: 1000,
  lateCommentary: 2000,
  unmountedCode: 1500,
  /** Before `unmarked` runs out, since a hidden tab may signal the end of a text that it has not painted. */
  hiddenAndUnmarked: 2000,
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
  /** The bubble shows before the server has the message. A lasting URL proves that it has. */
  noAddress: 60_000,
  hiddenAndWorking: 120_000,
  workingInSilence: 300_000,
};

/** What has been tried and seen for this answer. */
export type Memory = {
  canReload: boolean;
  /** The chat should get a lasting URL, and has none yet. */
  awaitsAddress: boolean;
  revealed: boolean;
  unfolded: boolean;
  searched: boolean;
  reloads: number;
  /** The page that is loaded now has shown work on the turn. */
  sawWork: boolean;
  /** The stream broke off or died, so only the marker can show that the answer is whole. */
  broken: boolean;
  /** It broke off with an error, and is not merely silent. */
  failed: boolean;
  /** The answer as it stood before the last reload. */
  earlierText?: string;
};

export type Step =
  | { do: 'accept'; text: string; marked: boolean }
  | { do: 'fail'; blocker: Blocker }
  | { do: 'reload'; because: 'error' | 'silence' | 'doubt' }
  | { do: 'reveal' | 'unfold' | 'search' }
  | { do: 'wait'; stage?: string };

type Case = { view: TurnInView; memory: Memory; quiet: Clock };

const WAIT: Step = { do: 'wait' };
const NOT_TAKEN_UP: Blocker = {
  code: 'outcome_unknown',
  detail: 'The message shows, but ChatGPT has not taken it up.',
};
const STREAM_FAILED: Blocker = { code: 'stream_failed' };

export function judge(view: TurnInView, marker: string, memory: Memory, quiet: Clock): Step {
  const { turn } = view;
  const given: Case = { view, memory, quiet };
  const { text, marked } = stripMarker(turn.answer?.markdown ?? '', marker);
  if (turn.awaitsPerson) return { do: 'wait', stage: 'Waiting for you: ChatGPT asks for an approval in its tab' };
  if (turn.blocker?.code === 'choice_needed') return turn.working ? WAIT : onTrouble(given, turn.blocker);
  if (turn.answer && marked) return onWholeText(given, turn.answer, { do: 'accept', text, marked });

  const trouble = troubleIn(view, text);
  if (trouble) return onTrouble(given, trouble);
  return turn.answer ? onUnmarked(given, turn.answer, text) : onUnfinished(given);
}

function troubleIn({ turn, blocker }: TurnInView, text: string): Blocker | undefined {
  if (turn.stopped && !turn.working) return { code: 'stream_failed', detail: "Stop was pressed in dualbrain's tab." };
  if (turn.blocker) return turn.blocker;
  if (turn.answer && turn.oddCard) return STREAM_FAILED;
  // A limit holds back the next message. The answer under way still finishes.
  const isAboutLater = text !== '' || (turn.working && blocker?.code === 'usage_cap') || blocker?.code === 'work_mode';
  return blocker?.code === 'stream_failed' || !isAboutLater ? blocker : undefined;
}

function onTrouble({ view, memory, quiet }: Case, blocker: Blocker): Step {
  const isInTurn = blocker !== view.blocker;
  const patience = view.turn.working ? AFTER.noticeWhileWorking : isInTurn ? AFTER.notice : AFTER.pageNotice;
  if (!quiet.hasLasted(patience)) return WAIT;
  // The server may have finished all the same. Retry is never pressed, as that would ask again.
  const mayRecover = blocker.code === 'stream_failed' && !view.turn.stopped && memory.canReload && !memory.failed;
  return mayRecover ? { do: 'reload', because: 'error' } : { do: 'fail', blocker };
}

/** The text has reached its end, though parts of it may not be drawn yet. */
function onWholeText({ view, memory, quiet }: Case, { unsettled }: AnswerView, accept: Step & { do: 'accept' }): Step {
  if (!unsettled || unsettled === 'parts') {
    if (unsettled && !quiet.hasLasted(AFTER.lateCommentary)) return WAIT;
    return hasWords(accept.text) ? accept : unreadable('The answer holds no text.');
  }
  if (!quiet.hasLasted(AFTER.unmountedCode)) return WAIT;
  if (!view.visible && !memory.revealed) return { do: 'reveal' };
  if (unsettled !== 'reveal' && !view.visible) return { do: 'wait', stage: ASK_TO_SHOW };
  if (unsettled !== 'reveal' && !memory.unfolded) return { do: 'unfold' };
  if (!quiet.hasLasted(AFTER.settling)) return WAIT;
  if (unsettled === 'missing-code') return unreadable('The page has not drawn all the code in the answer.');
  if (!accept.marked && unsettled === 'reveal') return { do: 'fail', blocker: STREAM_FAILED };
  return hasWords(accept.text) ? accept : unreadable('The answer holds no text.');
}

function onUnmarked(given: Case, answer: AnswerView, text: string): Step {
  const { view, memory, quiet } = given;
  if (!view.visible && !memory.revealed) return quiet.hasLasted(AFTER.hiddenAndUnmarked) ? { do: 'reveal' } : WAIT;
  if (!quiet.hasLasted(text ? AFTER.unmarked : AFTER.settling)) return WAIT;
  if (text && memory.broken) return { do: 'fail', blocker: STREAM_FAILED };
  // In a window that stays covered, two loads of the page that agree take the place of seeing it painted.
  const isConfirmed = text !== '' && (view.visible || text === memory.earlierText);
  if (!isConfirmed && memory.canReload && memory.reloads < (text ? 2 : 1)) return { do: 'reload', because: 'doubt' };
  if (!isConfirmed && !view.visible) return { do: 'wait', stage: ASK_TO_SHOW };
  if (memory.broken) return { do: 'fail', blocker: STREAM_FAILED };
  return onWholeText(given, answer, { do: 'accept', text, marked: false });
}

function onUnfinished({ view, memory, quiet }: Case): Step {
  const { working, oddCard } = view.turn;
  const mayReveal = !view.visible && !memory.revealed;
  if (mayReveal && quiet.hasLasted(working ? AFTER.hiddenAndWorking : AFTER.hiddenAndIdle)) return { do: 'reveal' };
  if (memory.awaitsAddress && !memory.searched && quiet.hasLasted(AFTER.lateAddress)) return { do: 'search' };
  if (memory.awaitsAddress && quiet.hasLasted(AFTER.noAddress)) return { do: 'fail', blocker: NOT_TAKEN_UP };
  if (working)
    return memory.canReload && quiet.hasLasted(AFTER.workingInSilence) ? { do: 'reload', because: 'silence' } : WAIT;

  if (memory.failed && quiet.hasLasted(AFTER.pageNotice)) {
    return memory.canReload && memory.reloads < 2
      ? { do: 'reload', because: 'error' }
      : { do: 'fail', blocker: STREAM_FAILED };
  }
  // A page that was loaded in mid-answer may not pick the stream up, so it gets less time at first.
  const silence = memory.sawWork ? AFTER.deadStream : AFTER.settling * 3 ** Math.max(0, memory.reloads - 1);
  if (!quiet.hasLasted(Math.min(silence, AFTER.workingInSilence))) return WAIT;
  if (oddCard) return memory.canReload ? { do: 'reload', because: 'error' } : { do: 'fail', blocker: STREAM_FAILED };
  if (memory.canReload) return { do: 'reload', because: 'silence' };
  return { do: 'wait', stage: view.visible ? 'ChatGPT shows no sign of progress' : ASK_TO_SHOW };
}

function hasWords(markdown: string): boolean {
  return markdown.replaceAll(/!\[[^\]]*\]\([^)]*\)/g, '').trim() !== '';
}

function unreadable(detail: string): Step {
  return { do: 'fail', blocker: { code: 'answer_unreadable', detail } };
}
