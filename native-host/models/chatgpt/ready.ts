import { placeOf, samePlace } from '../../../shared/chat-url.ts';
import { Failure } from '../../../shared/errors/index.ts';
import { blocksSending, type PageView } from '../../../shared/page-messages.ts';
import { Clock } from './clock.ts';
import { blockedBy, TabLost } from '../../browser/failures.ts';
import { insistOn, type OnStage } from './hidden.ts';
import { AFTER } from './judge.ts';
import type { Tab } from '../../browser/tab.ts';

/** A challenge often passes by itself. Nothing is done to help it. */
const CHALLENGE_MS = 5000;
const BUSY_MS = 10 * 60_000;

/** Waits until the page at `url` can take a message: its composer, and in a chat its history. Throws if it cannot. */
export async function awaitReady(tab: Tab, url: string, onStage: OnStage): Promise<PageView> {
  const { chat, provisional } = placeOf(url);
  const needsHistory = chat !== undefined || provisional;
  const isReady = (view: PageView): boolean => {
    if (blocksSending(view.blocker)) throw blockedBy(view.blocker);
    if (view.composer && !samePlace(view.url, url)) throw new TabLost('elsewhere');
    return view.composer?.editable === true && (!needsHistory || view.history !== 'none');
  };

  const ready = await insistOn(tab, (view) => view.blocker?.code === 'challenge' || isReady(view), onStage);
  if (ready?.blocker?.code !== 'challenge') return ready ?? notReady(await tab.current(), needsHistory);
  if (await tab.until((view) => view.blocker?.code !== 'challenge' && view.generation, CHALLENGE_MS))
    return awaitReady(tab, url, onStage);
  throw new Failure('challenge');
}

/** A message sent during an answer would merge into it. */
export async function awaitIdle(tab: Tab, onStage: OnStage, wasStopped = false): Promise<void> {
  const [quiet, total] = [new Clock(), new Clock()];
  for (let view = await tab.current(); ; view = await tab.next(quiet.wakeIn)) {
    quiet.see(view.changedAt);
    const stopShows = view.composer?.button === 'stop';
    if (!stopShows && (view.history !== 'unfinished' || wasStopped || quiet.hasLasted(AFTER.deadStream))) return;
    if (total.hasLasted(BUSY_MS)) throw new Failure('chat_busy');
    onStage('chat_busy');
  }
}

function notReady(view: PageView, needsHistory: boolean): never {
  if (view.dialog) throw new Failure('dialog_open');
  if (needsHistory && !view.generation) throw new Failure('chat_unavailable');
  if (!view.composer) throw missedProbe('editor');
  if (view.composer.editable) throw missedProbe('turn');
  throw new Failure('page_changed', 'The probe `editor` found a composer that stays read-only. Nothing was sent.');
}

export function missedProbe(name: string): Failure {
  return new Failure(
    'page_changed',
    `The ChatGPT page has changed: the probe \`${name}\` found nothing. Nothing was sent.`,
  );
}
