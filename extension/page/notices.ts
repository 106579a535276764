// The page's own messages: callouts, banners, toasts and dialogs. Each gives a kind of trouble, and its words.
import type { Blocker } from '../../shared/page-messages.ts';
import { isButton } from './appearance.ts';
import { all, isDisplayed, textOf } from './dom.ts';
import { ACCOUNT_WARNING, CALLOUT_BUTTONS, MAX_NOTICE_LENGTH, noticeIn } from './phrases.ts';
import type { Selectors } from './selectors.ts';
import { descendants, parentOf, textNodes, wordsOf } from './tree.ts';

/** A notice of a known kind that a person could read under `root`. */
export function findNotice(
  selectors: Selectors,
  root: Element,
  skipped: string[],
  counts: (text: Text) => boolean = () => true,
): Blocker | undefined {
  const skip = [...skipped, selectors.inactivePage, selectors.screenReaderOnly, 'script, style, svg'].join();
  const notices = textNodes(root, (element) => element.matches(skip)).flatMap((text) => {
    const notice = noticeAt(selectors, text);
    return notice && isReadable(parentOf(text) as Element) && counts(text) ? [notice] : [];
  });
  // "Something went wrong" says least.
  return notices.find(({ code }) => code !== 'stream_failed') ?? notices.at(-1);
}

/** One callout serves all of a turn's errors. Its button gives the kind, or else its words do. */
export function readCallout(callout: Element): Partial<Blocker> {
  const words = quote(callout);
  if (ACCOUNT_WARNING.test(words)) return { code: 'account_warning', words };
  const labels = descendants(callout).filter(isButton).map(textOf);
  const byButton = CALLOUT_BUTTONS.find(([, label]) => labels.some((one) => label.test(one)))?.[0];
  const byWords = textNodes(callout, isButton).map((text) => noticeIn(textOf(text))?.code);
  return { code: byButton ?? byWords.find(Boolean), words };
}

export function alertsIn(selectors: Selectors, root: ParentNode): Element[] {
  return all(root, selectors.alert).filter(
    (alert) => textOf(alert) && !alert.closest(selectors.screenReaderOnly) && isReadable(alert),
  );
}

function noticeAt(selectors: Selectors, text: Text): Blocker | undefined {
  const holder = parentOf(text) as Element;
  const callout = holder.closest(selectors.alert);
  if (callout) {
    const { code, words } = readCallout(callout);
    return code && { code, words };
  }
  const dialog = holder.closest(selectors.dialog);
  if (dialog && ACCOUNT_WARNING.test(textOf(text))) return { code: 'account_warning', words: quote(dialog) };

  const code = noticeIn(textOf(text))?.code;
  if (!code) return undefined;
  // Anywhere else, "Too many requests" is the title of a chat about HTTP.
  if ((code === 'rate_limited' || code === 'signed_out') && !dialog && !holder.closest(selectors.turn))
    return undefined;
  // A dialog's failure is about something else. A status, as of a lost connection, says that the page is still trying.
  if (code === 'stream_failed' && (dialog || holder.closest('[role="status"]'))) return undefined;
  const banner = holder.closest('aside');
  return { code, words: quote(dialog ?? banner ?? holder) };
}

function quote(notice: Element): string {
  return wordsOf(notice, isButton).replaceAll(/\s+/g, ' ').slice(0, MAX_NOTICE_LENGTH);
}

/** Notices for screen readers are clipped to a pixel, with or without a telling class. */
function isReadable(element: Element): boolean {
  const { width, height, position } = getComputedStyle(element.closest('[role="alert"], [aria-live]') ?? element);
  return isDisplayed(element) && !(position !== 'static' && parseFloat(width) <= 1 && parseFloat(height) <= 1);
}
