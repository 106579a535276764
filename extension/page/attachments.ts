import type { OrderOf } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';
import { chips } from './composer.ts';
import { all } from './dom.ts';
import type { Page } from './page.ts';

export function attach({ editor, selectors }: Page, { name, mediaType, base64 }: OrderOf<'attach'>): void {
  // Hidden earlier pages have file inputs too, and so may a project's page.
  const form = editor?.closest('form');
  const input = form && all<HTMLInputElement>(form, selectors.fileInput).at(-1);
  if (!input) throw new Blocked('upload_failed', 'The probe `fileInput` found no way to attach. Nothing was sent.');
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const transfer = new DataTransfer();
  transfer.items.add(new File([bytes], name, { type: mediaType }));
  input.files = transfer.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}

/** A chip's last button removes it, whatever its label says. */
export function detach(page: Page): void {
  for (const chip of chips(page)) all(chip, 'button').at(-1)?.click();
}
