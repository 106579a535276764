// Selectors for parts that were found by behaviour. They go into a bug report, so they hold no id and no person's words.
import { all, isDisplayed } from './dom.ts';
import type { InferredExchange } from './inferred-exchange.ts';
import { childrenOf, commonAncestor, encloses, parentOf } from './tree.ts';

const WORD = /^[a-z_][a-z_-]{0,39}$/i;
/** Attributes whose values are the page's vocabulary. */
const VOCABULARY =
  /^(?:role|type|contenteditable|data-[\w-]*(?:testid|role|type|kind|style|component|slot|part|author))$/;
const MAX_DEPTH = 4;

type SelectorTest = (matches: Element[], selector: string) => boolean;

/** The plainest selector whose visible matches pass the test. None reaches into a shadow root. */
function suggestSelector(element: Element, test: SelectorTest, own = namesFor(element)): string | undefined {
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

/** Selectors for the probes `turn`, `question` and `answer`, where one can tell such a part from the rest. */
export function suggestForExchange(
  { question, answer }: InferredExchange,
  editor?: Element,
): Record<string, string | undefined> {
  const roots = answer?.roots ?? [];
  const [first, last] = [roots[0], roots.at(-1)];
  if (!question || !first || !last) return {};

  const turn = commonAncestor(question, last) as Element;
  const isOneExchange = !(editor && encloses(turn, editor)) && !scrolls(turn);
  const wrapper = commonAncestor(first, last) as Element;
  const text = wrapper === first ? (parentOf(wrapper) as Element) : wrapper;
  const isAllAnswer = childrenOf(text).every(
    (node) => !node.textContent?.trim() || roots.some((root) => encloses(node, root)),
  );
  return {
    turn: isOneExchange ? suggestForPart(turn, turn, editor) : undefined,
    question: suggestForPart(question, turn, editor),
    answer: isAllAnswer ? suggestForPart(text, turn, editor) : undefined,
  };
}

/** Its selector must match only this part in this turn, and only its like in other turns. */
function suggestForPart(part: Element, turn: Element, editor?: Element): string | undefined {
  const fits = (match: Element): boolean => {
    if (match.contains(editor ?? null)) return false;
    if (turn.contains(match) || match.contains(turn)) return match === part;
    return match.localName === part.localName && match.className === part.className;
  };
  return suggestSelector(part, (matches) => matches.every(fits));
}

function scrolls(element: Element): boolean {
  return element.scrollHeight > element.clientHeight + 1 || /auto|scroll/.test(getComputedStyle(element).overflowY);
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
