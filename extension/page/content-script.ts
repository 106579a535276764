// Runs in every chatgpt.com tab, and asks once whether the tab is dualbrain's. If not, the port closes and nothing remains.
import browser from 'webextension-polyfill';
import { PAGE_PORT, type WorkerToPage } from '../../shared/page-messages.ts';
import { Session } from './session.ts';

const port = browser.runtime.connect({ name: PAGE_PORT });
let session: Session | undefined;

port.onMessage.addListener((message) => {
  session ??= new Session((reply) => {
    try {
      port.postMessage(reply);
    } catch {
      // The port has closed, or an update has orphaned this script. A new one is injected in its place.
      session?.end();
    }
  });
  void session.obey(message as WorkerToPage);
});

port.onDisconnect.addListener(() => {
  if (!session) return;
  session.end();
  // If the service worker was stopped in mid-job, this starts it again. One that is still stopping may swallow a message.
  wake();
  for (const ms of [1000, 5000]) setTimeout(wake, ms);
});

function wake(): void {
  if (browser.runtime?.id) browser.runtime.sendMessage('wake').catch(() => {});
}
