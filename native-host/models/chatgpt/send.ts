// Prepare, insert, commit. Whatever goes wrong before the commit order is a clean "not sent", and may be tried again.
import { placeOf } from '../../../shared/chat-url.ts';
import { mayBeOut } from '../../../shared/delivery.ts';
import { Failure } from '../../../shared/errors/index.ts';
import { blocksSending, type PageView } from '../../../shared/page-messages.ts';
import { phrase } from '../../../shared/phrases.ts';
import type { TurnRequest } from '../model.ts';
import { discover, pageChanged } from './changed-page.ts';
import { type Chooser, forgetChoice, isDisplaced } from './chooser.ts';
import { emptyComposer } from './drafts.ts';
import type { EffortWitness } from './effort-witness.ts';
import { refuseWhileWarned } from '../../browser/account-warning.ts';
import { TabLost } from '../../browser/failures.ts';
import { waitOrReveal } from './hidden.ts';
import { withSendLock, type Pacing } from '../../browser/pacing.ts';
import type { TurnProgress } from './progress.ts';
import { awaitIdle, awaitPage, awaitReady } from './ready.ts';
import type { ChatHandle } from './chat-handle.ts';
import type { Tab } from '../../browser/tab.ts';
import { bestEffort } from './tidy.ts';
import type { Typist } from './typist.ts';
import type { Uploader } from './uploader.ts';

const MAX_TABS = 3;
const MAX_ATTEMPTS = 10;
const COMMIT_MS = 5000;
/** The next job may start once the bubble shows, or after this long. */
const BUBBLE_MS = 2000;
/** The bubble shows before the request has left, and the request must still carry the job's choice. */
const REQUEST_MS = 2000;
const RESTORE_MS = 20_000;
/** Past this many characters, no plan is known to take every message. */
const VERY_LONG = 100_000;
/** A shorter message is not refused for its size. */
const LONG = 5000;
const RIVAL_MS = 1200;

const KEPT_DISABLED = 'The page kept Send disabled, so the message was not sent.';

export type Sending = Pick<TurnRequest, 'beforeSend'> & {
  handle: ChatHandle;
  progress: TurnProgress;
  typist: Typist;
  uploader: Uploader;
  chooser: Chooser;
  witness: EffortWitness;
};

/** How often Send has failed to come. */
type Trials = { count: number };

/** Returns once Send may have been clicked. From then on nothing may call this again. */
export async function send(sending: Sending): Promise<void> {
  const { handle, progress } = sending;
  refuseWhileWarned();
  for (let tabs = 1; ; tabs++) {
    try {
      return await sendFrom(handle.ownTab(), sending);
    } catch (error) {
      if (!(error instanceof TabLost)) throw error;
      handle.dropTab(error);
      if (mayBeOut(progress.state)) return;
      if (tabs === MAX_TABS || error.reason === 'browser') throw error;
    }
  }
}

async function sendFrom(tab: Tab, sending: Sending): Promise<void> {
  const { handle, progress, typist } = sending;
  tab.watch(progress.watch);
  // A chat with no address of its own is wherever its tab stands.
  const url = handle.url ?? (await tab.current()).url;
  await awaitPage(tab, url, handle.onStage);
  if (handle.chat) {
    // Text in the composer would hide Stop.
    if (tab.view?.composer?.print.length)
      await withSendLock(handle.profile, handle.signal, () => emptyComposer(tab, progress, typist.typed));
    await awaitIdle(tab, handle.onStage, handle.chat.stopped);
  }

  await withSendLock(handle.profile, handle.signal, async (pacing) => {
    await pacing.awaitGap(handle.settings.send_gap_seconds, () => handle.onStage('pacing'));
    const isLeftOver = isDisplaced(handle.profile);
    if (handle.url && (isLeftOver || (pacing.times.changedAt ?? 0) > tab.loadedAt)) await tab.reload();
    if (isLeftOver) await restoreLeftOver(tab, url, sending, pacing);
    try {
      await attempt(tab, url, sending, pacing);
    } finally {
      if (isDisplaced(handle.profile)) await bestEffort(handle, RESTORE_MS, () => restoreChoice(tab, sending, pacing));
    }
  });
}

async function attempt(tab: Tab, url: string, sending: Sending, pacing: Pacing): Promise<void> {
  const { handle, typist } = sending;
  const trials: Trials = { count: 0 };
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    await awaitReady(tab, url, handle.onStage);
    const isSent =
      (await choose(tab, sending, pacing)) &&
      (await upload(tab, sending, pacing)) &&
      (await typist.type(tab, handle.onStage)) &&
      (await awaitSend(tab, sending, trials)) &&
      (await commit(tab, url, sending, pacing));
    if (isSent) return;
  }
  throw new Failure('not_sent', 'The page kept changing the composer, so the message was not sent.');
}

/** An earlier job died, or lost its tab, with its own choice on the account. */
async function restoreLeftOver(tab: Tab, url: string, sending: Sending, pacing: Pacing): Promise<void> {
  const { handle, chooser, progress } = sending;
  try {
    for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
      await awaitReady(tab, url, handle.onStage);
      if (await chooser.restore(tab, pacing)) return;
    }
  } catch (error) {
    const isRefused = error instanceof Failure && ['model_unavailable', 'usage_cap'].includes(error.code);
    if (!isRefused || blocksSending(tab.view?.blocker)) throw error;
    forgetChoice(handle.profile);
    progress.note(phrase('choice_left'));
  }
}

