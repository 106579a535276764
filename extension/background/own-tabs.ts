// The tabs that dualbrain opened. No other tab is ever read, typed in or closed.
import browser, { type Tabs } from 'webextension-polyfill';
import { CHATGPT } from '../../shared/chat-url.ts';
import type { TabStart } from '../../shared/tab-messages.ts';

export type OwnTab = {
  tabId: number;
  /** What workers know it by. A spare has none yet. */
  key?: string;
  startUrl: string;
  /** The window that was opened for it. */
  windowId?: number;
  /** How long it is kept once no worker holds it. */
  keepMs: number;
  /** When the last worker left. */
  leftAt?: number;
};

const STORAGE_FORMAT = 1;

export const ownTabs = new Set<OwnTab>();

export function ownTab(tabId: number | undefined): OwnTab | undefined {
  return [...ownTabs].find((own) => own.tabId === tabId);
}

/** In local storage, as a job must find its tab again after the extension reloads. Chrome does not reuse tab ids. */
export async function loadOwnTabs(): Promise<void> {
  const { tabs } = (await browser.storage.local.get('tabs')) as { tabs?: { format: number; list: OwnTab[] } };
  for (const own of tabs?.format === STORAGE_FORMAT ? tabs.list : []) {
    const tab = await findTab(own);
    if (tab && isOnChatGpt(tab)) ownTabs.add({ ...own, leftAt: own.leftAt ?? Date.now() });
  }
}

let saved = '[]';

export function saveOwnTabs(): void {
  const list = [...ownTabs];
  if (JSON.stringify(list) === saved) return;
  saved = JSON.stringify(list);
  void browser.storage.local.set({ tabs: { format: STORAGE_FORMAT, list } });
}

export function findTab(own: OwnTab): Promise<Tabs.Tab | undefined> {
  return browser.tabs.get(own.tabId).catch(() => undefined);
}

/** Chrome tells this extension no URL on any other site. */
export function isOnChatGpt(tab: Tabs.Tab): boolean {
  return (tab.url || tab.pendingUrl)?.startsWith(`${CHATGPT}/`) ?? false;
}

export async function openTab({ url, ownWindow }: TabStart, keepMs: number): Promise<OwnTab> {
  const windowId = ownWindow ? undefined : await personsWindow();
  const window = windowId === undefined ? await browser.windows.create({ url, focused: false }) : undefined;
  const tab = window?.tabs?.[0] ?? (await browser.tabs.create({ url, windowId, active: false }));
  const own: OwnTab = { tabId: tab.id as number, startUrl: url, windowId: window?.id, keepMs };
  ownTabs.add(own);
  browser.tabs.update(own.tabId, { autoDiscardable: false }).catch(() => {});
  return own;
}

/** An unfocused window paints unless it is covered, and takes no keystrokes from the person. */
export async function moveToOwnWindow(own: OwnTab): Promise<void> {
  const tab = await findTab(own);
  if (!tab || (tab.windowId === own.windowId && tab.active)) return;
  own.windowId = (await browser.windows.create({ tabId: own.tabId, focused: false })).id;
}

/** A tab that the person has turned to is theirs now, and stays. */
export async function closeTab(own: OwnTab): Promise<void> {
  const tab = await findTab(own);
  if (tab?.active && tab.windowId !== own.windowId) return disownTab(own);
  ownTabs.delete(own);
  // Not awaited: a page can hold up its own closing.
  browser.tabs.remove(own.tabId).catch(() => {});
}

export function disownTab(own: OwnTab): void {
  ownTabs.delete(own);
  browser.tabs.update(own.tabId, { autoDiscardable: true }).catch(() => {});
}

async function personsWindow(): Promise<number | undefined> {
  const ours = new Set([...ownTabs].map(({ windowId }) => windowId));
  const windows = await browser.windows.getAll({ windowTypes: ['normal'] });
  const usable = windows.filter(({ id, incognito }) => !incognito && !ours.has(id));
  return (usable.find(({ focused }) => focused) ?? usable[0])?.id;
}
