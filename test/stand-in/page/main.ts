import type { Command } from '../protocol.ts';
import { showRealUrl } from './address.ts';
import { showBlocker } from './blockers.ts';
import { OpenChat } from './open-chat.ts';
import { redesign } from './designs/index.ts';
import { frame, stalePage } from './frame.ts';
import { knownView } from './known-view.ts';
import { follow, report, reportOf } from './network.ts';
import { otherApp } from './other-apps.ts';
import { showChoice } from './picker.ts';
import { boot, options } from './setup.ts';
import { after, inFrame } from './timing.ts';

let chat: OpenChat | undefined;

function mount(): void {
  const { markup } = options;
  if (markup === 'lite' || markup === 'unknown') return document.body.append(otherApp(markup));
  const blocker = options.blocker ?? (location.pathname.includes('/c/') && !boot.chat ? 'load-failure' : null);
  if (options.design) {
    chat = new OpenChat(redesign(options.design));
    return;
  }
  const main = document.body.appendChild(frame()).querySelector('main')!;
  if (options.hiddenCopies) main.append(stalePage());
  if (blocker !== 'challenge' && blocker !== 'load-failure') chat = new OpenChat(knownView);
  if (blocker) showBlocker(blocker);
}

function obey(command: Command): void {
  if (command.do === 'reload') location.reload();
  else if (command.do === 'close') window.close();
  else if (command.do === 'go') location.assign(command.url);
  else if (command.do === 'real-url') showRealUrl(chat?.chatId ?? null);
  else if (command.do === 'type') chat?.view.editor.type(command.text);
  else if (command.do === 'block') showBlocker(command.blocker);
  else if (command.do === 'choose') showChoice(command.account);
}

/** The send slot and the picker report their own clicks. */
function reportClick({ target }: Event): void {
  const control = (target as Element).closest('button, [role=button]');
  if (control && !control.closest('.slot, .picker')) report('click', control.ariaLabel ?? control.textContent);
}

void follow('commands', reportOf('load'), obey);
document.addEventListener('visibilitychange', () => report('visibility', document.visibilityState));
if (!options.design) document.addEventListener('click', reportClick, true);
after(options.mountMs, () =>
  inFrame('mount', () => {
    mount();
    report('mount');
  }),
);
