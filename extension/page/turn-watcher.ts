import { countEscapes } from '../../shared/marker.ts';
import type { AnswerView, ComposerView, TurnView } from '../../shared/page-messages.ts';
import { all, isDisplayed, textOf } from './dom.ts';
import { answerRoots, type Exchange, findByMarker, isFinished, replyRoots } from './exchanges.ts';
import { findCode } from './markdown/code.ts';
import { toMarkdown } from './markdown/to-markdown.ts';
import { Preambles } from './preambles.ts';
import type { Selectors } from './selectors.ts';
import { closingNotice, hasOddCard, turnBlocker } from './turn-trouble.ts';

/** Follows the exchange of one message, through redraws that drop its bubble or change its id. */
export class TurnWatcher {
  /** Stop was pressed while this was watched. */
  stopped = false;
  exchange?: Exchange;
  readonly #marker: string;
  readonly #preambles = new Preambles();
  #id?: string;
  #escapes?: number;
  #wasAlone = false;
  #sawStop = false;

  constructor(marker: string, id?: string) {
    this.#marker = marker;
    this.#id = id;
  }

  read(
    selectors: Selectors,
    exchanges: Exchange[],
    composer: ComposerView | undefined,
    awaitsChoice: boolean,
  ): TurnView | undefined {
    const exchange = (this.exchange = this.#find(exchanges));
    if (!exchange) return undefined;
    if (exchange.id) this.#id = exchange.id;
    this.#wasAlone = exchanges.length === 1;
    if (exchange.question) this.#escapes ??= countEscapes(textOf(exchange.question));

    const holds = (selector: string): boolean =>
      exchange.parts.some((part) => part.matches(selector) || all(part, selector).some(isDisplayed));
    const isLast = exchange === exchanges.at(-1);
    const stopShows = isLast && composer?.button === 'stop';
    // Text in the composer turns Stop back into Send.
    const stopMayHide = isLast && composer !== undefined && composer.print.length > 0;
    const finished = isFinished(selectors, exchange);
    const working =
      stopShows || (!holds(selectors.cancelled) && (holds(selectors.thinking) || (stopMayHide && !finished)));
    const awaitsPerson = holds(selectors.approval);
    this.#sawStop ||= stopShows;
    // Where Stop has never been recognised, its absence is no pause.
    const mayBeStreaming = stopShows || stopMayHide || (!this.#sawStop && holds(selectors.unfinished));
    const roots = this.#preambles.drop(answerRoots(selectors, exchange, this.#marker), mayBeStreaming);
    const ended = finished && !working && !awaitsPerson;
    return {
      id: this.#id ?? '',
      escapes: this.#escapes ?? 0,
      working,
      awaitsPerson,
      stopped: this.stopped,
      blocker: isLast && awaitsChoice ? { code: 'choice_needed' } : this.#blocker(selectors, exchange, stopShows),
      oddCard: !working && hasOddCard(selectors, exchange),
      answer: ended ? readAnswer(selectors, roots, holds) : undefined,
    };
  }

  contains(node: Node): boolean {
    return this.exchange?.parts.some((part) => part.contains(node)) ?? false;
  }

  /** Whether a change among this node's children may be one to the reply. Before there is a reply, any may. */
  concerns(node: Node): boolean {
    return this.exchange?.parts.some((part) => part.contains(node) || node.contains(part)) ?? true;
  }

  #find(exchanges: Exchange[]): Exchange | undefined {
    const byId = this.#id ? exchanges.findLast(({ id }) => id === this.#id) : undefined;
    // A classic question that was unmounted can leave its reply behind, under no id.
    if (byId && (byId.question || byId.parts.length > 0)) return byId;
    const [first] = exchanges;
    const isRedrawn = this.#wasAlone && exchanges.length === 1 && !first?.question;
    return findByMarker(exchanges, this.#marker) ?? byId ?? (isRedrawn ? first : undefined);
  }

  #blocker(selectors: Selectors, exchange: Exchange, streaming: boolean): TurnView['blocker'] {
    const blocker = turnBlocker(selectors, exchange);
    if (blocker || streaming) return blocker;
    // The shell's markup for an A/B choice is not known, but each of the two answers ends with the marker.
    const whole = replyRoots(selectors, exchange.parts).filter((root) => textOf(root).endsWith(this.#marker));
    return whole.length > 1 ? { code: 'choice_needed' } : closingNotice(selectors, exchange);
  }
}

function readAnswer(selectors: Selectors, roots: Node[], holds: (selector: string) => boolean): AnswerView {
  const code = findCode(selectors, roots);
  const blocks = [...code.values()];
  // A block's frame can be on the page before its code is.
  const sources = blocks.flatMap(({ source, preview }) => (preview === undefined ? [source] : []));
  const unmounted = sources.includes(undefined) ? 'missing-code' : sources.includes('') ? 'empty-code' : undefined;
  return {
    markdown: toMarkdown(selectors, roots, code),
    // Commentary is sometimes marked as such only a moment later.
    unsettled: unmounted ?? (holds(selectors.revealing) ? 'reveal' : roots.length > 1 ? 'parts' : undefined),
    hasPictures: sources.length < blocks.length || holds(selectors.gallery),
  };
}
