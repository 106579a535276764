// Joins each worker to one of dualbrain's tabs, and passes messages between the two. It decides nothing about a job.
import browser, { type Runtime } from 'webextension-polyfill';
import type { PageToWorker } from '../../shared/page-messages.ts';
import type { TabLoss, TabStart, TabsToWorker, WorkerToTabs } from '../../shared/tab-messages.ts';
import { hostLink } from './host-link.ts';
import {
  closeTab,
  disownTab,
  findTab,
  isOnChatGpt,
  moveToOwnWindow,
  openTab,
  type OwnTab,
  ownTab,
  ownTabs,
} from './own-tabs.ts';

/** Long enough for a worker to start, or to come back through a new host. */
const SHORT_KEEP_MS = 8000;
/** Kept tabs are checked this often, so a longer gap means that the machine slept. */
const CHECK_MS = 2000;

const clients = new Map<OwnTab, number>();
/** One content script a tab, so that no order can be carried out twice. */
const ports = new Map<OwnTab, Runtime.Port>();
const hadPage = new WeakSet<OwnTab>();
let checkedAt = Date.now();

export async function serveWorker(client: number, message: WorkerToTabs): Promise<void> {
  if (message.type === 'lease') return lease(client, message.key, message.start);
  const own = tabOf(client);
  if (!own) return;
  switch (message.type) {
    case 'page':
      return ports.get(own)?.postMessage(message.message);
    case 'keep':
      own.keepMs = message.ms;
      return;
    case 'show':
      return moveToOwnWindow(own);
    case 'reload':
      dropPort(own);
      return browser.tabs.reload(own.tabId);
    case 'close':
      release(own);
      return closeTab(own);
    case 'disown':
      release(own);
      return disownTab(own);
  }
}

/** One worker has gone, or with the host, all of them. */
export function workerLeft(client?: number): void {
  for (const [own, holder] of clients) if (holder === (client ?? holder)) release(own);
}

/** Opens the one spare tab. While jobs run, another may have to queue, and its tab would only stand idle. */
export async function warm(start: TabStart): Promise<void> {
  if (clients.size > 0) return;
  (spare() ?? (await openTab(start, SHORT_KEEP_MS))).leftAt = Date.now();
}

/** Closes the tabs whose time is up, and gives the time until the next check. */
export async function closeExpired(): Promise<number> {
  discountSleep();
  const timeLeft = (own: OwnTab): number => (own.leftAt ?? Infinity) + own.keepMs - Date.now();
  for (const own of ownTabs) {
    if (timeLeft(own) > 0) continue;
    dropPort(own);
    await closeTab(own);
  }
  const next = Math.min(...[...ownTabs].map(timeLeft));
  return next < Infinity ? Math.min(next, CHECK_MS) : next;
}

function discountSleep(): void {
  const slept = Date.now() - checkedAt - 2 * CHECK_MS;
  for (const own of ownTabs) if (slept > 0 && own.leftAt && own.leftAt <= checkedAt) own.leftAt += slept;
  checkedAt = Date.now();
}

export function acceptPort(port: Runtime.Port, isOpen: boolean): void {
  const own = port.sender?.frameId === 0 ? ownTab(port.sender.tab?.id) : undefined;
  if (!own || !isOpen) return port.disconnect();
  dropPort(own);
  ports.set(own, port);
  hadPage.add(own);
  port.onMessage.addListener((message) => tell(own, { type: 'page', message: message as PageToWorker }));
  port.onDisconnect.addListener(() => ports.get(own) === port && dropPort(own));
  tell(own, { type: 'attached' });
}

/** Looks at a tab that has changed, and either gets a content script running in it or gives it up. */
export async function checkTab(own: OwnTab): Promise<void> {
  const tab = await findTab(own);
  if (!tab || tab.discarded) return lose(own, 'closed');
  if (tab.status !== 'complete' && !tab.url) return;
  if (!isOnChatGpt(tab)) return lose(own, hadPage.has(own) ? 'navigated' : 'redirected');
  if (tab.status === 'complete' && clients.has(own) && !ports.has(own)) inject(own);
}

async function lease(client: number, key: string, start?: TabStart): Promise<void> {
  const known = [...ownTabs].find((own) => own.key === key);
  const own = known ?? (start && (await takeTab(start).catch(() => undefined)));
  if (!own) return hostLink.send({ type: 'tabs', client, message: { type: 'lost', reason: 'closed' } });
  if (known) release(own);
  Object.assign(own, { key, leftAt: undefined });
  clients.set(own, client);
  if (ports.has(own)) return tell(own, { type: 'attached' });
  if (known) inject(own);
  else await checkTab(own);
}

async function takeTab(start: TabStart): Promise<OwnTab> {
  const own = spare();
  const tab = own && (await findTab(own));
  const isUntouched = tab && (!tab.active || tab.windowId === own.windowId);
  if (isUntouched && own.startUrl === start.url) return own;
  const opened = await openTab(start, SHORT_KEEP_MS);
  if (own) await closeTab(own);
  return opened;
}

/** For a page whose content script has ended, as after an update. Not awaited, because a frozen tab would never answer. */
function inject(own: OwnTab): void {
  const files = browser.runtime.getManifest().content_scripts?.[0]?.js ?? [];
  browser.scripting.executeScript({ target: { tabId: own.tabId }, files, injectImmediately: true }).catch(async () => {
    // Chrome's own error page takes no script.
    if ((await findTab(own))?.status === 'complete' && !ports.has(own)) await lose(own, 'unreachable');
  });
}

async function lose(own: OwnTab, reason: TabLoss): Promise<void> {
  tell(own, { type: 'lost', reason });
  release(own);
  if (reason === 'navigated') disownTab(own);
  else await closeTab(own);
}

function release(own: OwnTab): void {
  dropPort(own);
  clients.delete(own);
  own.leftAt = Date.now();
}

function dropPort(own: OwnTab): void {
  ports.get(own)?.disconnect();
  if (ports.delete(own)) tell(own, { type: 'detached' });
}

function tell(own: OwnTab, message: TabsToWorker): void {
  const client = clients.get(own);
  if (client !== undefined) hostLink.send({ type: 'tabs', client, message });
}

function tabOf(client: number): OwnTab | undefined {
  return [...clients].find(([, holder]) => holder === client)?.[0];
}

function spare(): OwnTab | undefined {
  return [...ownTabs].find((own) => own.key === undefined);
}
