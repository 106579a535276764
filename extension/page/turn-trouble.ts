// What can be wrong inside a turn. An answer may quote any error, so its own words count only when they end it.
import type { Blocker } from '../../shared/page-messages.ts';
import { all, follows, textOf, within } from './dom.ts';
import { type PageExchange, replyRoots } from './exchanges.ts';
import { alertsIn, findNotice, readCallout } from './notices.ts';
import { ANSWER_NOW, MAX_NOTICE_LENGTH, noticeIn, RETRY } from './phrases.ts';
import type { Selectors } from './selectors.ts';

export function turnBlocker(selectors: Selectors, exchange: PageExchange): Blocker | undefined {
  const { parts } = exchange;
  // The code tool prints the project's own text, which may read like a notice.
  const skipped = [selectors.question, selectors.answer, selectors.interim, selectors.codeBlock];
  const notice = parts.map((part) => findNotice(selectors, part, skipped)).find(Boolean);
  if (notice) return notice;
  // Once the turn has gone on, a row's failure was only one step's.
  const lastRow = parts.flatMap((part) => all(part, selectors.activity)).at(-1);
  const isLastWord = lastRow && replyRoots(selectors, parts).every((root) => follows(lastRow, root));
  const failure = isLastWord && findNotice(selectors, lastRow, [selectors.codeBlock]);
  if (failure) return failure;

  // A formula that cannot be drawn has an alert of its own.
  const callout = parts.flatMap((part) => alertsIn(selectors, part)).find((one) => !one.closest(selectors.codeBlock));
  const { code, words } = callout ? readCallout(callout) : {};
  if (code) return { code, words };
  const offersRetry = textButtons(selectors, exchange).some((button) => RETRY.test(textOf(button)));
  const isCancelled = parts.some((part) => within(part, selectors.cancelled));
  if (!callout && !offersRetry && !isCancelled) return undefined;
  return closingNotice(selectors, exchange) ?? { code: 'stream_failed', words };
}

/** An error that is drawn as the answer, or as its last paragraph. */
export function closingNotice(selectors: Selectors, { parts }: PageExchange): Blocker | undefined {
  const root = replyRoots(selectors, parts).at(-1);
  const paragraph = root && all(root, 'p').at(-1);
  const closes = paragraph && !paragraph.closest('blockquote, li') && textOf(root).endsWith(textOf(paragraph));
  return noticeIn(textOf(root)) ?? (closes ? noticeIn(textOf(paragraph)) : undefined);
}

/** A few words and one button that nothing else explains: an error card, in any language. */
export function hasOddCard(selectors: Selectors, exchange: PageExchange): boolean {
  return textButtons(selectors, exchange).some((button) => {
    if (button.matches('[aria-expanded], [aria-haspopup]') || ANSWER_NOW.test(textOf(button))) return false;
    let card = button.parentElement;
    while (card && textOf(card) === textOf(button)) card = card.parentElement;
    const isSmall = card && textOf(card).length < MAX_NOTICE_LENGTH && !card.querySelector(selectors.answer);
    return isSmall && all(card as Element, 'button').length === 1;
  });
}

function textButtons(selectors: Selectors, { parts }: PageExchange): Element[] {
  const { question, actions, codeBlock, writingBlock, citation, table, approval, interim } = selectors;
  const explained = [question, actions, codeBlock, writingBlock, citation, table, approval, interim].join();
  return parts.flatMap((part) => all(part, 'button')).filter((button) => textOf(button) && !button.closest(explained));
}
