import type { AttachmentState, OrderOf } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';
import { labelOf, partsNear } from './controls.ts';
import { all, outermost, within } from './dom.ts';
import { isButton, isConcealed } from './appearance.ts';
import { inComposer, type Page } from './page.ts';
import { ancestors, descendants, wordsOf } from './tree.ts';

/** The files in the composer. Where the `attachment` probe misses, ours are known by their names. */
export class ComposerFiles {
  /** Of the files that were handed over for this message. */
  readonly names: string[] = [];
  areInferred = false;

  read(page: Page): AttachmentState[] {
    const { editor, selectors } = page;
    const stateOf = (parts: Element[]): AttachmentState => {
      const holds = (selector: string): boolean => parts.some((part) => within(part, selector));
      return holds(selectors.alert) ? 'failed' : holds(selectors.uploading) ? 'busy' : 'ready';
    };
    const chips = knownChips(page);
    if (!editor || this.names.length === 0 || chips.some(isChip)) return chips.map((chip) => stateOf([chip]));
    const parts = partsNear(editor)
      .filter((part) => !isConcealed(part))
      .flatMap((part) => [part, ...descendants(part, isConcealed)]);
    const shown = this.names.filter((name) => parts.some((part) => mentions(part, name)));
    this.areInferred ||= shown.length > 0;
    return shown.map(() => stateOf(parts));
  }

  attach({ editor, selectors }: Page, { name, mediaType, base64 }: OrderOf<'attach'>): void {
    // The nearest inputs are the composer's. Hidden earlier pages have some too, and so may a project's page.
    const inputsIn = (root: Element): Element[] => descendants(root).filter((one) => one.matches(selectors.fileInput));
    const holder = editor && (editor.closest('form') ?? ancestors(editor).find((one) => inputsIn(one).length > 0));
    const input = holder && (inputsIn(holder).at(-1) as HTMLInputElement | undefined);
    if (!input) throw new Blocked('upload_failed', 'The probe `fileInput` found no way to attach. Nothing was sent.');
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const transfer = new DataTransfer();
    transfer.items.add(new File([bytes], name, { type: mediaType }));
    if (!this.names.includes(name)) this.names.push(name);
    input.files = transfer.files;
    for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
  }

  /** A chip's last button removes it, whatever its label says. In a chip of unknown bounds, it must name the file. */
  detach(page: Page): void {
    const chips = knownChips(page).filter(isChip);
    for (const chip of chips) all(chip, 'button').at(-1)?.click();
    if (chips.length > 0 || !page.editor) return;
    const buttons = partsNear(page.editor).flatMap((part) => descendants(part).filter(isButton)) as HTMLElement[];
    for (const name of this.names) buttons.findLast((button) => mentions(button, name))?.click();
  }
}

/** The probe also matches the buttons of a chip that it does not know. */
const isChip = (match: Element): boolean => match.localName !== 'button';

function knownChips(page: Page): HTMLElement[] {
  return outermost(inComposer(page, page.selectors.attachment));
}

/** The page may add a counter to a name, or change its extension. */
function mentions(element: Element, name: string): boolean {
  const stem = name.replace(/\.\w+$/, '');
  const words = `${labelOf(element)} ${element.getAttribute('alt')} ${wordsOf(element)}`;
  return words.split(stem).some((rest, index) => index > 0 && /^ ?(?:\([^)]*\))?\.\w+/.test(rest));
}
