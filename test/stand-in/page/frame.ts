// What surrounds the conversation: the sidebar, the Chat and Work switch, and pages that stay mounted unseen.
import { finishedTurn, newTurn, pathOf } from '../protocol.ts';
import { composerMarkup } from './composer-markup.ts';
import { button, element, when } from './html.ts';
import { t } from './labels.ts';
import { sidebarDecoys } from './mutate.ts';
import { boot, isClassic, isTemporary, options } from './setup.ts';
import { Thread } from './thread.ts';

export let mode = boot.chat?.work ? 'work' : options.mode;

function accountControls(): string {
  if (options.blocker !== 'signed-out') {
    return button(t('Open profile menu'), when(isClassic, 'data-testid="accounts-profile-button"'));
  }
  return `<button data-testid="login-button">${t('Log in')}</button><button data-testid="signup-button">${t('Sign up for free')}</button>`;
}

function chatLink({ id, title, project, work }: (typeof boot.recent)[number]): string {
  const current = id === boot.chat?.id;
  const badge = when(work || (current && mode === 'work'), `<span class="shrink-0 text-xs">${t('Work')}</span>`);
  return `<a class="__menu-item" href="${pathOf(id, project)}" ${when(current, 'data-active="" aria-current="page"')}>
    <span class="flex items-center"><span dir="auto">${title}</span>${badge}</span></a>`;
}

function sidebar(): string {
  if (options.sidebar === 'text') return `<div>${boot.recent.map(({ title }) => `<div>${title}</div>`).join('')}</div>`;
  return `<nav aria-label="${t('Chat history')}">${boot.recent.map(chatLink).join('')}${accountControls()}</nav>`;
}

export function frame(): HTMLElement {
  const personalized = `<button role="switch" aria-checked="true">${t('Personalized')}</button>`;
  return element(`<div id="app">
    <div class="rail">${sidebar()}${sidebarDecoys()}</div>
    <main id="main">${when(isTemporary, `<header>${t('Temporary Chat')}${personalized}</header>`)}</main>
    <div class="sr-only" role="alert" aria-live="assertive">${t('Chat history loaded')}</div>
  </div>`);
}

export function modeSwitch(): HTMLElement {
  const isRadio = options.modeSwitch === 'radios';
  const option = (name: string) => `<button type="button" ${when(isRadio, 'role="radio"')}>${t(name)}</button>`;
  const role = isRadio ? 'role="radiogroup"' : `role="group" aria-label="${t('Composer mode')}"`;
  const group = element(`<div ${role}>${option('Chat')}${option('Work')}</div>`);
  const select = (chosen: typeof mode) => {
    mode = chosen;
    const state = isRadio ? 'aria-checked' : 'aria-pressed';
    group.children[0]!.setAttribute(state, `${mode === 'chat'}`);
    group.children[1]!.setAttribute(state, `${mode === 'work'}`);
  };
  group.children[0]!.addEventListener('click', () => select('chat'));
  group.children[1]!.addEventListener('click', () => select('work'));
  select(mode);
  return group;
}

export function surface(...children: HTMLElement[]): HTMLElement {
  const hooks = when(!isClassic, 'data-app-shell-page-surface="" data-app-shell-active-page="true"');
  const page = element(`<div class="surface" ${hooks}></div>`);
  page.append(...children);
  return page;
}

export function hide(page: HTMLElement): HTMLElement {
  page.style.display = 'none';
  if (!isClassic) page.setAttribute('data-app-shell-active-page', 'false');
  return page;
}

/** A chat that was left in mid-answer. */
export function stalePage(): HTMLElement {
  const thread = new Thread();
  const running = { ...newTurn(crypto.randomUUID(), 'A stale question'), state: 'in_progress' as const };
  thread.draw([finishedTurn('An old question', 'An old answer.\n\nEND-0LDT0KEN'), running]);
  const editor = `<div class="ProseMirror" contenteditable="true" role="textbox" aria-multiline="true" data-composer-markdown=""><p><br></p></div>`;
  return hide(surface(thread.element, element(composerMarkup('thread', 'stop', editor))));
}
