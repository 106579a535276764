import type { Page, WebWorker } from 'puppeteer-core';
import { expect, onTestFinished } from 'vitest';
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
    shows: (words: string, selector?: string) => expect.poll(() => text(selector)).toContain(words),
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

/** For one test: it starts with a blank draft, and leaves the popup closed. */
export async function freshPopup(browser: RigBrowser): Promise<Popup> {
  const popup = await openPopup(browser);
  await popup.page.evaluate('localStorage.clear()');
  await popup.page.reload();
  onTestFinished(async () => {
    const open = browser.puppeteer.targets().filter((target) => target.url().startsWith(`${ORIGIN}/popup/`));
    for (const target of open) await (await target.asPage()).close();
  });
  return popup;
}
