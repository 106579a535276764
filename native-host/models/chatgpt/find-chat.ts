import { CHATGPT, placeOf } from '../../../shared/chat-url.ts';
import { TabLost } from '../../browser/failures.ts';
import { waitOrReveal } from './hidden.ts';
import type { TurnProgress } from './progress.ts';
import type { ChatHandle } from './chat-handle.ts';
import type { Tab } from '../../browser/tab.ts';

/** Opening many chats in a row earns a rate limit. */
const MAX_CANDIDATES = 4;
const SIDEBAR_MS = 2000;
const HISTORY_MS = 8000;

/** Looks among the sidebar's new chats for one whose tab was lost before the page had given it an address. */
export async function findChat(handle: ChatHandle, progress: TurnProgress): Promise<string | undefined> {
  handle.onStage('finding_chat');
  const home = handle.settings.chatgpt_project ?? `${CHATGPT}/`;
  const links = await visit(handle, home, async (tab) => {
    await waitOrReveal(tab, (view) => view.generation ?? view.blocker ?? view.hasEditors, handle.onStage);
    // The list comes after the page.
    await tab.until(() => false, SIDEBAR_MS);
    return (await tab.order('listChats', {}))?.value;
  });

  const older = progress.state.olderChats ?? [];
  const newer = (links ?? []).filter((link) => placeOf(link).chat && !older.includes(placeOf(link).chat ?? ''));
  // Ours came right after the older ones. With none known, the newest is the best guess.
  for (const url of (older.length > 0 ? newer.toReversed() : newer).slice(0, MAX_CANDIDATES)) {
    const holdsTurn = await visit(handle, url, async (tab) => {
      tab.watch(progress.watch);
      return (await tab.until((view) => view.history !== 'none' || view.blocker, HISTORY_MS))?.turn;
    });
    if (holdsTurn) return url;
  }
  return undefined;
}

async function visit<T>(handle: ChatHandle, url: string, look: (tab: Tab) => Promise<T>): Promise<T | undefined> {
  const tab = handle.otherTab(url);
  try {
    return await look(tab);
  } catch (error) {
    if (error instanceof TabLost && error.reason !== 'browser') return undefined;
    throw error;
  } finally {
    tab.end('close');
  }
}
