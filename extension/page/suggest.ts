// Selectors for parts that were found by behaviour. They go into a bug report, so they hold no id and no person's words.
import { all, isDisplayed } from './dom.ts';

const WORD = /^[a-z_][a-z_-]{0,39}$/i;
/** Attributes whose values are the page's vocabulary. */
const VOCABULARY =
  /^(?:role|type|contenteditable|data-[\w-]*(?:testid|role|type|kind|style|component|slot|part|author))$/;
const MAX_DEPTH = 4;

type SelectorTest = (matches: Element[], selector: string) => boolean;

/** The plainest selector whose visible matches pass the test. None reaches into a shadow root. */
export function suggestSelector(element: Element, test: SelectorTest, own = namesFor(element)): string | undefined {
  if (element.getRootNode() !== document) return undefined;
  let paths = own;
  let parent = element.parentElement;
  for (let depth = 0, between = ''; depth <= MAX_DEPTH; depth++) {
    const found = paths.find((selector) => test(all(document, selector).filter(isDisplayed), selector));
    if (found || !parent) return found;
    const steps = between;
    paths = namesFor(parent).flatMap((outer) => own.map((inner) => `${outer} > ${steps}${inner}`));
    between = `${parent.localName} > ${between}`;
    parent = parent.parentElement;
  }
  return undefined;
}

export const suggestUniqueSelector = (element: Element, own?: string[]): string | undefined =>
  suggestSelector(element, (matches) => matches.length === 1, own);

/** One element may be voice, Send and Stop in turn, so its selector must fit none of the `others` that it can be. */
export function suggestControlSelector(control: Element, others: Element[]): string | undefined {
  const tag = control.localName;
  const path = control.querySelector('path[d]')?.getAttribute('d');
  const labels = ['aria-label', 'title'].flatMap((name) => {
    const label = control.getAttribute(name);
    return label && label.length <= 30 ? `${tag}[${name}=${JSON.stringify(label)}]` : [];
  });
  const names = [
    ...namesFor(control),
    ...(path ? [`${tag}:has(> svg path[d^=${JSON.stringify(path.slice(0, 12))}])`] : []),
    ...labels,
  ];
  return suggestUniqueSelector(
    control,
    names.filter((name) => !others.some((other) => other.matches(name))),
  );
}

/** The most telling first. */
function namesFor({ localName, attributes, classList, id }: Element): string[] {
  const named = [...attributes].filter(({ name }) => /^[\w-]+$/.test(name));
  const valued = named.filter(({ name, value }) => VOCABULARY.test(name) && WORD.test(value));
  const classes = [...classList].filter((name) => WORD.test(name));
  return [
    ...valued.filter(({ name }) => name.startsWith('data-')).map(({ name, value }) => `[${name}="${value}"]`),
    ...named.filter(({ name }) => name.startsWith('data-')).map(({ name }) => `[${name}]`),
    ...(WORD.test(id) ? [`#${id}`] : []),
    ...valued
      .filter(({ name }) => !name.startsWith('data-'))
      .map(({ name, value }) => `${localName}[${name}="${value}"]`),
    ...classes.slice(0, 4).map((name) => `${localName}.${name}`),
    localName,
  ];
}
