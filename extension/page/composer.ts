import { canonical, fingerprint } from '../../shared/fingerprint.ts';
import type { AttachmentState, ComposerText, ComposerView, Insertion } from '../../shared/page-messages.ts';
import { all, isEnabled, outermost, within } from './dom.ts';
import { type Page, shown } from './page.ts';
import { linesOf } from './tree.ts';

export function readComposer(page: Page): ComposerView | undefined {
  const { editor, selectors } = page;
  if (!editor) return undefined;
  const send = sendButton(page);
  return {
    editable: editor instanceof HTMLTextAreaElement ? !editor.readOnly && !editor.disabled : editor.isContentEditable,
    print: fingerprint(composerText(page)),
    formatted: editor.querySelector(`${selectors.editorLink}, ${selectors.formatting}`) !== null,
    attachments: chips(page).map((chip) => chipState(page, chip)),
    button: stopButton(page) ? 'stop' : !send ? 'none' : isEnabled(send) ? 'send' : 'disabled',
  };
}

export function chips(page: Page): HTMLElement[] {
  return outermost(controls(page, page.selectors.attachment));
}

function chipState({ selectors }: Page, chip: Element): AttachmentState {
  return within(chip, selectors.alert) ? 'failed' : within(chip, selectors.uploading) ? 'busy' : 'ready';
}

export function composerText({ editor, selectors }: Page): string {
  if (!editor) return '';
  if (editor instanceof HTMLTextAreaElement) return editor.value;
  return linesOf(editor, {
    isLine: (element) => element === editor || /^(?:p|div|pre|li|h\d)$/.test(element.localName),
    skip: (element) => element.matches(selectors.editorFurniture),
  });
}

export function readDraft(page: Page): ComposerText {
  const links = page.editor
    ? outermost(all(page.editor, page.selectors.editorLink)).map((link) => link.textContent)
    : [];
  return { text: canonical(composerText(page)), links };
}

/** Whether the page may yet restore a draft. Only entries that are named for drafts are looked at. */
export function hasStoredDraft(): boolean {
  const entries = Object.keys(localStorage).flatMap((key) => (/draft/i.test(key) && localStorage.getItem(key)) || []);
  return entries.some((entry) => !/^(?:""|\[\]|\{\}|null)$|"drafts":\[\]/.test(entry));
}

export function stopButton(page: Page): HTMLElement | undefined {
  return controls(page, page.selectors.stop)[0];
}

export function sendButton(page: Page): HTMLElement | undefined {
  return controls(page, page.selectors.send).findLast((button) => !button.matches(page.selectors.stop));
}

/** Edits as a person's keyboard would, so that the page's own model of the text follows. */
export function clearComposer(page: Page): void {
  if (composerText(page) !== '' && selectAll(page)) document.execCommand('delete');
}

export function typeText(page: Page, text: string, method: Insertion): void {
  if (!selectAll(page)) return;
  if (method === 'text' || page.editor instanceof HTMLTextAreaElement) document.execCommand('insertText', false, text);
  else document.execCommand('insertHTML', false, literalHtml(text));
}

/** The page marks pasted text with this span, and sends such text without escaping it. */
function literalHtml(text: string): string {
  const span = document.createElement('span');
  span.setAttribute('data-prompt-literal-paste', '');
  span.style.whiteSpace = 'pre-wrap';
  span.innerText = text;
  return span.outerHTML;
}

/** False if the editor would not take the focus, as behind a modal dialog. A command would then land elsewhere. */
function selectAll({ editor }: Page): boolean {
  editor?.focus({ preventScroll: true });
  return editor === document.activeElement && document.execCommand('selectAll');
}

function controls({ editor, selectors }: Page, selector: string): HTMLElement[] {
  if (!editor) return [];
  return shown(selectors, selector, editor.closest('form') ?? document).filter((one) => !one.closest(selectors.turn));
}
