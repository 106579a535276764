import { countEscapes, holdsMarker, lettersOf } from '../../shared/marker.ts';
import type { AnswerView, ComposerView, MessageEnds, TurnView } from '../../shared/page-messages.ts';
import { labelOf } from './controls.ts';
import { all, isDisplayed, textOf } from './dom.ts';
import { answerRoots, type PageExchange, findByMarker, isFinished, replyRoots } from './exchanges.ts';
import { type InferredExchange, inferExchange } from './inferred-exchange.ts';
import { isButton, isConcealed } from './appearance.ts';
import { findCode } from './markdown/code.ts';
import { toMarkdown } from './markdown/to-markdown.ts';
import type { Page } from './page.ts';
import { STOP } from './phrases.ts';
import { Preambles } from './preambles.ts';
import type { Selectors } from './selectors.ts';
import { ancestors, descendants, encloses, wordsOf } from './tree.ts';
import { closingNotice, hasOddCard, turnBlocker } from './turn-trouble.ts';

/** Our exchange at one instant, as far as selectors or the marker show it. */
export type Located = {
  /** Missing if the probes `turn` or `question` miss. */
  known?: PageExchange;
  inferred?: InferredExchange;
  isLast: boolean;
  /** The rendered answer. */
  roots: Node[];
  /** The marker ends the answer. */
  isAnswered: boolean;
  /** The probes that missed. */
  missed: string[];
};

export type Surroundings = { composer?: ComposerView; isStopInferred: boolean; awaitsChoice: boolean };

/** Follows the exchange of one message, through redraws that drop its bubble or change its id. */
export class TurnWatcher {
  /** Stop was pressed while this was watched. */
  stopped = false;
  located?: Located;
  readonly marker: string;
  readonly #ends: MessageEnds;
  readonly #preambles = new Preambles();
  #id?: string;
  #escapes?: number;
  #wasAlone = false;
  #sawStop = false;
  #sawReveal = false;

  constructor(marker: string, ends: MessageEnds, id?: string) {
    this.marker = marker;
    this.#ends = ends;
    this.#id = id;
  }

