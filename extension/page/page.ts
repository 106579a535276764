import type { Generation } from '../../shared/page-messages.ts';
import { all, isDisplayed, outermost } from './dom.ts';
import type { Selectors, Tables } from './selectors.ts';

/** The page's main parts at this instant. React replaces elements at will, so none is kept across a task. */
export type Page = {
  generation?: Generation;
  selectors: Selectors;
  editor?: HTMLElement;
  turns: HTMLElement[];
};

export function readPage(tables: Tables): Page {
  const pages = (['shell', 'classic'] as const).map((generation) => readAs(generation, tables[generation]));
  const known = pages.find(({ editor }) => editor) ?? pages.find(({ turns }) => turns.length > 0);
  return known ?? { selectors: tables.shell, turns: [] };
}

/** The matches that a person could see, which leaves out the hidden copies of earlier pages. */
export function shown(selectors: Selectors, selector: string, root: ParentNode = document): HTMLElement[] {
  return all(root, selector).filter((element) => !element.closest(selectors.inactivePage) && isDisplayed(element));
}

function readAs(generation: Generation, selectors: Selectors): Page {
  // Code blocks and writing blocks in answers are editors too.
  const editors = shown(selectors, selectors.editor).filter((editor) => !editor.closest(selectors.turn));
  const editor = editors.find((candidate) => !(candidate instanceof HTMLTextAreaElement)) ?? editors[0];
  return { generation, selectors, editor, turns: outermost(shown(selectors, selectors.turn)) };
}
