// Passes the popup's calls to the host, and keeps the latest jobs, so that the popup paints without asking for them.
import browser, { type Runtime } from 'webextension-polyfill';
import {
  type BackgroundToPopup,
  type Board,
  type Call,
  type HostToPopup,
  type Overview,
  POPUP_PORT,
} from '../../shared/popup-messages.ts';
import { loadSeen, markSeen, needingAttention } from './attention.ts';
import { showBadge } from './badge.ts';
import { hostLink } from './host-link.ts';

const popups = new Set<Runtime.Port>();
let board: Partial<Board> = {};

export function servePopup(): void {
  void loadSeen().then(publish);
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
  port.onMessage.addListener((call) => hostLink.send({ type: 'popup', message: call as Call }));
  port.onDisconnect.addListener(() => {
    popups.delete(port);
    if (board.jobs) markSeen(board.jobs);
    publish();
  });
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
  publish();
}

function publish(): void {
  const attention = needingAttention(board.jobs ?? []);
  const overview: Overview = { ...board, type: 'overview', host: hostLink.state(), attention };
  showBadge(overview);
  tellPopups(overview);
}

function tellPopups(message: BackgroundToPopup): void {
  for (const port of popups) port.postMessage(message);
}
