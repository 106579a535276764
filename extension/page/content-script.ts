// Runs in every chatgpt.com tab, and asks once whether the tab is dualbrain's. If not, the port closes and nothing remains.
import browser from 'webextension-polyfill';
import { PAGE_PORT, type WorkerToPage } from '../../shared/page-messages.ts';
import { PageDriver } from './driver.ts';

const port = browser.runtime.connect({ name: PAGE_PORT });
let driver: PageDriver | undefined;

port.onMessage.addListener((message) => {
  driver ??= new PageDriver((reply) => {
    try {
      port.postMessage(reply);
    } catch {
      // The port has closed, or an update has orphaned this script. A new one is injected in its place.
      driver?.end();
    }
  });
  void driver.handle(message as WorkerToPage);
});

port.onDisconnect.addListener(() => {
  if (!driver) return;
  driver.end();
  // If the service worker was stopped in mid-job, this starts it again. One that is still stopping may swallow a message.
  wake();
  for (const ms of [1000, 5000]) setTimeout(wake, ms);
});

function wake(): void {
  if (browser.runtime?.id) browser.runtime.sendMessage('wake').catch(() => {});
}
