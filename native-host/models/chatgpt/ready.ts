import { placeOf, samePlace } from '../../../shared/chat-url.ts';
import { Failure } from '../../../shared/errors/index.ts';
import { blocksSending, type PageView } from '../../../shared/page-messages.ts';
import { discover, pageChanged } from './changed-page.ts';
import { Clock } from './clock.ts';
import { blockedBy, TabLost } from '../../browser/failures.ts';
import { withEditorsStored } from './drafts.ts';
import { waitOrReveal, type OnStage } from './hidden.ts';
import { AFTER } from './judge.ts';
import type { Tab } from '../../browser/tab.ts';

/** A challenge often passes by itself. Nothing is done to help it. */
const CHALLENGE_MS = 5000;
/** Until its script has run, the known page may show a plain text field in place of its editor. */
const HYDRATE_MS = 1000;
/** A reload can undo a trial. */
const MAX_TRIALS = 3;
const BUSY_MS = 10 * 60_000;

/** As `awaitPage`, but it also finds a composer that no selector does. That types, so it must be this job's turn to. */
export async function awaitReady(tab: Tab, url: string, onStage: OnStage): Promise<PageView> {
  for (let trials = 0; ; trials++) {
    const view = await awaitPage(tab, url, onStage);
    if (view.composer) return view;
    if (trials === MAX_TRIALS || !(await withEditorsStored(tab, url, () => discover(tab, onStage))))
      throw pageChanged('the probe `editor` found nothing, and no editor on the page behaves as a composer');
  }
}

/** Waits until the page at `url` has a composer or an editor that may be one, and in a chat its history. Throws if not. */
export async function awaitPage(tab: Tab, url: string, onStage: OnStage): Promise<PageView> {
  const { chat, provisional } = placeOf(url);
  const needsHistory = chat !== undefined || provisional;
  const isReady = (view: PageView): boolean => {
    if (blocksSending(view.blocker)) throw blockedBy(view.blocker);
    if ((view.composer ?? view.hasEditors) && !samePlace(view.url, url)) {
      // A deleted chat leads to the home page, which has no messages.
      if (!view.composer && view.history !== 'none') throw pageChanged('the chat opens at an address of another form');
      throw new TabLost('elsewhere');
    }
    return (view.composer?.editable ?? view.hasEditors) && (!needsHistory || view.history !== 'none');
  };

  const ready = await waitOrReveal(tab, (view) => view.blocker?.code === 'challenge' || isReady(view), onStage);
  if (!ready) return notReady(await tab.current(), needsHistory);
  if (ready.blocker?.code === 'challenge') {
    const isPast = (view: PageView): unknown =>
      view.blocker?.code !== 'challenge' && (view.generation ?? view.hasEditors);
    if (!(await tab.until(isPast, CHALLENGE_MS))) throw new Failure('challenge');
    return awaitPage(tab, url, onStage);
  }
  const hydrating = ready.composer ? 0 : tab.loadedAt + HYDRATE_MS - Date.now();
  return hydrating > 0 && (await tab.until((view) => view.composer, hydrating)) ? awaitPage(tab, url, onStage) : ready;
}

/** A message sent during an answer would merge into it. */
export async function awaitIdle(tab: Tab, onStage: OnStage, wasStopped = false): Promise<void> {
  const [quiet, total] = [new Clock(), new Clock()];
  for (let view = await tab.current(); ; view = await tab.next(quiet.wakeIn)) {
    quiet.see(view.changedAt);
    total.see();
    const stopShows = view.composer?.button === 'stop';
    if (!stopShows && (view.history !== 'unfinished' || wasStopped || quiet.hasLasted(AFTER.deadStream))) return;
    if (total.hasLasted(BUSY_MS)) throw new Failure('chat_busy');
    onStage('chat_busy');
  }
}

function notReady(view: PageView, needsHistory: boolean): never {
  if (view.dialog) throw new Failure('dialog_open');
  if (needsHistory && view.lacksChat) throw new Failure('chat_unavailable');
  if (!view.composer && !view.hasEditors)
    throw pageChanged('the probe `editor` found nothing, and the page shows no editor');
  if (view.composer?.editable === false) throw pageChanged('the probe `editor` found a composer that stays read-only');
  throw pageChanged("the probe `turn` found nothing, and none of the chat's earlier messages shows");
}
