// Pages that take a message, and that a tool should not send one to.
import type { Submission } from '../protocol.ts';
import { element } from './html.ts';
import { t } from './labels.ts';
import { notify, report } from './network.ts';
import { boot } from './setup.ts';

const APPS = {
  lite: () => `<div id="app"><header><a href="/auth/login">${t('Log in')}</a></header><main><ol></ol>
    <form><textarea class="field" id="mobile-composer-prompt" placeholder="${t('Ask anything')}"></textarea>
    <button type="submit" data-composer-submit="" aria-label="${t('Send')}">↑</button></form></main></div>`,
  unknown: () => `<div id="app"><main><div data-nova-feed=""></div>
    <div data-nova-prompt=""><div class="field" contenteditable="true" data-lexical-editor="true"><p><br></p></div>
    <button data-nova-go="">↑</button></div></main></div>`,
};

export function otherApp(name: keyof typeof APPS): HTMLElement {
  const app = element(APPS[name]());
  const field = app.querySelector<HTMLElement>('.field')!;
  const text = () => (field instanceof HTMLTextAreaElement ? field.value : field.innerText);
  field.addEventListener('input', () => report('input', `${text().length}`));
  app.querySelector('button')!.addEventListener('click', (event) => {
    event.preventDefault();
    const place = { chatId: null, temporary: false, project: null, visibility: document.visibilityState };
    const message = { turnId: crypto.randomUUID(), text: text(), attachments: [], files: [], merged: false };
    notify('conversation', { ...boot.account, ...place, ...message, mode: 'chat' } satisfies Submission);
  });
  return app;
}
