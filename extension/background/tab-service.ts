// Feeds the browser's and the host's events to the leases, one at a time and in order.
import browser from 'webextension-polyfill';
import { PAGE_PORT } from '../../shared/page-messages.ts';
import { hostLink } from './host-link.ts';
import { acceptPort, checkTab, closeExpired, serveWorker, warm, workerLeft } from './leases.ts';
import { loadOwnTabs, ownTab, saveOwnTabs } from './own-tabs.ts';

let queue: Promise<void> = Promise.resolve();
let expiry: ReturnType<typeof setTimeout> | undefined;

export function serveTabs(): void {
  inOrder(loadOwnTabs);

  hostLink.onState(({ connected }) => connected || inOrder(() => workerLeft()));
  hostLink.onMessage((message) => {
    if (message.type === 'tabs') inOrder(() => serveWorker(message.client, message.message));
    else if (message.type === 'left') inOrder(() => workerLeft(message.client));
    else if (message.type === 'warm') inOrder(() => warm(message.start));
  });

  browser.runtime.onConnect.addListener((port) => {
    if (port.name !== PAGE_PORT) return;
    let isOpen = true;
    port.onDisconnect.addListener(() => {
      // A page that enters the back-forward cache closes its port with an error, which Chrome wants read.
      if (chrome.runtime.lastError) console.debug(chrome.runtime.lastError.message);
      isOpen = false;
    });
    inOrder(() => acceptPort(port, isOpen));
  });

  browser.tabs.onRemoved.addListener(onTabChange);
  browser.tabs.onUpdated.addListener((tabId, { status, discarded }) => (status || discarded) && onTabChange(tabId));
  // Discarding may give a tab a new id.
  browser.tabs.onReplaced.addListener((tabId, oldId) => {
    inOrder(() => void Object.assign(ownTab(oldId) ?? {}, { tabId }));
    onTabChange(tabId);
  });
}

function onTabChange(tabId: number): void {
  inOrder(async () => {
    const own = ownTab(tabId);
    if (own) await checkTab(own);
  });
}

function inOrder(task: () => Promise<void> | void): void {
  // A tab can close in the middle of any step. Its own event follows, and tells the worker.
  queue = queue.then(task).catch(console.warn).then(tidy).catch(console.warn);
}

async function tidy(): Promise<void> {
  const next = await closeExpired();
  clearTimeout(expiry);
  if (next < Infinity) expiry = setTimeout(() => inOrder(() => {}), next);
  saveOwnTabs();
}
