// Editors, whichever way they are made: finding them, reading them, and typing as a person would.
import { fingerprint } from '../../shared/fingerprint.ts';
import type { InsertionMethod } from '../../shared/page-messages.ts';
import { all, outermost } from './dom.ts';
import { isVisible } from './appearance.ts';
import type { Selectors } from './selectors.ts';
import { ancestors, descendants, isNonText, linesOf, parentOf } from './tree.ts';
import { nextTask } from './waiting.ts';

/** It has the shape of a marker, so if the page should save it as a draft, it is known for ours. */
export const SAMPLE_WORD = 'END-00000000';
const MANY_LINES = 100;
const PASTE_MARK = 'data-prompt-literal-paste';
const EDITOR = 'textarea, [contenteditable]';

/** The visible editors outside known turns, locked ones included. */
export function findEditors(selectors: Selectors): HTMLElement[] {
  const skip = (element: Element): boolean =>
    isNonText(element) || element.matches(selectors.turn) || (parentOf(element) as HTMLElement)?.isContentEditable;
  return descendants(document, skip).filter((one) => one.matches(EDITOR) && isVisible(one)) as HTMLElement[];
}

export function isEditable(editor: HTMLElement): boolean {
  return editor instanceof HTMLTextAreaElement ? !editor.readOnly && !editor.disabled : editor.isContentEditable;
}

export const isProseMirror = (editor: Element): boolean => editor.matches('.ProseMirror');

export function editorText(selectors: Selectors, editor: HTMLElement): string {
  if (editor instanceof HTMLTextAreaElement) return editor.value;
  return linesOf(editor, {
    isLine: (element) => element === editor || /^(?:p|div|pre|li|h\d)$/.test(element.localName),
    skip: (element) => element.matches(selectors.editorFurniture),
  });
}

/** Whatever it is called, a link is an element that has its own text in an attribute. */
export function editorLinks(selectors: Selectors, editor: HTMLElement): HTMLElement[] {
  const repeatsItsText = ({ attributes, textContent }: Element): boolean =>
    /^\S+[.:]\S+$/.test(textContent) && [...attributes].some(({ value }) => value.includes(textContent));
  return outermost(
    all(editor, `${selectors.editorLink}, span`).filter(
      (one) => one.matches(selectors.editorLink) || repeatsItsText(one),
    ),
  );
}

/** What an editor and its wrappers are called. A page that builds its composer anew keeps most of that. */
export function traitsOf(editor: Element): number[] {
  const traits = ancestors(editor)
    .slice(0, 3)
    .flatMap(({ localName, classList, attributes }, depth) => {
      const pairs = [...attributes]
        .filter(({ name }) => name !== 'class')
        .flatMap(({ name, value }) => [name, `${name}=${value}`]);
      return [localName, ...classList, ...pairs].map((trait) => `${depth} ${trait}`);
    });
  return traits.map((trait) => fingerprint(trait).hash);
}

/** The one editor that is most like `traits`, and shares at least half of them. */
export function mostSimilarEditor(editors: HTMLElement[], traits: number[]): HTMLElement | undefined {
  const scores = editors.map((editor) => traitsOf(editor).filter((trait) => traits.includes(trait)).length);
  const best = Math.max(traits.length / 2, ...scores);
  const closest = editors.filter((_, index) => scores[index] === best);
  return closest.length === 1 ? closest[0] : undefined;
}

export function clearEditor(selectors: Selectors, editor: HTMLElement): void {
  if (editorText(selectors, editor) === '' || !selectAll(editor)) return;
  if (announce(editor, 'deleteContentBackward')) document.execCommand('delete');
}

/** Replaces the text through the editing commands, so that the page's own model of it follows. */
export function typeText(editor: HTMLElement, text: string, method: InsertionMethod, mark = pasteMark()): void {
  if (!selectAll(editor)) return;
  if (method === 'paste') paste(editor, text);
  else if (method === 'text') {
    if (!announce(editor, 'insertText', text)) return;
    // The command fires an event for each line, and an editor that redraws at each would stall for minutes.
    const isPasted = !isProseMirror(editor) && text.split('\n').length > MANY_LINES && paste(editor, text);
    if (!isPasted) document.execCommand('insertText', false, text);
  } else if (editor instanceof HTMLTextAreaElement) {
    // `insertText` takes time for each line.
    editor.value = text;
    editor.dispatchEvent(new InputEvent('input', { inputType: 'insertFromPaste', bubbles: true, composed: true }));
  } else document.execCommand('insertHTML', false, literalHtml(text, mark));
}

/** False if the editor has no handler for it, as the browser acts on no paste that a script makes. */
function paste(editor: HTMLElement, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !editor.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** The page marks pasted text with this span, and neither links nor escapes such text. */
function pasteMark(): HTMLElement {
  const span = document.createElement('span');
  span.setAttribute(PASTE_MARK, '');
  return span;
}

/** If the editor has dropped that mark, pastes a word to see whether it has another, and types the text with that. */
export async function retypeWithOwnMark(selectors: Selectors, editor: HTMLElement, text: string): Promise<void> {
  const isHeld = (wanted: string): boolean => editorText(selectors, editor).replaceAll('\u00a0', ' ') === wanted;
  if (editor instanceof HTMLTextAreaElement || editor.querySelector(`[${PASTE_MARK}]`)) return;
  if (!/:\/\/|www\./.test(text) || !isHeld(text)) return;
  typeText(editor, SAMPLE_WORD, 'paste');
  const mark = isHeld(SAMPLE_WORD) ? editor.querySelector('span')?.cloneNode() : undefined;
  typeText(editor, text, 'html', mark as HTMLElement | undefined);
  await nextTask();
}

function literalHtml(text: string, span: HTMLElement): string {
  span.style.whiteSpace = 'pre-wrap';
  span.innerText = text;
  return span.outerHTML;
}

/** Commands fire no `beforeinput`, which is all that some editors listen to. False if the editor has acted on it. */
function announce(editor: HTMLElement, inputType: string, data?: string): boolean {
  if (isProseMirror(editor)) return true;
  const init = { inputType, data, bubbles: true, cancelable: true, composed: true };
  return editor.dispatchEvent(new InputEvent('beforeinput', init));
}

/** False if the editor would not take the focus, as behind a modal dialog. A command would then land elsewhere. */
function selectAll(editor: HTMLElement): boolean {
  editor.focus({ preventScroll: true });
  const hasFocus = editor === (editor.getRootNode() as Document).activeElement;
  if (!hasFocus) return false;
  document.execCommand('selectAll');
  // The browser would tell the editor only in a later task.
  document.dispatchEvent(new Event('selectionchange'));
  return true;
}
