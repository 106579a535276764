// Finding our turn on the page, after a click or in a tab that was opened to look for it.
import { placeOf } from '../../../shared/chat-url.ts';
import { type ErrorCode, Failure } from '../../../shared/errors/index.ts';
import type { PageView, TurnView } from '../../../shared/page-messages.ts';
import { Clock } from './clock.ts';
import { blockedBy, TabLost } from '../../browser/failures.ts';
import { reveal } from './hidden.ts';
import type { TurnProgress } from './progress.ts';
import type { Tab } from '../../browser/tab.ts';
import type { Timer } from '../../system/timer.ts';

const RECEIPT_MS = 30_000;
const HIDDEN_MS = 5000;
const SCROLL_MS = 1000;
/** A notice may be about something else, so the bubble gets a moment to come all the same. */
const NOTICE_MS = 4000;
const MOVED_MS = 1500;
const NO_CHAT_MS = 8000;

/** These pass, so a message that one of them refused is worth sending again. */
const LIMITS: ErrorCode[] = ['rate_limited', 'usage_cap', 'account_warning'];

/** These answer a message that did reach the server. */
const REJECTIONS: ErrorCode[] = [...LIMITS, 'message_too_long', 'conversation_too_long', 'stream_failed'];

export type TurnInView = PageView & { turn: TurnView };

/** `clickedIn` is the content script that clicked Send, if one of this tab did. */
export async function awaitTurn(
  tab: Tab,
  progress: TurnProgress,
  limit: Timer,
  clickedIn?: number,
): Promise<TurnInView> {
  const [waited, noticed] = [new Clock(), new Clock()];
  let revealed = false;
  let scrolls = 0;
  for (let view = await tab.current(); ; view = await tab.next(Math.min(waited.wakeIn, noticed.wakeIn))) {
    if (view.turn) return view as TurnInView;
    // Where the page drops the bubble, only the answer's last line can tell that the turn is ours.
    const answering = view.composer?.mayBeBusy === true && limit.left() > 0;
    waited.see(answering && view.changedAt, answering, view.loaded, tab.scripts);
    noticed.see(view.blocker?.code, view.url);

    if (view.blocker && view.blocker.code !== 'choice_needed' && !answering && noticed.hasLasted(NOTICE_MS)) {
      // Only the page that sent the message can tell a refusal from a chat that a limit keeps from loading.
      const isRefused = tab.scripts === clickedIn && showsChatOf(view, progress) && LIMITS.includes(view.blocker.code);
      if (isRefused) progress.takeBack({ staysInChat: false });
      else if (REJECTIONS.includes(view.blocker.code)) progress.update({ delivery: 'sent' });
      throw blockedBy(view.blocker);
    }
    const [here, wanted] = [placeOf(view.url).chat, placeOf(progress.state.chat.url ?? '').chat];
    if (wanted && here !== wanted && noticed.hasLasted(MOVED_MS)) throw new TabLost(here ? 'moved' : 'elsewhere');
    // A reload before the chat had an address leaves a blank page.
    if (!here && tab.scripts !== clickedIn && !answering && waited.hasLasted(NO_CHAT_MS))
      throw new TabLost('elsewhere');

    // A chat that sits at its top does not mount its newest turn, and may grow as older turns load.
    if (view.history !== 'none' && !answering && waited.hasLasted(SCROLL_MS * (scrolls + 1))) {
      scrolls++;
      await tab.order('scrollToEnd', {});
    }
    if (!view.visible && !revealed && !answering && waited.hasLasted(HIDDEN_MS)) {
      revealed = true;
      await reveal(tab, (next) => next.turn);
    } else if (!answering && waited.hasLasted(RECEIPT_MS)) throw noReceipt(view, wanted);
  }
}

/** A limit stands in the turn, where its answer would. */
export function isRefusedInTurn({ blocker, answer, working }: TurnView): boolean {
  return blocker !== undefined && LIMITS.includes(blocker.code) && !answer?.markdown.trim() && !working;
}

/** On a page that has changed, the turn may be there unseen. */
function showsChatOf({ url, history, inferred }: PageView, { typedAt }: TurnProgress): boolean {
  const { chat } = placeOf(typedAt);
  return inferred.length === 0 && (chat ? placeOf(url).chat === chat : history === 'none');
}

function noReceipt(view: PageView, wanted?: string): Failure {
  const isUntouched = Boolean(view.composer?.print.length);
  if (!wanted && !isUntouched && !view.dialog && !view.alert) return new TabLost('elsewhere');
  const hint = view.dialog || view.alert ? ' The page showed a notice that dualbrain cannot read.' : '';
  return new Failure('outcome_unknown', `Send was clicked, but the message has not shown in the chat.${hint}`);
}
