// Leaving the page as a person would want to find it. No step of it may fail a job.
import { CHATGPT, placeOf, samePlace } from '../../../shared/chat-url.ts';
import { describeError } from '../../../shared/errors/index.ts';
import { newChatUrl } from '../../browser/new-chat-url.ts';
import { Chooser, isDisplaced } from './chooser.ts';
import { forgetDraft, storeDraft, waitingDrafts } from './draft-store.ts';
import { emptyComposer, holdsDraft, leaveOnly, withoutStrays } from './drafts.ts';
import { withSendLock } from '../../browser/pacing.ts';
import type { TurnProgress } from './progress.ts';
import { awaitReady } from './ready.ts';
import type { ChatHandle } from './chat-handle.ts';
import type { Tab } from '../../browser/tab.ts';
import { timeoutSignal } from '../../system/timer.ts';

const STOP_MS = 3000;

/** Runs `work` with its own time limit, as the job's signal may be aborted already, and ignores its errors. */
export async function bestEffort(handle: ChatHandle, ms: number, work: () => Promise<unknown>): Promise<void> {
  const { signal, tab } = handle;
  handle.signal = timeoutSignal(ms);
  if (tab) tab.signal = handle.signal;
  await work().catch(() => {});
  handle.signal = signal;
  if (tab) tab.signal = signal;
}

export async function pressStop(tab: Tab, progress: TurnProgress, message: string): Promise<void> {
  // Text in the composer hides Stop, and just after the click Stop has yet to appear.
  if (tab.view?.composer?.print.length)
    await withSendLock(tab.profile, tab.signal, () => emptyComposer(tab, progress, message));
  const view = await tab.until(({ composer, turn }) => composer?.button === 'stop' || turn?.answer, STOP_MS);
  if (view?.composer?.button !== 'stop') return;
  await tab.order('stop', {});
  if (await tab.until(({ composer }) => composer?.button !== 'stop', STOP_MS))
    progress.update({ chat: { ...progress.state.chat, stopped: true } });
  // The button changes before the page has told the server, and closing the tab would cut that short.
  await tab.until(() => false, 500);
}

/** For a choice that could not be put back right after its message. */
export async function restoreChoiceInNewTab(handle: ChatHandle): Promise<void> {
  if (!handle.owesChoice || !isDisplaced(handle.profile)) return;
  await withSendLock(handle.profile, handle.signal, async (pacing) => {
    if (!isDisplaced(handle.profile)) return;
    const url = newChatUrl(handle.settings);
    const tab = handle.otherTab(url);
    try {
      await awaitReady(tab, url, () => {});
      await new Chooser({}, () => {}).restore(tab, pacing);
    } finally {
      tab.end('close');
    }
  });
}

/** Takes a message that did not go out of the composer, so that the person does not find it as their draft. */
export async function removeMessage(handle: ChatHandle, tab: Tab, message: string): Promise<void> {
  if (!message || !tab.view?.composer?.print.length) return;
  await withSendLock(handle.profile, handle.signal, async (pacing) => {
    // Another job may have put a draft back since this tab loaded, and writing here would replace it.
    if ((pacing.times.changedAt ?? 0) > tab.loadedAt) {
      if (!handle.url) return;
      await tab.reload();
      await loadForDrafts(tab, handle.url);
    }
    await leaveOnly(tab, [], message);
  });
}

/** Puts each draft back in the composer that it came from. */
export async function restoreDrafts(handle: ChatHandle): Promise<void> {
  if (waitingDrafts(handle.profile).length === 0) return;
  await withSendLock(handle.profile, handle.signal, async (pacing) => {
    const tried = new Set<string>();
    const nextUrl = (): string | undefined => waitingDrafts(handle.profile).find(({ url }) => !tried.has(url))?.url;
    for (let url = nextUrl(); url !== undefined; url = nextUrl()) {
      tried.add(url);
      await restoreDraftsOf(handle, url).finally(() => pacing.record('changedAt'));
    }
  });
}

/**
 * An open tab may still show a draft that the page has since dropped. So this works in a new tab, and forgets a draft
 * only once a fresh load shows it.
 */
async function restoreDraftsOf(handle: ChatHandle, url: string): Promise<void> {
  const { profile } = handle;
  const stored = waitingDrafts(profile).filter((draft) => draft.url === url);
  const tab = handle.otherTab(url);
  try {
    const page = await loadForDrafts(tab, url);
    if (page === 'gone') {
      // They go where a new chat starts.
      for (const draft of stored) storeDraft(profile, { ...draft, url: `${CHATGPT}/` });
      for (const draft of stored) forgetDraft(profile, draft);
    }
    if (page !== 'ready') return;
    const drafts = await withoutStrays(tab, stored);
    const texts = drafts.map(({ text }) => text);
    if (!(await leaveOnly(tab, texts))) return;

    await tab.reload();
    const saved = (await loadForDrafts(tab, url)) === 'ready' && (await tab.order('readDraft', {}));
    if (!saved) return;
    for (const draft of drafts) {
      if (holdsDraft(saved.value.text, draft.text)) forgetDraft(profile, draft);
      else storeDraft(profile, { ...draft, mangled: true });
    }
  } finally {
    tab.end('close');
  }
}

/** `gone`: the chat or project at `url` no longer exists. */
async function loadForDrafts(tab: Tab, url: string): Promise<'ready' | 'gone' | 'blocked'> {
  const failure = await awaitReady(tab, url, () => {}).then(() => undefined, describeError);
  const { chat, provisional, project } = placeOf(url);
  if (failure?.code === 'chat_unavailable' && (chat || provisional || project)) return 'gone';
  // A limit that stops sending does not stop typing.
  const view = await tab.current();
  return view.composer && samePlace(view.url, url) ? 'ready' : 'blocked';
}
