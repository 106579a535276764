// The state of one message's turn: whether it is at work, what is wrong with it, and its answer once it has one.
import { countEscapes, lettersOf } from '../../shared/marker.ts';
import type { AnswerView, Blocker, ComposerView, TurnView } from '../../shared/page-messages.ts';
import { isButton, isConcealed } from './appearance.ts';
import { labelOf } from './controls.ts';
import { all, textOf } from './dom.ts';
import { isFinished, type PageExchange, replyRoots } from './exchanges.ts';
import { findCode } from './markdown/code.ts';
import { hasLostText } from './markdown/lost-text.ts';
import { toMarkdown } from './markdown/to-markdown.ts';
import { type Page, shown } from './page.ts';
import { STOP } from './phrases.ts';
import type { Selectors } from './selectors.ts';
import { descendants, wordsOf } from './tree.ts';
import { holdsMatch, type Located, partsOf, TurnLocator } from './turn-locator.ts';
import { closingNotice, hasOddCard, turnBlocker } from './turn-trouble.ts';

export type Surroundings = { composer?: ComposerView; isStopInferred: boolean; awaitsChoice: boolean };

/** What the page signals about a turn. */
type Signals = {
  finished: boolean;
  unfinished: boolean;
  cancelled: boolean;
  stopShows: boolean;
  working: boolean;
  awaitsPerson: boolean;
};

export class TurnWatcher {
  readonly locator: TurnLocator;
  /** Stop was pressed while this was watched. */
  stopped = false;
  #escapes?: number;
  #sawReveal = false;

  constructor(marker: string, tail: string, id?: string) {
    this.locator = new TurnLocator(marker, tail, id);
  }

  /** It adds the probes that it finds to miss to `located.missed`. */
  read(page: Page, located: Located, surroundings: Surroundings): TurnView {
    const { selectors } = page;
    const { known, inferred, isLast } = located;
    const question = known?.question ?? inferred?.question;
    if (question) this.#escapes ??= countEscapes(textOf(question));
    this.#sawReveal ||= holdsMatch(located, selectors.lateReveal);

    const signals = readSignals(selectors, located, surroundings);
    const { working, unfinished, awaitsPerson } = signals;
    const isChoice = (isLast && surroundings.awaitsChoice) || inferred?.answer?.hasAlternative;
    return {
      id: this.locator.id ?? '',
      escapes: this.#escapes ?? 0,
      working,
      unfinished,
      awaitsPerson,
      stopped: this.stopped,
      blocker: isChoice ? { code: 'choice_needed' } : this.#blocker(selectors, known, signals),
      oddCard: !working && known !== undefined && hasOddCard(selectors, known),
      answer: this.#answer(page, located, signals),
    };
  }

  #answer(page: Page, located: Located, signals: Signals): AnswerView | undefined {
    const { selectors } = page;
    const { finished, unfinished, working, awaitsPerson } = signals;
    const mayHaveEnded = (finished || (located.isAnswered && !unfinished)) && !working && !awaitsPerson;
    const text = mayHaveEnded ? readAnswer(selectors, located) : undefined;
    // A preamble may name the marker at the end of a sentence, so only the page's signal can make that an answer.
    const isInSentence = text !== undefined && this.#endsInSentence(located, text.markdown);
    const answer = isInSentence && !finished ? undefined : text;
    located.missed.push(...missedSignals(page, located, signals, answer !== undefined));

    const mayRedraw = !this.#sawReveal && !isDrawnPlainly(selectors, located);
    return answer && { ...answer, isUnsignalled: !finished || located.missed.length > 0 || mayRedraw || isInSentence };
  }

  #endsInSentence({ isAnswered, inferred }: Located, markdown: string): boolean {
    const lastLine = markdown.split('\n').findLast(lettersOf) ?? '';
    return isAnswered && !inferred && lettersOf(lastLine) !== lettersOf(this.locator.marker);
  }

  #blocker(selectors: Selectors, known: PageExchange | undefined, signals: Signals): Blocker | undefined {
    if (!known) return signals.cancelled ? { code: 'stream_failed' } : undefined;
    const blocker = turnBlocker(selectors, known);
    if (blocker || signals.stopShows) return blocker;
    // The shell's markup for an A/B choice is not known, but each of the two answers ends with the marker.
    const whole = replyRoots(selectors, known.parts).filter((root) => textOf(root).endsWith(this.locator.marker));
    return whole.length > 1 ? { code: 'choice_needed' } : closingNotice(selectors, known);
  }
}

