import { button, when } from './html.ts';
import { t } from './labels.ts';
import { composerDecoys } from './mutate.ts';
import { slotButton, type Slot } from './send-slot.ts';
import { isClassic } from './setup.ts';

export type Placement = 'home' | 'thread';

export function composerMarkup(placement: Placement, slot: Slot, editor = ''): string {
  const form = isClassic
    ? 'data-type="unified-composer"'
    : `data-chatgpt-composer="" data-composer-placement="${placement}"`;
  return `<form ${form}>
    <div class="chips" ${when(!isClassic, 'data-composer-attachments=""')}></div>
    <input type="file" hidden multiple accept="image/*,video/*"><input type="file" hidden multiple accept="image/*">
    <input type="file" hidden multiple ${isClassic ? 'id="upload-files"' : `aria-label="${t('Attach files')}"`}>
    <div class="editor">${when(isClassic, '<textarea name="prompt-textarea" style="display: none"></textarea>')}${editor}</div>
    <div class="flex">
      ${button(t('Add files and more'), when(isClassic, 'data-testid="composer-plus-btn"'))}
      <span class="picker"></span>
      ${button(t('Stop dictation'), 'class="dictation" data-state="closed"')}
      <span class="slot">${slotButton(slot)}</span>${composerDecoys()}
    </div>
  </form>`;
}

export function pasteChip(): string {
  const name = t('Pasted text');
  return isClassic
    ? `<div role="group" aria-label="${name}">${button(t('Open pasted text attachment'))}</div>`
    : `<div>${button(name)}${button(`${t('Remove')} ${name}`)}<button type="button">${t('Show in text field')}</button></div>`;
}

export const SUGGESTIONS = '<div role="listbox"><div role="option" aria-selected="true">Canvas</div></div>';
