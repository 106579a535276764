import { button, escape, when } from './html.ts';
import { t } from './labels.ts';
import { renderAnswer, renderQuestion } from './markdown.ts';
import { options } from './setup.ts';
import { answerClass, answerText, comparison, extras, isLong, isRunning } from './turn-parts.ts';
import { showsQuestion, textButton, toolRuns, type ShownTurn } from './turn-parts.ts';

type Role = 'user' | 'assistant';

function section(role: Role, id: string, number: number, body: string): string {
  const heading = `<h4 class="sr-only">${t(role === 'user' ? 'You said:' : 'ChatGPT said:')}</h4>`;
  const hooks = `data-testid="conversation-turn-${number}" data-turn="${role}" data-turn-id="${id}"`;
  return `<div data-turn-id-container="${id}" data-is-intersecting="true"><${options.turnTag} ${hooks}>${heading}${body}</${options.turnTag}></div>`;
}

function message(role: Role, id: string, turn: ShownTurn, body: string): string {
  const { roleAttributes } = options;
  const named =
    roleAttributes === 'always' || (roleAttributes === 'when-done' && (role === 'user' || !isRunning(turn)));
  return `<div ${when(named, `data-message-author-role="${role}" data-message-id="${id}"`)}>${body}</div>`;
}

const markdown = (text: string): string => `<div class="markdown prose ${answerClass}">${renderAnswer(text)}</div>`;

function bubble(turn: ShownTurn): string {
  const text =
    options.bubble === 'markdown'
      ? `<div class="markdown">${renderQuestion(turn.question)}</div>`
      : `<div class="whitespace-pre-wrap">${escape(turn.question)}</div>`;
  if (!isLong(turn)) return text;
  const toggle = `<button type="button" data-testid="collapsible-user-message-toggle"><span>${t('Show more')}</span><span hidden>${t('Show less')}</span></button>`;
  return `<div data-testid="collapsible-user-message-root"><div class="clamped" data-testid="collapsible-user-message-content">${text}</div>${toggle}</div>`;
}

function thinking(turn: ShownTurn): string {
  const waiting = isRunning(turn) && !turn.answer && turn.stop;
  const shimmer = `<span class="loading-shimmer">${t(turn.tool ?? (turn.thinking ? 'Pro thinking' : 'Thinking'))}</span>`;
  if (!turn.thinking) return when(waiting, `<div>${shimmer}</div>`);
  const status = waiting ? shimmer + textButton('Answer now') : textButton('Thought for 12s');
  const summary = options.rendersThinking ? markdown(turn.thinking) : escape(turn.thinking);
  return `<div>${status}<div class="text-token-text-secondary">${summary}</div></div>`;
}

/** Commentary is a message like any other until the answer begins. */
function preamble(turn: ShownTurn): string {
  if (!turn.preamble) return '';
  const commentary = message('assistant', `${turn.answerId}-0`, turn, markdown(turn.preamble));
  return turn.answer ? `<div data-interrupted="">${commentary}</div>` : commentary;
}

const COPY = 'data-testid="copy-turn-action-button"';

function reply(turn: ShownTurn): string {
  const answer = (text: string) => when(text, message('assistant', turn.answerId, turn, markdown(text)));
  const actions =
    button(t('Copy response'), COPY) + button(t('Good response'), 'data-testid="good-response-turn-action-button"');
  const body = turn.choices ? comparison(turn.choices, answer) : answer(answerText(turn));
  return (
    thinking(turn) +
    toolRuns(turn) +
    when(!options.splitsReply, preamble(turn)) +
    body +
    extras(turn) +
    when(turn.actions, `<div>${actions}</div>`)
  );
}

/** Two sections. A new reply's turn id is one that later replies get too. */
export function classicTurn(turn: ShownTurn, index: number): { question: string; reply: string } {
  const question = message('user', turn.id, turn, bubble(turn)) + `<div>${button(t('Copy message'), COPY)}</div>`;
  const replyId = isRunning(turn) ? 'request-WEB:0c1d7a52-0' : turn.answerId;
  const split = options.splitsReply && turn.preamble;
  const commentary = when(split, section('assistant', `${turn.answerId}-0`, index * 2 + 2, preamble(turn)));
  return {
    question: when(showsQuestion(turn), section('user', turn.id, index * 2 + 1, question)),
    reply: when(
      !turn.replyPending,
      commentary + section('assistant', replyId, index * 2 + (split ? 3 : 2), reply(turn)),
    ),
  };
}

export function classicPlaceholders({ id, answerId }: ShownTurn): string {
  const box = (key: string) =>
    `<div data-turn-id-container="${key}" data-is-intersecting="false" style="--last-known-height: 80px; height: 80px"></div>`;
  return box(id) + box(answerId);
}
