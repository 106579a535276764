// Each row is a page that stays as it is, and what is then decided at which second.
import { describe, expect, test } from 'vitest';
import { Clock } from '../../native-host/models/chatgpt/clock.ts';
import { describeStep, judge } from '../../native-host/models/chatgpt/judge.ts';
import { WaitState } from '../../native-host/models/chatgpt/wait-state.ts';
import type { TurnInView } from '../../native-host/models/chatgpt/receipt.ts';
import type { ChatRef } from '../../native-host/models/chatgpt/types.ts';
import type { AnswerView, ComposerView, PageView, TurnView } from '../../shared/page-messages.ts';

const MARKER = 'END-7K2M9QXA';
const LINK = 'https://chatgpt.com/c/0000';

type Given = {
  page?: Partial<PageView>;
  turn?: Partial<TurnView>;
  composer?: Partial<ComposerView>;
  chat?: Partial<ChatRef>;
  /** What the turn showed just before. */
  earlier?: Partial<TurnView>;
  /** This tab did not click Send, as after `resume`. */
  reopened?: boolean;
  broken?: boolean;
  wasFrozen?: boolean;
  /** The first wait takes this many seconds, as when the tab freezes or the machine sleeps. */
  stall?: number;
};

function viewOf({ page, turn, composer }: Given): TurnInView {
  const flags = { working: false, unfinished: false, awaitsPerson: false, stopped: false, oddCard: false };
  const idle = { editable: true, formatted: false, attachments: [], mayBeBusy: false, takesPaste: false };
  const quietPage = { visible: true, loaded: true, dialog: false, alert: false, hasEditors: false, lacksChat: false };
  return {
    url: LINK,
    changedAt: 0,
    history: 'finished',
    inferred: [],
    ...quietPage,
    ...page,
    composer: { ...idle, print: { length: 0, hash: 0 }, button: 'none', ...composer },
    turn: { id: '', escapes: 0, ...flags, ...turn },
  };
}

/** The decisions up to the last one, or the first four. No remedy helps, and a reload shows the same page. */
function decisions(given: Given): string {
  let [now, scripts] = [0, 1];
  const view = viewOf(given);
  const quiet = new Clock(() => now);
  const state = new WaitState(given.broken ?? false, given.reopened ? undefined : scripts);
  const chat = { profile: '', tab: '', url: LINK, temporary: false, ...given.chat };
  const see = (turn: TurnView) => state.see(turn, chat, { scripts, wasFrozen: !!given.wasFrozen && scripts === 1 });
  if (given.earlier) see({ ...view.turn, ...given.earlier });

  const steps: string[] = [];
  while (steps.length < 4) {
    see(view.turn);
    quiet.see(scripts);
    const step = judge(view, MARKER, state, quiet);
    if (step.do === 'wait' && quiet.wakeIn < Infinity)
      now = now === 0 && given.stall ? given.stall * 1000 : now + quiet.wakeIn;
    else {
      steps.push(`${now / 1000} s ${describeStep(step)}`);
      if (step.do === 'accept' || step.do === 'fail' || step.do === 'wait') break;
      if (step.do !== 'reload') state.tried.add(step.do);
      else {
        state.noteReload(step.because, step.text);
        scripts++;
      }
    }
  }
  return steps.join(', ');
}

const marked = (more: Partial<AnswerView> = {}) => ({ answer: { markdown: `Yes.\n\n${MARKER}`, ...more } });
const unmarked = (markdown = 'Yes.', more: Partial<AnswerView> = {}) => ({ answer: { markdown, ...more } });
const hidden = { visible: false };
const changed = { inferred: ['turn', 'answer'] };
const working = { working: true };
const temporary = { temporary: true, url: null };
const failed = { blocker: { code: 'stream_failed' } } as const;
const draft = { print: { length: 5, hash: 1 } };

