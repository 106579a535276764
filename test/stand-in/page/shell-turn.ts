import { button, escape, when } from './html.ts';
import { t } from './labels.ts';
import { renderAnswer, renderQuestion } from './markdown.ts';
import { isDil, options } from './setup.ts';
import { answerClass, answerText, comparison, extras, isLong, isRunning } from './turn-parts.ts';
import { showsQuestion, toolRuns, type ShownTurn } from './turn-parts.ts';

const ROOT = `class="MarkdownRoot-rZKhxa ${answerClass}" data-markdown-text-style="assistant-message"`;

/** A line that ends one rendered text of a message and starts the next. */
const NEW_ROOT = '\n:::split\n';

/** `position` counts mounted turns, so it names no turn for good. */
function unit(role: 'user' | 'assistant', position: number, id: string, body: string): string {
  const key = `fallback-turn-${position}:${role === 'user' ? 0 : 2}:${role}`;
  const keys =
    when(options.unitKeys !== 'chatgpt', `data-content-search-unit-key="${key}" `) +
    when(options.unitKeys !== 'content', `data-chatgpt-search-unit-key="${key}" `);
  const heading = `<h4 class="sr-only" data-conversation-role="${role}">${t(role === 'user' ? 'You said:' : 'ChatGPT said:')}</h4>`;
  return `<div ${keys} data-chatgpt-search-message-ids="${id} ${id}">${heading}${body}</div>`;
}

function bubble(turn: ShownTurn): string {
  const text =
    options.bubble === 'markdown'
      ? `<div class="rich-text-user-turn" data-markdown-text-tone="user-message">${renderQuestion(turn.question)}</div>`
      : `<div class="whitespace-pre-wrap">${escape(turn.question)}</div>`;
  const toggle = when(isLong(turn), `<button type="button" data-thread-find-skip="true">${t('Show more')}</button>`);
  return `<div data-user-message-bubble="true"><div class="clamped" data-search-result-target="">${text}</div>${toggle}</div>
    <div class="turn-action-controls">${button(t('Copy message'))}</div>`;
}

/** The reveal's text is not the final one. */
function revealed(text: string): string {
  if (options.reveal === 'behind') return text.slice(0, Math.floor(text.length * 0.6));
  return text.replace(/\p{L}+ /u, '$&$&');
}

function markdown(text: string, turn: ShownTurn): string {
  const animated = when(isRunning(turn), 'data-markdown-animated=""');
  const tone = when(options.tonedAnswer, 'data-markdown-text-tone="primary"');
  const root = (body: string) =>
    `<div ${ROOT} ${tone} ${animated} data-chatgpt-selection-message-id="${turn.answerId}">${body}</div>`;
  if (!isDil)
    return text
      .split(NEW_ROOT)
      .map((part) => root(renderAnswer(part)))
      .join('');
  const reveal = when(turn.revealing || isRunning(turn), 'data-d-streaming-reveal=""');
  const html = renderAnswer(turn.revealing ? revealed(text) : text);
  const contents = `<div data-markdown-copy="contents" class="${answerClass}"><div data-dil-response="" data-dil-message-id="${turn.answerId}" ${reveal}>${html}</div></div>`;
  return options.outerRoot ? root(contents) : contents;
}

function activity(turn: ShownTurn): string {
  const idle = isRunning(turn) && !(turn.answer || turn.thinking || turn.preamble || turn.tool);
  return [
    when(idle, `<div data-response-starting="" role="status">${t('Thinking')}</div>`),
    when(turn.thinking, `<div ${ROOT} data-markdown-text-tone="secondary">${renderAnswer(turn.thinking ?? '')}</div>`),
    toolRuns(turn),
    when(turn.tool, `<div class="group/activity-header">${escape(turn.tool ?? '')}</div>`),
  ].join('');
}

function reply(turn: ShownTurn, position: number): string {
  const message = (text: string) => when(text, unit('assistant', position, turn.answerId, markdown(text, turn)));
  let body = turn.choices ? comparison(turn.choices, message) : message(answerText(turn));
  if (turn.preamble) {
    const commentary = `<div data-local-conversation-item-target-ids="${turn.answerId}-0"><div ${ROOT}>${renderAnswer(turn.preamble)}</div></div>`;
    body = commentary + when(body, `<div data-local-conversation-final-assistant="true">${body}</div>`);
  }
  const actions = ['Copy', 'Rate response', 'Regenerate response'].map((label) => button(t(label))).join('');
  return (
    activity(turn) + body + extras(turn) + when(turn.actions, `<div class="turn-action-controls">${actions}</div>`)
  );
}

export function shellState({ state }: ShownTurn): string | null {
  const { startingState: starting, stoppedState: stopped, failedState: failed } = options;
  return { starting, stopped, failed, in_progress: state, complete: state }[state];
}

export function shellTurn(turn: ShownTurn, position: number): { question: string; reply: string } {
  return {
    question: when(showsQuestion(turn), unit('user', position, turn.id, bubble(turn))),
    reply: when(!turn.replyPending, reply(turn, position)),
  };
}
