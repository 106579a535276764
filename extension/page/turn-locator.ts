// Where the exchange of one message is on the page: by selectors, or else by its markers.
import { holdsMarker, lettersOf, openingMarker } from '../../shared/marker.ts';
import { nodesBetween } from './answer-bounds.ts';
import { composerText } from './composer.ts';
import { all, isDisplayed, textOf } from './dom.ts';
import { answerRoots, findByMarker, type PageExchange } from './exchanges.ts';
import { type InferredExchange, inferExchange } from './inferred-exchange.ts';
import type { Page } from './page.ts';
import { ancestors } from './tree.ts';

type Found = {
  /** Missing if the probes `turn` or `question` miss. */
  known?: PageExchange;
  /** Present if only the markers show where the answer is. */
  inferred?: InferredExchange;
  /** The rendered answer. */
  roots: Node[];
  /** The probes that missed. */
  missed: string[];
};

/** Our exchange at one instant. */
export type Located = Found & {
  isLast: boolean;
  /** The marker ends the answer. */
  isAnswered: boolean;
};

/** Follows one message's exchange, through redraws that drop its bubble or change its id. */
export class TurnLocator {
  readonly marker: string;
  located?: Located;
  /** The page's id for the turn. */
  id?: string;
  readonly #tail: string;
  #wasAlone = false;

  constructor(marker: string, tail: string, id?: string) {
    this.marker = marker;
    this.#tail = tail;
    this.id = id;
  }

  locate(page: Page, exchanges: PageExchange[]): Located | undefined {
    const known = this.#find(exchanges);
    // Where questions have lost their hook, ours seems to be more of the reply before it.
    const hasQuestion = known?.question && (known.id === this.id || holdsMarker(textOf(known.question), this.marker));
    const found = hasQuestion ? this.#inKnown(page, known) : this.#withoutQuestion(page, known);
    if (found?.known) {
      this.id = found.known.id || this.id;
      this.#wasAlone = exchanges.length === 1;
    }
    this.located = found && {
      ...found,
      isLast: !found.known || found.known === exchanges.at(-1),
      isAnswered: this.#isAnswered(found),
    };
    return this.located;
  }

  contains(node: Node): boolean {
    return partsOf(this.located).some((part) => part.contains(node));
  }

  /** Whether a change among this node's children may be one to the reply. Before there is a known reply, any may. */
  concerns(node: Node): boolean {
    return this.located?.known?.parts.some((part) => part.contains(node) || node.contains(part)) ?? true;
  }

  #find(exchanges: PageExchange[]): PageExchange | undefined {
    const byId = this.id ? exchanges.findLast(({ id }) => id === this.id) : undefined;
    // A classic question that was unmounted can leave its reply behind, under no id.
    if (byId && (byId.question || byId.parts.length > 0)) return byId;
    const [first] = exchanges;
    const isRedrawn = this.#wasAlone && exchanges.length === 1 && !first?.question;
    return findByMarker(exchanges, this.marker) ?? byId ?? (isRedrawn ? first : undefined);
  }

  #inKnown(page: Page, known: PageExchange): Found {
    const roots = answerRoots(page.selectors, known, this.marker);
    const lacksEnd = isOutside(roots, known, this.marker);
    const lacksStart = isOutside(roots, known, openingMarker(this.marker));
    const inferred = lacksEnd || lacksStart ? inferExchange(page, this.marker, this.#tail) : undefined;
    const enclosed = inferred?.answer?.roots;
    // An opening marker that encloses nothing was only mentioned, as in reasoning.
    if (enclosed && (lacksEnd || enclosed.length > 0)) return { known, inferred, roots: enclosed, missed: ['answer'] };

    const [first, last] = [roots[0], roots.at(-1)];
    // What lies between two pieces of the answer belongs to it, unless it is known to be reasoning.
    const between = first && last ? nodesBetween(page.selectors, first, last) : [];
    const isReasoning = (node: Node): boolean => node instanceof Element && node.matches(page.selectors.interim);
    return { known, roots: between.filter((node) => !isReasoning(node)), missed: [] };
  }

  #withoutQuestion(page: Page, known: PageExchange | undefined): Found | undefined {
    // While the message is in the composer, a preview of it is no turn.
    const isTyped = holdsMarker(composerText(page), this.marker);
    // The known page has no shadow roots, so this quick look is enough there.
    const mayShow = page.isEditorInferred || !page.generation || holdsMarker(textOf(document.body), this.marker);
    const isSought = mayShow && (!isTyped || page.turns.length === 0);
    const inferred = isSought ? inferExchange(page, this.marker, this.#tail) : undefined;
    // The page may have dropped the bubble.
    if (known && !inferred?.question) return this.#inKnown(page, known);
    if (!inferred || (isTyped && !inferred.answer)) return undefined;
    return { inferred, roots: inferred.answer?.roots ?? [], missed: [known ? 'question' : 'turn', 'answer'] };
  }

  #isAnswered({ inferred, roots }: Found): boolean {
    if (inferred) return inferred.answer !== undefined;
    return lettersOf(textOf(roots.at(-1)).slice(-100)).endsWith(lettersOf(this.marker));
  }
}

export function partsOf(located: Located | undefined): Element[] {
  return located?.known?.parts ?? located?.inferred?.parts ?? [];
}

/** Whether a selector matches in the exchange. With no known turn, a hook that still holds may lie around the question. */
export function holdsMatch(located: Located, selector: string): boolean {
  const question = located.known ? undefined : located.inferred?.question;
  if (question && ancestors(question).some((one) => one.matches(selector))) return true;
  return partsOf(located).some((part) => part.matches(selector) || all(part, selector).some(isDisplayed));
}

/** Whether the reply has this marker, but not in what the `answer` probe found. */
function isOutside(roots: Element[], { parts, question }: PageExchange, marker: string): boolean {
  const count = (element?: Element): number => textOf(element).split(marker).length - 1;
  const inReply = (part: Element): number => count(part) - (part.contains(question ?? null) ? count(question) : 0);
  return !roots.some(count) && parts.some(inReply);
}
