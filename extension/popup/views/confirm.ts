import { h, render } from '../dom.ts';
import { t } from '../i18n.ts';

export type Question = { title: string; subject: string; consequence: string; yes: string };

/** The focus starts on Cancel, so that a stray Enter grants nothing. */
export function confirm({ title, subject, consequence, yes }: Question): Promise<boolean> {
  const dialog = document.documentElement.appendChild(document.createElement('dialog'));
  dialog.ariaLabel = title;
  render(dialog, [
    h('h2', {}, title),
    h('p.path', {}, subject),
    h('p', {}, consequence),
    h(
      'div.buttons',
      {},
      h('button.button', { autofocus: true, onclick: () => dialog.close() }, t('cancel')),
      // The second half of a double click was not meant for this button.
      h('button.button.danger', { onclick: ({ detail }) => detail < 2 && dialog.close('yes') }, yes),
    ),
  ]);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
  });
}
