// Only on request: the check opens a tab at chatgpt.com, which a glance at the popup must not do.
import { CHATGPT } from '../../../shared/chat-url.ts';
import { act, errorAt, isBusy } from '../actions.ts';
import { h, type View } from '../dom.ts';
import { type MessageKey, t } from '../i18n.ts';
import { redraw } from '../screen.ts';
import { button, chatLink, errorNotice } from './parts.ts';

const PLACE = 'sign-in';

let finding: MessageKey = 'firstRunSignIn';

export function signInCheck(): View {
  const error = errorAt(PLACE);
  const words = t(isBusy(PLACE) ? 'checkingSignIn' : finding);
  return h(
    'div.sign-in',
    {},
    errorNotice(error, 'warn') || h('p.hint', { role: 'status' }, words),
    h(
      'div.buttons',
      {},
      error && chatLink(CHATGPT, t('openChatGpt')),
      button(t('checkSignIn'), check, { place: PLACE }),
    ),
  );
}

async function check(): Promise<void> {
  const page = await act(PLACE, 'check sign-in', {});
  finding = page ? (page.signedIn ? 'signedIn' : 'signInUnclear') : 'firstRunSignIn';
  redraw();
}
