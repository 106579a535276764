// Parts of a turn that the classic page and the shell have in common.
import type { Turn } from '../protocol.ts';
import { escape, when } from './html.ts';
import { t } from './labels.ts';
import { isClassic, options } from './setup.ts';

/** A turn, with what only this page knows about it. */
export type ShownTurn = Turn & { replyPending?: boolean; revealing?: boolean };

const LONG_QUESTION = 600;

export const isLong = ({ question }: Turn): boolean => question.length > LONG_QUESTION;
export const isRunning = ({ state }: Turn): boolean => state === 'starting' || state === 'in_progress';
export const answerClass = when(options.unrenderedAnswers, 'unrendered');
export const textButton = (label: string, attributes = ''): string =>
  `<button type="button" ${attributes}>${t(label)}</button>`;

export function showsQuestion({ answer }: Turn): boolean {
  return options.bubble !== 'absent' && !(options.bubble === 'dropped' && answer);
}

/** The answer's Markdown, with a failure that is dressed as part of it. */
export function answerText({ answer, failure }: Turn): string {
  return failure?.as === 'markdown' ? `${answer}\n\n${failure.text}` : answer;
}

function failureMarkup({ failure }: Turn): string {
  if (!failure) return '';
  const retry = when(failure.retry !== false, textButton(failure.button ?? 'Retry'));
  const text = escape(failure.text);
  if (failure.as === 'markdown') return retry;
  if (failure.as === 'callout') return `<aside role="alert"><div>${text}</div>${retry}</aside>`;
  if (failure.as === 'activity') return `<div class="group/activity-header"><span>${text}</span></div>`;
  if (failure.as === 'thinking')
    return `<div><button type="button" aria-expanded="false">${text}</button>${retry}</div>`;
  return `<div class="rounded-2xl border" ${when(failure.as === 'alert', 'role="alert"')}><div>${text}</div>${retry}</div>`;
}

/** The classic page labels a panel "Analyzed", and the shell draws it as a row of activity. What is inside is invented. */
export function toolRuns({ runs = [] }: Turn): string {
  const panels = runs.map(({ code, output }) => {
    const toggle = `<button type="button" aria-expanded="true">${isClassic ? 'Analyzed' : 'Ran a command'}</button>`;
    const body = `<pre><code class="language-python">${escape(code)}</code></pre><pre>${escape(output)}</pre>`;
    return `<div ${when(!isClassic, 'class="group/activity-header"')}>${toggle}<div>${body}</div></div>`;
  });
  return panels.join('');
}

/** What follows the answer's text. */
export function extras(turn: Turn): string {
  const approval = `<div data-codex-approval-surface="true"><p>${t('Allow ChatGPT to use this tool?')}</p>${textButton('Allow')}${textButton('Deny')}</div>`;
  return [
    when(
      turn.image,
      `<div data-testid="generated-image-gallery"><img alt="${t('Generated image')}" width="256" height="256" src="data:,"></div>`,
    ),
    when(turn.approval, approval),
    when(
      turn.reconnecting,
      `<div role="status"><span class="text-chatgpt-recovery">${t('Connection interrupted. Waiting for the complete answer')}</span></div>`,
    ),
    when(turn.asks, `<div role="status">${t('Waiting for your answer')}</div>`),
    when(turn.cutOff, textButton('Continue generating')),
    failureMarkup(turn),
  ].join('');
}

export function questionCard(question: string): string {
  const choice = (label: string) => textButton(label, 'role="radio" aria-checked="false"');
  return `<div data-codex-composer-request-navigation="" data-user-input-auto-resolution="">
    <p>${escape(question)}</p><div role="radiogroup">${choice('Yes')}${choice('No')}</div></div>`;
}

export function comparison(choices: string[], render: (markdown: string) => string): string {
  if (options.comparison === 'tabs') {
    const buttons = (...labels: string[]) => `<div>${labels.map((label) => textButton(label)).join('')}</div>`;
    return buttons('Option 1', 'Option 2') + render(choices[0]!) + buttons('I prefer this option', 'Skip');
  }
  const prefer = textButton('I prefer this response', 'data-testid="paragen-prefer-response-button"');
  return `<div class="flex">${choices.map((choice) => `<div>${render(choice)}${prefer}</div>`).join('')}</div>`;
}