async function restoreChoice(tab: Tab, { handle, chooser, witness, progress }: Sending, pacing: Pacing): Promise<void> {
  handle.owesChoice = true;
  if (mayBeOut(progress.state)) {
    const isNew = !progress.state.chat.url;
    await tab.until(({ turn, url }) => turn?.answer ?? (isNew && placeOf(url).chat), REQUEST_MS);
    witness.look(tab);
  }
  handle.owesChoice = !(await chooser.restore(tab, pacing));
  await tab.current();
  // If the page has switched meanwhile, nothing was put back.
  witness.look(tab);
  witness.start(tab);
}

async function choose(tab: Tab, { chooser }: Sending, pacing: Pacing): Promise<boolean> {
  try {
    if (!(await chooser.choose(tab, pacing))) return false;
    return (await tab.until((view) => view.composer?.editable, COMMIT_MS)) !== undefined;
  } catch (error) {
    // A dialog that came up meanwhile is the real cause.
    if (!blocksSending(tab.view?.blocker)) throw error;
    return false;
  }
}

async function upload(tab: Tab, { handle, progress, typist, uploader }: Sending, pacing: Pacing): Promise<boolean> {
  try {
    // The page must see its controls at rest before a file brings Send to life.
    if (uploader.count > 0 && !tab.view?.composer?.attachments.length) await emptyComposer(tab, progress, typist.typed);
    return await uploader.upload(tab, handle.onStage);
  } finally {
    // The page may save attached files with the draft, and so show them in tabs that have loaded meanwhile.
    if (uploader.count > 0) pacing.record('changedAt');
  }
}

/** False if the message must be typed again. */
async function awaitSend(tab: Tab, sending: Sending, trials: Trials): Promise<boolean> {
  const { handle, typist } = sending;
  const isOver = (view: PageView): boolean =>
    view.composer?.button === 'send' || !typist.isExact(view) || blocksSending(view.blocker);
  const isUnknown = (view: PageView): boolean => trials.count === 0 && view.composer?.button === 'unknown';
  let view = await waitOrReveal(tab, (next) => isOver(next) || isUnknown(next), handle.onStage);
  // Some other control may come to life a moment before a known Send does.
  if (view && !isOver(view)) view = await tab.until(isOver, RIVAL_MS);
  if (view) return typist.isExact(view) && !blocksSending(view.blocker);

  const { composer, dialog, learnt } = await tab.current();
  if (!composer) return false;
  if (dialog && composer.button !== 'unknown') throw new Failure('dialog_open');
  const size = typist.text.length;
  if (composer.button === 'disabled' && size > VERY_LONG) throw tooLong(size);
  if (trials.count++ === 0 && !(learnt && composer.button === 'disabled')) {
    await sending.uploader.remove(tab);
    await emptyComposer(tab, sending.progress, typist.typed);
    if (await discover(tab, handle.onStage)) return false;
    if (composer.button === 'disabled') throw new Failure('not_sent', KEPT_DISABLED);
    throw pageChanged('the probe `send` found nothing, and no control behaves as Send');
  }
  // From here on, a short text is known to bring Send to life.
  if (size > LONG) throw tooLong(size);
  if (!typist.hasOtherMethod) throw new Failure('not_sent', KEPT_DISABLED);
  // An editor can show text that the page has not taken in. Typing it another way may help.
  typist.dropMethod(tab);
  await emptyComposer(tab, sending.progress, typist.typed);
  return false;
}

function tooLong(size: number): Failure {
  const cause = `The page keeps Send disabled for this message of ${size.toLocaleString('en')} characters.`;
  return new Failure('message_too_long', cause);
}

/** False if the page refused, and so clicked nothing. */
async function commit(tab: Tab, url: string, sending: Sending, pacing: Pacing): Promise<boolean> {
  const { handle, progress, typist, uploader, chooser } = sending;
  // This also shows that the page runs at this instant, so that an order to a frozen tab is all but ruled out.
  const chats = await tab.order('listChats', {});
  if (!chats || !tab.view || !chooser.holds(tab.view)) return false;
  const chat = handle.ref();
  const olderChats = chat.url ? undefined : chats.value.flatMap((link) => placeOf(link).chat ?? []);
  handle.signal.throwIfAborted();
  refuseWhileWarned();
  await sending.beforeSend?.(chooser.chosen?.effort ?? tab.view.effort);
  // Through a link that takes a moment, in which the page may have gone.
  if (!tab.view) return false;
  handle.onStage('sending');
  sending.witness.start(tab);
  handle.keep(tab);
  pacing.record('sentAt');
  progress.update({
    delivery: 'unconfirmed',
    chat,
    link: chat.url,
    olderChats,
    model: chooser.describe(tab.view),
    learnt: tab.view.learnt,
  });

  const order = {
    marker: progress.marker,
    print: typist.print,
    attachments: uploader.count,
    model: chooser.chosen?.label,
    url,
    expiresAt: Date.now() + COMMIT_MS,
  };
  const outcome = (await tab.order('commit', order, 2 * COMMIT_MS))?.value;
  if (outcome !== undefined && outcome !== 'clicked' && outcome !== 'repeated') {
    progress.update({ delivery: 'unsent' });
    return false;
  }
  tab.irreplaceable = chat.temporary || !chat.url;
  await tab.until((view) => view.turn, BUBBLE_MS).finally(() => pacing.record('sentAt'));
  return true;
}