const TABLES: Record<string, [string, Given, string][]> = {
  'an answer that ends with its marker': [
    ['is taken at once on the known signal', { turn: marked() }, '0 s accept'],
    ['in a hidden tab too', { page: hidden, turn: marked() }, '0 s accept'],
    ['and beside an error card', { turn: { ...marked(), ...failed }, broken: true }, '0 s accept'],
    ['waits for commentary to be marked as such', { turn: marked({ unsettled: 'parts' }) }, '2 s accept'],
    ['waits for its reveal', { turn: marked({ unsettled: 'reveal' }) }, '10 s accept'],
    [
      'is never taken in mid-reveal from a hidden tab',
      { page: hidden, turn: marked({ unsettled: 'reveal' }) },
      '1.5 s reveal, 10 s reload: doubt, 11.5 s wait: window_hidden',
    ],
    [
      'must not have lost any text',
      { turn: marked({ unsettled: 'lost-text' }) },
      '1.5 s unfold, 10 s fail: answer_unmarked',
    ],
    ['may have an empty block of code', { turn: marked({ unsettled: 'empty-code' }) }, '1.5 s unfold, 10 s accept'],
    [
      'is refused with code missing',
      { turn: marked({ unsettled: 'missing-code' }) },
      '1.5 s unfold, 10 s fail: answer_unreadable',
    ],
    [
      'needs a window for missing code',
      { page: hidden, turn: marked({ unsettled: 'missing-code' }) },
      '1.5 s reveal, 1.5 s wait: window_hidden',
    ],
    ['is no answer without words', { turn: unmarked(`![a](b)\n\n${MARKER}`) }, '0 s fail: answer_unreadable'],
    [
      'is no answer as one of two',
      { turn: { ...marked(), blocker: { code: 'choice_needed' } } },
      '1 s fail: choice_needed',
    ],
  ],
  'an answer without its marker': [
    ['is taken once two loads agree', { turn: unmarked() }, '3 s reload: doubt, 6 s accept without the marker'],
    [
      'also if the marker is not last',
      { turn: unmarked(`${MARKER}\n\nMore.`) },
      '3 s reload: doubt, 6 s accept without the marker',
    ],
    [
      'or, in a temporary chat, once the signal has held',
      { turn: unmarked(), chat: temporary },
      '3 s accept without the marker',
    ],
    [
      'but not there after a freeze',
      { turn: unmarked(), chat: temporary, wasFrozen: true },
      '10 s fail: stream_failed',
    ],
    ['nor there beside a draft', { turn: unmarked(), chat: temporary, composer: draft }, '10 s fail: stream_failed'],
    ['waits for a link to reload it by', { turn: unmarked(), chat: { url: null } }, '20 s accept without the marker'],
    [
      'waits longer in a tab that may not paint',
      { page: hidden, turn: unmarked() },
      '2 s reveal, 10 s reload: doubt, 13 s accept without the marker',
    ],
    [
      'or if its end was not seen',
      { reopened: true, turn: unmarked() },
      '10 s reload: doubt, 13 s accept without the marker',
    ],
    [
      'or if a draft may hide Stop',
      { composer: draft, turn: unmarked() },
      '10 s reload: doubt, 13 s accept without the marker',
    ],
    ['is refused after the stream broke', { broken: true, turn: unmarked() }, '3 s fail: stream_failed'],
    [
      'is refused in mid-reveal',
      { turn: unmarked('Yes.', { unsettled: 'reveal' }) },
      '3 s reload: doubt, 13 s fail: stream_failed',
    ],
    [
      'is refused beside an odd card',
      { turn: { ...unmarked(), oddCard: true } },
      '1 s reload: error, 2 s fail: stream_failed',
    ],
    ['is refused if it is empty', { turn: unmarked('') }, '10 s reload: doubt, 20 s fail: answer_unreadable'],
  ],
  'an hour in which the page could not run is not stillness': [
    ['for a reveal', { stall: 3600, turn: marked({ unsettled: 'reveal' }) }, '3609.7 s accept'],
    ['for commentary', { stall: 3600, turn: marked({ unsettled: 'parts' }) }, '3601.6 s accept'],
    ['on a changed page', { stall: 3600, page: changed, turn: marked({ isUnsignalled: true }) }, '3602 s accept'],
    ['without the marker', { stall: 3600, turn: unmarked(), chat: temporary }, '3602.4 s accept without the marker'],
    ['for a notice', { stall: 3600, page: { blocker: { code: 'rate_limited' } } }, '3604 s fail: rate_limited'],
  ],
  'on a changed page': [
    ['a marked answer must keep still', { page: changed, turn: marked({ isUnsignalled: true }) }, '2.5 s accept'],
    [
      'and for long, beside what may be Stop',
      { page: changed, composer: { mayBeBusy: true }, turn: marked({ isUnsignalled: true }) },
      '45 s accept',
    ],
    [
      'or beside a draft that may hide Stop',
      { page: changed, composer: draft, turn: marked({ isUnsignalled: true }) },
      '45 s accept',
    ],
    [
      'the known signal does not vouch for an unmarked one',
      { page: changed, turn: unmarked() },
      '10 s reload: doubt, 20 s fail: answer_unmarked',
    ],
    [
      'work that ends with no marker is given up',
      { page: changed, earlier: working },
      '40 s reload: doubt, 50 s fail: answer_unmarked',
    ],
    [
      'with no reload in a temporary chat',
      { page: changed, earlier: working, chat: temporary },
      '40 s fail: answer_unmarked',
    ],
    ['and late, where work has no known sign', { page: changed }, '300 s reload: doubt, 310 s fail: answer_unmarked'],
    [
      'but never while the turn says that it runs',
      { page: changed, earlier: working, turn: { unfinished: true }, chat: temporary },
      '40 s wait: stalled',
    ],
  ],
  'silence never ends the wait': [
    [
      'with Stop showing',
      { turn: working },
      '300 s reload: silence, 600 s reload: silence, 900 s reload: silence, 1200 s reload: silence',
    ],
    [
      'with no Stop, as after a preamble',
      {},
      '40 s reload: silence, 50 s reload: silence, 80 s reload: silence, 170 s reload: silence',
    ],
    ['in a hidden tab at work', { page: hidden, turn: working, chat: temporary }, '120 s reveal, 120 s wait'],
    ['in a hidden tab at rest', { page: hidden, chat: temporary }, '5 s reveal, 40 s wait: window_hidden'],
    [
      'in a tab that was frozen',
      { wasFrozen: true, turn: working },
      '10 s reload: silence, 310 s reload: silence, 610 s reload: silence, 910 s reload: silence',
    ],
    ['while a person must approve', { turn: { awaitsPerson: true } }, '0 s wait: page_needs_approval'],
    ['under a dialog', { page: { blocker: { code: 'dialog_open' } }, turn: working, chat: temporary }, '0 s wait'],
    [
      'under a cap on later messages',
      { page: { blocker: { code: 'usage_cap' } }, turn: working, chat: temporary },
      '0 s wait',
    ],
  ],
  'trouble ends it': [
    ['an error in the turn, after one reload', { turn: failed }, '1 s reload: error, 2 s fail: stream_failed'],
    ['with no reload in a temporary chat', { turn: failed, chat: temporary }, '1 s fail: stream_failed'],
    [
      'an error while Stop shows, late',
      { turn: { ...failed, ...working } },
      '30 s reload: error, 60 s fail: stream_failed',
    ],
    ['a notice on the page', { page: { blocker: { code: 'rate_limited' } } }, '5 s fail: rate_limited'],
    ["a person's Stop", { turn: { stopped: true } }, '1 s fail: stream_failed'],
    ['a card in unknown words', { turn: { oddCard: true }, chat: temporary }, '40 s fail: stream_failed'],
    [
      'a broken stream that shows nothing',
      { broken: true, reopened: true },
      '5 s reload: error, 10 s reload: error, 15 s fail: stream_failed',
    ],
    [
      'a message that never gets a chat',
      { chat: { url: null }, turn: working },
      '20 s search, 60 s fail: outcome_unknown',
    ],
  ],
};

describe.each(Object.entries(TABLES))('%s', (_, rows) => {
  test.each(rows)('%s', (_name, given, expected) => expect(decisions(given)).toBe(expected));
});
