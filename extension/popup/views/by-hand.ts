// Finishing a job where the page defeats dualbrain: the person carries the message there, and the answer back.
import { CHATGPT } from '../../../shared/chat-url.ts';
import type { Job } from '../../../shared/job.ts';
import { act, errorAt } from '../actions.ts';
import { type Child, h } from '../dom.ts';
import { draft, edit, typedIn } from '../draft.ts';
import { t } from '../i18n.ts';
import { query } from '../query.ts';
import { button, chatLink, copyButton, errorNotice, exactText, section } from './parts.ts';

/** A paste whose job was finished some other way would otherwise stay for ever. */
const KEPT_ANSWERS = 5;

const loadUnanswered = query('unanswered message');

export function byHand({ id, updatedAt, link, error }: Job): Child {
  const { value: unanswered } = loadUnanswered({ id }, `${id} ${updatedAt}`, updatedAt);
  if (!unanswered) return false;
  const { message, mayBeSent } = unanswered;
  const place = `paste ${id}`;
  const answer = draft.answers[id] ?? '';
  const carry = [
    copyButton(t('copyMessage'), () => message),
    chatLink(link ?? CHATGPT, t(link ? 'openChat' : 'openChatGpt')),
  ];
  const pasteBox = h('textarea', {
    id: 'answer',
    rows: 3,
    value: answer,
    oninput: (event) => keepAnswer(id, typedIn(event)),
  });
  async function finish(): Promise<void> {
    if (await act(place, 'paste answer', { id, answer })) keepAnswer(id, '');
  }
  const steps = h(
    'ol.steps',
    {},
    h(
      'li',
      {},
      h('p', {}, t(mayBeSent ? 'byHandLook' : 'byHandSend')),
      h('div.buttons', {}, ...carry),
      h('details', {}, h('summary', {}, t('exactMessage')), exactText(message)),
    ),
    h(
      'li',
      {},
      h('label', { htmlFor: 'answer' }, t('byHandPaste')),
      pasteBox,
      errorNotice(errorAt(place)),
      h('div.buttons', {}, button(t('useAnswer'), finish, { place, isOff: answer.trim() === '' })),
    ),
  );
  return section(t(error?.code === 'send_by_hand' ? 'byHandNext' : 'byHandTitle'), steps);
}

function keepAnswer(id: string, answer: string): void {
  const others = Object.entries(draft.answers).filter(([job, text]) => job !== id && text !== '');
  edit({ answers: { ...Object.fromEntries(others.slice(1 - KEPT_ANSWERS)), [id]: answer } });
}
