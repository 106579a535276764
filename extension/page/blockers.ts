// What stands in the way outside the turns. The facts about these states are weak, so each needs positive evidence.
import { placeOf } from '../../shared/chat-url.ts';
import { type Blocker, blocksSending } from '../../shared/page-messages.ts';
import { ANY_MARKER } from '../../shared/marker.ts';
import { all, isDisplayed, textOf } from './dom.ts';
import { isControl, isVisible } from './appearance.ts';
import { findNotice } from './notices.ts';
import { type Page, shown } from './page.ts';
import {
  CHALLENGE_TITLE,
  CHAT,
  COPY,
  KNOWN_LANGUAGE,
  LOG_IN,
  MAX_NOTICE_LENGTH,
  NO_CHAT,
  PREFER,
  SIGN_UP,
  WORK,
  WORK_EDITOR,
} from './phrases.ts';
import type { Selectors } from './selectors.ts';
import { isAmongMessages, findMarkers } from './markers.ts';
import { ancestors, descendants, textNodes, wordsOf } from './tree.ts';

export function pageBlocker(page: Page): Blocker | undefined {
  const { selectors, generation } = page;
  const shows = (selector: string): boolean => shown(selectors, selector).some((one) => !one.closest(selectors.turn));
  // A chat may have any title, so only a page without the app can be a challenge.
  if (!generation && (document.querySelector(selectors.challenge) || CHALLENGE_TITLE.test(document.title))) {
    return { code: 'challenge' };
  }
  if (shows(selectors.signedOut) || offersSignUp(page) || location.pathname.startsWith('/auth/'))
    return { code: 'signed_out' };
  if (shows(selectors.rateLimit)) return { code: 'rate_limited' };
  if (workIsChosen(selectors) || WORK_EDITOR.test(page.editor?.ariaLabel ?? '') || hasWorkBadge(selectors))
    return { code: 'work_mode' };

  const skipped = [
    selectors.turn,
    selectors.editor,
    selectors.titles,
    selectors.pickerMenu,
    '[role="menu"], [role="tooltip"]',
  ];
  const notice = document.body
    ? findNotice(selectors, document.body, skipped, (text) => isNotice(page, text))
    : undefined;
  if (blocksSending(notice)) return notice;
  // A script could type and click under a dialog, though no person could.
  const isCovered = page.editor?.closest('[aria-hidden="true"], [inert]') && shows(selectors.dialog);
  return isCovered || shows(selectors.modal) ? { code: 'dialog_open' } : notice;
}

/** Whether the page wants one of two answers chosen. Its buttons may lie outside the turn, but not in an earlier one. */
export function offersChoice({ selectors, turns }: Page): boolean {
  const isCurrent = (button: Element): boolean => !turns.slice(0, -1).some((turn) => turn.contains(button));
  return all(document, `${selectors.choice}, button`).some(
    (button) =>
      (button.matches(selectors.choice) || PREFER.test(textOf(button))) && isDisplayed(button) && isCurrent(button),
  );
}

/** Positive evidence, since a page that has merely changed must not pass for a deleted chat. */
export function lacksChat({ selectors }: Page, hasEditors: boolean): boolean {
  const texts = document.body
    ? textNodes(document.body, (one) => one.matches(`${selectors.titles}, script, style`))
    : [];
  if (texts.some((text) => NO_CHAT.test(textOf(text)))) return true;
  const main = document.querySelector('main');
  const isBare =
    main !== null && wordsOf(main).length < MAX_NOTICE_LENGTH && descendants(main).filter(isControl).length === 1;
  return !hasEditors && isBare && shown(selectors, selectors.account).length > 0;
}

/** Signed out, the page still has a composer that works. */
function offersSignUp({ selectors }: Page): boolean {
  const offers = (words: RegExp): boolean =>
    all(document, 'button, a, [role="button"]').some(
      (one) => words.test(textOf(one)) && !one.closest(`${selectors.turn}, ${selectors.chatLink}, p`) && isVisible(one),
    );
  return offers(LOG_IN) && offers(SIGN_UP);
}

/** Where no selector shows the turns, their words must not be taken for the page's. A notice has a role or a button. */
function isNotice({ selectors, turns, editor }: Page, text: Text): boolean {
  const around = ancestors(text);
  if (around.some((one) => one.matches('textarea') || one === editor)) return false;
  const matches = turns.length > 0 ? [] : findMarkers(editor);
  if (matches.length === 0 || around.some((one) => one.matches(selectors.dialog))) return true;
  if (isAmongMessages(text, matches) || around.some((one) => one.matches('pre, code, blockquote'))) return false;
  if (around.some((one) => one.matches(selectors.alert))) return true;
  const isCard = (one: Element): boolean =>
    wordsOf(one).length < MAX_NOTICE_LENGTH &&
    !ANY_MARKER.test(wordsOf(one)) &&
    descendants(one).some((part) => isControl(part) && wordsOf(part) && !COPY.test(wordsOf(part)));
  return around.slice(0, 2).some(isCard);
}

/** The home page's switch is Chat, then Work. In an unknown language only that order tells them apart. */
function workIsChosen(selectors: Selectors): boolean {
  const modes = shown(selectors, selectors.modeSwitch).filter((mode) => !mode.closest(selectors.turn));
  const isWork = (one: Element): boolean =>
    WORK.test(textOf(one)) && !one.closest(`${selectors.turn}, ${selectors.chatLink}`);
  if (shown(selectors, '[aria-pressed="true"], [aria-checked="true"], [role="tab"][aria-selected="true"]').some(isWork))
    return true;
  const chosen = modes.find((mode) => (mode.ariaChecked ?? mode.ariaPressed) === 'true');
  if (!chosen || CHAT.test(textOf(chosen))) return false;
  if (WORK.test(textOf(chosen))) return true;
  const isTheSwitch = CHAT.test(textOf(modes[0])) || !KNOWN_LANGUAGE.test(document.documentElement.lang);
  return isTheSwitch && !placeOf(location.href).chat && modes.length === 2 && chosen === modes[1];
}

/** An open chat has no switch. Its sidebar entry has a badge beside the title. */
function hasWorkBadge(selectors: Selectors): boolean {
  const { chat } = placeOf(location.href);
  if (!chat) return false;
  return all<HTMLAnchorElement>(document, selectors.chatLink)
    .filter((link) => link.pathname.endsWith(chat) && !link.closest(selectors.turn))
    .some((link) => textNodes(link, () => false).some((node, index) => index > 0 && WORK.test(textOf(node))));
}
