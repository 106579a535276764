import { element, icon, when } from './html.ts';
import { t } from './labels.ts';
import { isClassic, options } from './setup.ts';

export type Slot = 'voice' | 'disabled' | 'send' | 'stop';

const SQUARES = {
  usual: 'M4.5 5.75C4.5 5.06 5.06 4.5 5.75 4.5h8.5c.69 0 1.25.56 1.25 1.25v8.5H4.5z',
  other: 'M5 5h10v10H5z',
};
const STOP_ICON = icon(SQUARES[options.stopIcon]);
const SEND_ICON = icon('M9 16V6.4L5.7 9.7 4.3 8.3 10 2.6l5.7 5.7-1.4 1.4L11 6.4V16z');

function classicButton(slot: Slot): string {
  if (slot === 'voice') {
    return `<button type="button" data-testid="composer-speech-button" aria-label="${t('Start Voice')}">${icon()}</button>`;
  }
  const [name, label] = slot === 'stop' ? ['stop-button', 'Stop streaming'] : ['send-button', 'Send prompt'];
  return `<button id="composer-submit-button" type="${slot === 'stop' ? 'button' : options.sendType}" data-testid="${name}"
    aria-label="${t(label)}" ${when(slot === 'disabled', 'disabled')}>${slot === 'stop' ? STOP_ICON : SEND_ICON}</button>`;
}

function shellButton(slot: Slot): string {
  const start = '<button class="size-token-button-composer bg-composer-primary rounded-full"';
  if (slot === 'stop') return `${start} type="button" aria-label="${t('Stop')}">${STOP_ICON}</button>`;
  if (slot === 'voice') {
    return `${start} type="button" data-state="closed" data-composer-voice-start="true" aria-label="${t('Start Voice')}">${icon()}</button>`;
  }
  return `${start} type="${options.sendType}" aria-label="${t('Send')}" ${when(slot === 'disabled', 'aria-disabled="true"')}>${SEND_ICON}</button>`;
}

export const slotButton = isClassic ? classicButton : shellButton;

/** Turns `button` into another slot's. It stays the same element, so a stale reference to Send can press Stop. */
export function morph(button: HTMLElement, slot: Slot): void {
  const wanted = element(slotButton(slot));
  for (const name of button.getAttributeNames()) button.removeAttribute(name);
  for (const { name, value } of wanted.attributes) button.setAttribute(name, value);
  if (button.localName !== 'button') button.role = 'button';
  button.innerHTML = wanted.innerHTML;
}
