import type { Blocker, Refusal } from '../protocol.ts';
import { element, when } from './html.ts';
import { t } from './labels.ts';
import { isClassic, options } from './setup.ts';

function dialog(name: string | null, heading: string, text: string, action: string): void {
  const hooks = name ? `id="${name}" data-testid="${name}"` : '';
  const modal = element(`<div ${hooks}><div role="dialog" ${when(name, 'aria-modal="true"')} data-state="open">
    <h2>${t(heading)}</h2><p>${t(text)}</p><button type="button">${t(action)}</button></div></div>`);
  const app = document.getElementById('app')!;
  app.setAttribute('aria-hidden', 'true');
  app.inert = options.inertUnderDialog;
  modal.querySelector('button')!.addEventListener('click', () => {
    modal.remove();
    app.removeAttribute('aria-hidden');
    app.inert = false;
  });
  document.body.append(modal);
}

function besideComposer(html: string): void {
  [...document.querySelectorAll('.surface')].at(-1)?.lastElementChild?.before(element(html));
}

const errorCard = (text: string) => besideComposer(`<div role="alert" class="rounded-2xl border">${t(text)}</div>`);

const SHOW: Record<Blocker | Refusal, () => void> = {
  challenge() {
    document.title = 'Just a moment...';
    document.body.innerHTML = `<div class="main-wrapper"><h1>chatgpt.com</h1><p>${t('Verify you are human by completing the action below.')}</p>
      <form id="challenge-form"><iframe src="https://challenges.cloudflare.com/turnstile/"></iframe></form></div>`;
  },
  'load-failure'() {
    const notice = `<div><p>${t('Unable to load conversation')}</p><button type="button">${t('Retry')}</button></div>`;
    document.querySelector('main')!.innerHTML = notice;
  },
  'rate-limit': () =>
    dialog(
      isClassic ? 'modal-conversation-history-rate-limit' : null,
      'Too many requests',
      'You’re making requests too quickly. Please wait a few minutes before trying again.',
      'Got it',
    ),
  onboarding: () => dialog('modal-onboarding', 'Tips for getting started', 'Ask away.', 'Okay, let’s go'),
  subscription: () =>
    dialog('modal-subscription-failure', 'Failed to load subscription', 'Something went wrong.', 'Close'),
  'session-expired': () =>
    dialog(null, 'Your session has expired', 'Please log in again to continue using the app.', 'Log in'),
  'plan-limit': () =>
    besideComposer(`<aside><h3>${t("You've hit the Free plan limit for GPT-6.")}</h3>
      <p>${t('Responses will use another model until your limit resets.')}</p><button type="button">${t('Get Plus')}</button></aside>`),
  'message-too-long': () =>
    errorCard('The message you submitted was too long, please reload the conversation and submit something shorter.'),
  'conversation-too-long': () => errorCard('The conversation is too long, please start a new one.'),
  // These show in the sidebar and in the picker.
  'signed-out'() {},
  'usage-cap'() {},
};

export function showBlocker(blocker: Blocker | Refusal): void {
  SHOW[blocker]();
}
