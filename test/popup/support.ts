import { execFileSync } from 'node:child_process';
import type { Page, WebWorker } from 'puppeteer-core';
import { EXTENSION_ID } from '../../shared/identity.ts';
import type { RigBrowser } from '../support/browser.ts';

const ORIGIN = `chrome-extension://${EXTENSION_ID}`;

export async function serviceWorker(browser: RigBrowser): Promise<WebWorker> {
  const target = await browser.puppeteer.waitForTarget(
    (each) => each.type() === 'service_worker' && each.url().startsWith(ORIGIN),
  );
  return (await target.worker())!;
}

export async function badge(browser: RigBrowser) {
  const worker = await serviceWorker(browser);
  return worker.evaluate('Promise.all([chrome.action.getBadgeText({}), chrome.action.getTitle({})])');
}

export type Popup = ReturnType<typeof drive>;

/** The toolbar's own popup, as a click on the icon opens it. */
export async function openPopup(browser: RigBrowser): Promise<Popup> {
  const earlier = new Set(browser.puppeteer.targets());
  await (await serviceWorker(browser)).evaluate('chrome.action.openPopup()');
  const target = await browser.puppeteer.waitForTarget(
    (each) => !earlier.has(each) && each.url().startsWith(`${ORIGIN}/popup/`),
  );
  return drive(await target.asPage());
}

function drive(page: Page) {
  const texts = (selector: string) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
  const text = async (selector = 'body') => (await texts(selector)).join('\n');
  return {
    page,
    texts,
    text,
    /** Waits for these words. */
    async shows(words: string, selector = 'body') {
      const holds = `[...document.querySelectorAll(${JSON.stringify(selector)})].some((each) => each.textContent.includes(${JSON.stringify(words)}))`;
      await page.waitForFunction(holds, { polling: 'mutation', timeout: 60_000 }).catch(async (cause: unknown) => {
        throw new Error(`No ${selector} shows "${words}". The popup has: ${(await text()).slice(0, 2000)}`, { cause });
      });
    },
    /** Clicks the control with these words once it is ready. */
    press: (label: string) =>
      page
        .locator(
          `::-p-xpath(//*[self::button or self::label][not(@aria-disabled="true")][@aria-label="${label}" or .//text()="${label}"])`,
        )
        .click(),
    type: (selector: string, words: string) => page.locator(selector).fill(words),
    focused: () => page.evaluate('document.activeElement.id || document.activeElement.textContent'),
    close: () => page.close(),
  };
}

export async function closePopups(browser: RigBrowser): Promise<void> {
  const open = browser.puppeteer.targets().filter((target) => target.url().startsWith(`${ORIGIN}/popup/`));
  for (const target of open) await (await target.asPage()).close();
}

/** Without what an earlier test has typed. */
export async function freshPopup(browser: RigBrowser): Promise<Popup> {
  const popup = await openPopup(browser);
  await popup.page.evaluate('localStorage.clear()');
  await popup.page.reload();
  return popup;
}

/** The host that this browser has started. */
export function hostPid(browser: RigBrowser): number {
  const processes = execFileSync('ps', ['-Aww', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' });
  const host = new RegExp(`^ *${browser.pid} +(\\d+) .* native `, 'm').exec(processes);
  if (!host) throw new Error('The browser runs no host.');
  return Number(host[1]);
}
