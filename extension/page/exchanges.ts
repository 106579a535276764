import { ANY_MARKER, holdsMarker, openingMarker } from '../../shared/marker.ts';
import { all, attributeWithin, follows, outermost, textOf, within } from './dom.ts';
import type { Page } from './page.ts';
import type { Selectors } from './selectors.ts';

/** A question and what answers it, whichever way the generation divides them into turns. */
export type PageExchange = {
  /** Empty where the page gives none. A position is never an identity, as turns come and go at both ends. */
  id: string;
  /** The page may have unmounted it. */
  question?: Element;
  /** The turns that hold the reply. */
  parts: Element[];
};

export function readExchanges({ generation, turns, selectors }: Page): PageExchange[] {
  const exchanges: PageExchange[] = [];
  for (const turn of turns) {
    const question = within(turn, selectors.question) ?? undefined;
    const isUnmounted = turn.hasAttribute('data-turn-id-container') && !question && textOf(turn) === '';
    const current = exchanges.at(-1);
    if (generation === 'shell') exchanges.push({ id: idOf(turn), question, parts: [turn] });
    else if (question || (isUnmounted && turn !== turns.at(-1)))
      exchanges.push({ id: idOf(turn), question, parts: [] });
    else if (current) current.parts.push(turn);
    else exchanges.push({ id: '', parts: [turn] });
  }
  return exchanges;
}

/** A marker is new for each message, so the first exchange that holds it is that message's. Later ones only quote it. */
export function findByMarker(exchanges: PageExchange[], marker: string): PageExchange | undefined {
  return exchanges.find(({ question, parts }) =>
    [question, ...parts].some((part) => holdsMarker(textOf(part), marker)),
  );
}

/** The rendered texts that make up the answer: no question, reasoning summary, commentary or earlier reply. */
export function answerRoots(selectors: Selectors, { parts }: PageExchange, marker: string): Element[] {
  const roots = replyRoots(selectors, parts);
  const opening = roots.findIndex((root) => textOf(root).startsWith(openingMarker(marker)));
  if (opening >= 0) return roots.slice(opening);
  const message = roots.at(-1)?.closest(selectors.message);
  if (message) return roots.filter((root) => message.contains(root));
  // With our question unmounted, the reply before it can seem to be the start of ours.
  const earlier = roots.slice(0, -1).findLastIndex((root) => {
    const ending = textOf(root).slice(-marker.length);
    return ANY_MARKER.test(ending) && ending !== marker;
  });
  return roots.slice(earlier + 1);
}

export function replyRoots(selectors: Selectors, parts: Element[]): Element[] {
  const notReply = `${selectors.question}, ${selectors.interim}`;
  return outermost(parts.flatMap((part) => all(part, selectors.answer))).filter((root) => !root.closest(notReply));
}

/** The page's own signal that the reply is over. A question and a code block have copy buttons too, but earlier. */
export function isFinished(selectors: Selectors, { parts }: PageExchange): boolean {
  const last = parts.at(-1);
  if (!last || within(last, selectors.unfinished)) return false;
  if (within(last, selectors.finished)) return true;
  if (within(last, selectors.turnState) && !within(last, selectors.cancelled)) return false;
  const end = all(last, selectors.answer).at(-1);
  // A reply that is only a picture may get no action row.
  if (!textOf(end) && all(last, selectors.picture).some((one) => !one.closest(selectors.question))) return true;
  return all(last, selectors.actions).some((row) => !row.closest(selectors.question) && (!end || follows(row, end)));
}

function idOf(turn: Element): string {
  const names = ['data-turn-key', 'data-turn-id', 'data-turn-id-container', 'data-message-id'];
  return names.map((name) => attributeWithin(turn, name)).find(Boolean) ?? '';
}