  /** `isTyped`: the message is still in the composer, so a preview of it is no turn. */
  locate(page: Page, exchanges: PageExchange[], isTyped: boolean): Located | undefined {
    const known = this.#find(exchanges);
    // Where questions have lost their hook, ours seems to be more of the reply before it.
    const hasQuestion = known?.question && (known.id === this.#id || holdsMarker(textOf(known.question), this.marker));
    const located = hasQuestion ? this.#inKnown(page, known) : this.#withoutQuestion(page, known, isTyped);
    if (known?.id && located?.known) this.#id = known.id;
    if (located?.known) this.#wasAlone = exchanges.length === 1;
    const ending = located?.roots.map((root) =>
      (located.inferred ? wordsOf(root, isConcealed) : textOf(root)).slice(-100),
    );
    this.located = located && {
      ...located,
      isLast: !located.known || known === exchanges.at(-1),
      isAnswered: lettersOf(ending?.join('') ?? '').endsWith(lettersOf(this.marker)),
    };
    return this.located;
  }

  read(page: Page, located: Located, { composer, isStopInferred, awaitsChoice }: Surroundings): TurnView {
    const { selectors } = page;
    const { known, inferred, isLast, isAnswered, missed } = located;
    const question = known?.question ?? inferred?.question;
    if (question) this.#escapes ??= countEscapes(textOf(question));
    const holds = (selector: string): boolean => holdsMatch(located, selector);
    this.#sawReveal ||= holds(selectors.lateReveal);

    const finished = known !== undefined && isFinished(selectors, known);
    const [unfinished, cancelled] = [holds(selectors.unfinished), holds(selectors.cancelled)];
    // The known signal and the marker together outweigh a guess at Stop.
    const stopShows = isLast && composer?.button === 'stop' && !(isStopInferred && finished && isAnswered);
    // Text in the composer turns Stop back into Send.
    const stopMayHide = isLast && composer !== undefined && composer.print.length > 0;
    const showsWork =
      holds(selectors.thinking) || (!known && isAtWork(located)) || (stopMayHide && !finished && !isAnswered);
    const working = stopShows || (showsWork && !cancelled);
    const awaitsPerson = holds(selectors.approval);
    this.#sawStop ||= stopShows;
    // Where Stop has never been recognised, its absence is no pause.
    const mayBeStreaming = stopShows || stopMayHide || (!this.#sawStop && unfinished);
    const roots = missed.includes('answer')
      ? located.roots
      : this.#preambles.drop(located.roots as Element[], mayBeStreaming);

    const mayHaveEnded = (finished || (isAnswered && !unfinished)) && !working && !awaitsPerson;
    const lacksState = page.generation === 'shell' && roots.length > 0 && !holds(selectors.turnState);
    const text = mayHaveEnded ? readAnswer(selectors, roots, located) : undefined;
    // A preamble may name the marker at the end of a sentence, so only the page's signal can make that an answer.
    const isInSentence = text && isAnswered && !inferred && lastLetters(text.markdown) !== lettersOf(this.marker);
    const answer = isInSentence && !finished ? undefined : text;
    if (!finished && !cancelled && !working && (answer || lacksState)) missed.push('finished');
    if (finished && roots.length === 0 && known && hasUnclaimedText(selectors, known)) missed.push('answer');
    const mayRedraw = holds(selectors.lateRenderer) && !this.#sawReveal;
    const hasAlternative = (isLast && awaitsChoice) || inferred?.answer?.hasAlternative;
    return {
      id: this.#id ?? '',
      escapes: this.#escapes ?? 0,
      working,
      unfinished,
      awaitsPerson,
      stopped: this.stopped,
      blocker: hasAlternative
        ? { code: 'choice_needed' }
        : known
          ? this.#blocker(selectors, known, stopShows)
          : cancelled
            ? { code: 'stream_failed' }
            : undefined,
      oddCard: !working && known !== undefined && hasOddCard(selectors, known),
      answer: answer && { ...answer, isUnsignalled: !finished || missed.length > 0 || mayRedraw || isInSentence },
    };
  }

  contains(node: Node): boolean {
    return partsOf(this.located).some((part) => part.contains(node));
  }

  /** Whether a change among this node's children may be one to the reply. Before there is a known reply, any may. */
  concerns(node: Node): boolean {
    return this.located?.known?.parts.some((part) => part.contains(node) || node.contains(part)) ?? true;
  }

  #inKnown(page: Page, known: PageExchange, seen?: InferredExchange): Omit<Located, 'isLast' | 'isAnswered'> {
    const { selectors } = page;
    const roots = answerRoots(selectors, known, this.marker);
    const count = (element?: Element): number => textOf(element).split(this.marker).length - 1;
    const isMarked = roots.some(count);
    const inReply = known.parts.reduce(
      (sum, part) => sum + count(part) - (part.contains(known.question ?? null) ? count(known.question) : 0),
      0,
    );
    // With nothing that groups them, some of several texts may be reasoning whose own hook has gone.
    const isInDoubt = isMarked ? roots.length > 1 && !roots.at(-1)?.closest(selectors.message) : inReply > 0;
    const inferred = isInDoubt ? (seen ?? inferExchange(page, this.marker, this.#ends)) : undefined;
    const bounds = inferred?.answer?.roots;
    if (!bounds) return { known, roots, missed: [] };
    if (!isMarked) return { known, inferred, roots: bounds, missed: ['answer'] };
    const kept = roots.filter((root) => bounds.some((one) => encloses(root, one) || encloses(one, root)));
    return { known, roots: kept, missed: kept.length < roots.length ? ['interim'] : [] };
  }

  #withoutQuestion(
    page: Page,
    known: PageExchange | undefined,
    isTyped: boolean,
  ): Omit<Located, 'isLast' | 'isAnswered'> | undefined {
    // The known page has no shadow roots, so this quick look is enough there.
    const mayShow = page.isEditorInferred || !page.generation || holdsMarker(textOf(document.body), this.marker);
    const isSought = mayShow && (!isTyped || page.turns.length === 0);
    const inferred = isSought ? inferExchange(page, this.marker, this.#ends) : undefined;
    // The page may have dropped the bubble.
    if (known && !inferred?.question) return this.#inKnown(page, known, inferred);
    if (!inferred || (isTyped && !inferred.answer)) return undefined;
    return { inferred, roots: inferred.answer?.roots ?? [], missed: [known ? 'question' : 'turn', 'answer'] };
  }

  #find(exchanges: PageExchange[]): PageExchange | undefined {
    const byId = this.#id ? exchanges.findLast(({ id }) => id === this.#id) : undefined;
    // A classic question that was unmounted can leave its reply behind, under no id.
    if (byId && (byId.question || byId.parts.length > 0)) return byId;
    const [first] = exchanges;
    const isRedrawn = this.#wasAlone && exchanges.length === 1 && !first?.question;
    return findByMarker(exchanges, this.marker) ?? byId ?? (isRedrawn ? first : undefined);
  }

  #blocker(selectors: Selectors, exchange: PageExchange, streaming: boolean): TurnView['blocker'] {
    const blocker = turnBlocker(selectors, exchange);
    if (blocker || streaming) return blocker;
    // The shell's markup for an A/B choice is not known, but each of the two answers ends with the marker.
    const whole = replyRoots(selectors, exchange.parts).filter((root) => textOf(root).endsWith(this.marker));
    const isChoice =
      whole.length > 1 && new Set(whole.map((root) => root.closest(selectors.message) === null)).size === 1;
    return isChoice ? { code: 'choice_needed' } : closingNotice(selectors, exchange);
  }
}

export function partsOf(located: Located | undefined): Element[] {
  return located?.known?.parts ?? located?.inferred?.parts ?? [];
}

const lastLetters = (markdown: string): string => lettersOf(markdown.split('\n').findLast(lettersOf) ?? '');

/** With no known turn, a hook that still holds may lie around the question. */
function holdsMatch(located: Located, selector: string): boolean {
  const question = located.known ? undefined : located.inferred?.question;
  if (question && ancestors(question).some((one) => one.matches(selector))) return true;
  return partsOf(located).some((part) => part.matches(selector) || all(part, selector).some(isDisplayed));
}

/** Text in a reply's own unit that no probe accounts for. */
function hasUnclaimedText(selectors: Selectors, { parts }: PageExchange): boolean {
  const isClaimed = (one: Element): boolean => one.matches(selectors.interim) || isButton(one) || isConcealed(one);
  return parts.some((part) => all(part, selectors.message).some((message) => wordsOf(message, isClaimed)));
}

/** Signs of work that any page may put into the reply itself. */
function isAtWork(located: Located): boolean {
  const isSign = (one: Element): boolean => one.ariaBusy === 'true' || (isButton(one) && STOP.test(labelOf(one)));
  return partsOf(located).some(
    (part) =>
      !isConcealed(part) &&
      [part, ...descendants(part, (one) => one.localName === 'p' || isConcealed(one))].some(isSign),
  );
}

function readAnswer(selectors: Selectors, roots: Node[], located: Located): AnswerView {
  const code = findCode(selectors, roots);
  const blocks = [...code.values()];
  if (blocks.some(({ isInferred }) => isInferred)) located.missed.push('codeBlock');
  // A block's frame can be on the page before its code is.
  const sources = blocks.flatMap(({ source, preview }) => (preview === undefined ? [source] : []));
  const unmounted = sources.includes(undefined) ? 'missing-code' : sources.includes('') ? 'empty-code' : undefined;
  // Commentary is sometimes marked as such only a moment later.
  const hasParts = roots.length > 1 && !located.inferred;
  return {
    markdown: toMarkdown(selectors, roots, code),
    unsettled: unmounted ?? (holdsMatch(located, selectors.revealing) ? 'reveal' : hasParts ? 'parts' : undefined),
    hasPictures: sources.length < blocks.length || holdsMatch(located, selectors.gallery),
  };
}
