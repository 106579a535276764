// Passes the popup's calls to the host, and keeps the latest jobs, so that the popup paints without asking for them.
import browser, { type Runtime } from 'webextension-polyfill';
import {
  type BackgroundToPopup,
  type Board,
  type HostToPopup,
  type Overview,
  POPUP_PORT,
  type PopupToHost,
} from '../../shared/popup-messages.ts';
import { showBadge } from './badge.ts';
import { hostLink } from './host-link.ts';
import { notifyOf } from './notifications.ts';

const popups = new Set<Runtime.Port>();
let board: Partial<Board> = {};

export function servePopup(): void {
  hostLink.onState(({ connected }) => {
    board = {};
    if (connected) watchJobs();
    publish();
  });
  hostLink.onMessage((message) => message.type === 'popup' && receive(message.message));
  browser.runtime.onConnect.addListener((port) => {
    if (port.name !== POPUP_PORT) return;
    if (isPopup(port.sender)) accept(port);
    else port.disconnect();
  });
}

/** A content script has this extension's id too. The origin is the browser's own word, which no page can forge. */
function isPopup(sender: chrome.runtime.MessageSender | Runtime.MessageSender = {}): boolean {
  return 'origin' in sender && sender.origin === location.origin;
}

function accept(port: Runtime.Port): void {
  popups.add(port);
  port.onMessage.addListener((message) => hostLink.send({ type: 'popup', message: message as PopupToHost }));
  port.onDisconnect.addListener(() => popups.delete(port));
  publish();
  // Jobs may have been pruned, or `setup` run, since the last look.
  if (hostLink.state().connected) watchJobs();
  else hostLink.connect();
}

function watchJobs(): void {
  hostLink.send({ type: 'popup', message: { type: 'watch' } });
}

function receive(message: HostToPopup): void {
  if (message.type === 'result') return tellPopups(message);
  board = message;
  notifyOf(message);
  publish();
}

function publish(): void {
  const overview: Overview = { ...board, type: 'overview', host: hostLink.state() };
  showBadge(overview);
  tellPopups(overview);
}

function tellPopups(message: BackgroundToPopup): void {
  for (const port of popups) port.postMessage(message);
}
