import type { Generation } from '../../shared/page-messages.ts';
import { all, isDisplayed, outermost } from './dom.ts';
import type { Selectors, Tables } from './selectors.ts';

/** The page's main parts at this instant. React replaces elements at will, so none is trusted across a task. */
export type Page = {
  generation?: Generation;
  selectors: Selectors;
  editor?: HTMLElement;
  /** No selector found the editor. */
  isEditorInferred?: boolean;
  turns: HTMLElement[];
};

/** `inferEditor` is asked only if the `editor` probe misses in both generations. */
export function readPage(tables: Tables, inferEditor: (selectors: Selectors) => HTMLElement | undefined): Page {
  const pages = (['shell', 'classic'] as const).map((generation) => readAs(generation, tables[generation]));
  const known = pages.find(({ editor }) => editor);
  if (known) return known;
  const hasHooks = ({ selectors }: Page): boolean => shown(selectors, selectors.picker).length > 0;
  const page = pages.find(({ turns }) => turns.length > 0) ??
    pages.find(hasHooks) ?? { selectors: tables.shell, turns: [] };
  const editor = inferEditor(page.selectors);
  return { ...page, editor, isEditorInferred: editor !== undefined };
}

/** The matches that a person could see, which leaves out the hidden copies of earlier pages. */
export function shown(selectors: Selectors, selector: string, root: ParentNode = document): HTMLElement[] {
  return all(root, selector).filter((element) => !element.closest(selectors.inactivePage) && isDisplayed(element));
}

/** The visible matches in the editor's form, or anywhere outside the turns if it has none. */
export function inComposer({ editor, selectors }: Page, selector: string): HTMLElement[] {
  if (!editor) return [];
  return shown(selectors, selector, editor.closest('form') ?? document).filter((one) => !one.closest(selectors.turn));
}

function readAs(generation: Generation, selectors: Selectors): Page {
  // Code blocks and writing blocks in answers are editors too.
  const editors = shown(selectors, selectors.editor).filter((editor) => !editor.closest(selectors.turn));
  const editor = editors.find((candidate) => !(candidate instanceof HTMLTextAreaElement)) ?? editors[0];
  return { generation, selectors, editor, turns: outermost(shown(selectors, selectors.turn)) };
}