/** Only the plain renderer is known to leave a finished text alone. Its paragraphs lie directly in the answer. */
function isDrawnPlainly(selectors: Selectors, located: Located): boolean {
  const last = located.roots.at(-1);
  return last instanceof Element && all(last, ':scope > p').length > 0 && !holdsMatch(located, selectors.lateRenderer);
}

function readSignals(selectors: Selectors, located: Located, { composer, isStopInferred }: Surroundings): Signals {
  const { known, isLast, isAnswered } = located;
  const holds = (selector: string): boolean => holdsMatch(located, selector);
  const finished = known !== undefined && isFinished(selectors, known);
  const cancelled = holds(selectors.cancelled);
  // The known signal and the marker together outweigh a guess at Stop.
  const stopShows = isLast && composer?.button === 'stop' && !(isStopInferred && finished && isAnswered);
  // Text in the composer turns Stop back into Send.
  const stopMayHide = isLast && Boolean(composer?.print.length) && !finished && !isAnswered;
  const showsWork = holds(selectors.thinking) || (!known && isAtWork(located)) || stopMayHide;
  const isAsked = isLast && !isAnswered && shown(selectors, selectors.request).length > 0;
  return {
    finished,
    unfinished: holds(selectors.unfinished),
    cancelled,
    stopShows,
    working: stopShows || (showsWork && !cancelled),
    awaitsPerson: holds(selectors.approval) || isAsked,
  };
}

/** The probes that should match in a turn that has ended, and do not. */
function missedSignals(
  { selectors, generation }: Page,
  located: Located,
  signals: Signals,
  hasAnswer: boolean,
): string[] {
  const { known, roots, missed } = located;
  if (signals.finished) {
    const lacksText = known && roots.length === 0 && !missed.includes('answer') && hasUnclaimedText(selectors, known);
    return lacksText ? ['answer'] : [];
  }
  const lacksState = generation === 'shell' && roots.length > 0 && !holdsMatch(located, selectors.turnState);
  return !signals.cancelled && !signals.working && (hasAnswer || lacksState) ? ['finished'] : [];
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

function readAnswer(selectors: Selectors, located: Located): AnswerView {
  const { roots } = located;
  const code = findCode(selectors, roots);
  const blocks = [...code.values()];
  if (blocks.some(({ isInferred }) => isInferred)) located.missed.push('codeBlock');
  const sources = blocks.flatMap(({ source, preview }) => (preview === undefined ? [source] : []));
  const files = roots.flatMap((root) => (root instanceof Element ? all(root, selectors.madeFile) : []));
  const markdown = toMarkdown(selectors, roots, code);
  return {
    markdown,
    unsettled: whatMayChange(selectors, located, sources, markdown),
    hasPictures: sources.length < blocks.length || holdsMatch(located, selectors.gallery),
    files: [
      ...new Set(
        files.map((file) => file.getAttribute('data-markdown-copy-text') ?? file.getAttribute('href') ?? textOf(file)),
      ),
    ],
  };
}

function whatMayChange(
  selectors: Selectors,
  located: Located,
  code: (string | undefined)[],
  markdown: string,
): AnswerView['unsettled'] {
  // A block's frame can be on the page before its code is.
  if (code.includes(undefined)) return 'missing-code';
  if (located.inferred && hasLostText(selectors, located.roots, markdown)) return 'lost-text';
  if (code.includes('')) return 'empty-code';
  if (holdsMatch(located, selectors.revealing)) return 'reveal';
  // Commentary is sometimes marked as such only a moment later.
  return located.roots.length > 1 && !located.inferred ? 'parts' : undefined;
}
