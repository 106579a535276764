import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { EXTENSION_ID } from '../../shared/identity.ts';
import { inExtension } from '../browser/devtools.ts';
import type { Rig } from '../support/browser.ts';

const ORIGIN = `chrome-extension://${EXTENSION_ID}`;

/** The badge's text, and the icon's tooltip. */
export function badge(rig: Rig): Promise<string[]> {
  return inExtension(rig, 'Promise.all([chrome.action.getBadgeText({}), chrome.action.getTitle({})])');
}

export type Popup = ReturnType<typeof drive>;

/** The toolbar's own popup, as a click on the icon opens it. */
export async function openPopup(rig: Rig): Promise<Popup> {
  const earlier = new Set(rig.browser.puppeteer.targets());
  await inExtension(rig, 'chrome.action.openPopup()');
  const target = await rig.browser.puppeteer.waitForTarget(
    (each) => !earlier.has(each) && each.url().startsWith(`${ORIGIN}/popup/`),
  );
  return drive(await target.asPage());
}

/** The selector of the control with these words, if it is ready. */
export const controlNamed = (label: string) =>
  `::-p-xpath(//*[self::button or self::label or self::summary][not(@aria-disabled="true")][@aria-label="${label}" or .//text()="${label}"])`;

/** The same pages in a tab, as the popup's button opens them. */
export async function openTab(rig: Rig, popup: Popup): Promise<Popup> {
  const opened = rig.browser.puppeteer.waitForTarget((each) => each.url().endsWith('/popup/index.html?tab'));
  // The popup may close before the click is confirmed.
  await popup.page
    .locator('header .icon-button')
    .click()
    .catch(() => {});
  return drive(await (await opened).asPage());
}

function drive(page: Page) {
  const texts = (selector: string) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
  const text = async (selector = 'body') => (await texts(selector)).join('\n');
  const click = async (selector: string) => {
    // A click on another control at the very point of the last would be taken for the rest of a double click.
    await page.mouse.move(0, 0);
    await page.locator(selector).click();
  };
  const press = (label: string) => click(controlNamed(label));
  return {
    page,
    texts,
    text,
    /** Waits for these words. */
    async shows(words: string, selector = 'body') {
      const holds = `[...document.querySelectorAll(${JSON.stringify(selector)})].some((each) => each.textContent.includes(${JSON.stringify(words)}))`;
      // Puppeteer's 'mutation' polling misses a change inside a text node.
      await page.waitForFunction(holds, { polling: 100, timeout: 60_000 }).catch(async (cause: unknown) => {
        throw new Error(`No ${selector} shows "${words}". The popup has: ${(await text()).slice(0, 2000)}`, { cause });
      });
    },
    click,
    press,
    type: (selector: string, words: string) => page.locator(selector).fill(words),
    /** What the button puts on the clipboard, read by pasting it. */
    async copy(label: string) {
      // The word shows only for a moment, so the watch for it starts before the click.
      await page.evaluate(`void (window.copied = new Promise((resolve) => {
        const check = () => document.body.textContent.includes('Copied') && resolve();
        new MutationObserver(check).observe(document.body, { subtree: true, childList: true, characterData: true });
      }))`);
      await press(label);
      await page.evaluate('window.copied');
      const box = await page.evaluateHandle('document.documentElement.appendChild(document.createElement("textarea"))');
      await box.evaluate((element: any) => element.focus());
      await page.keyboard.press('v', { commands: ['Paste'] });
      return box.evaluate((element: any) => (element.remove(), element.value as string));
    },
    /** Calls an operation from the popup's own page, with arguments that its controls would never give. */
    call: (operation: string, input: object): Promise<any> =>
      page.evaluate(`new Promise((resolve) => {
        const [port, id] = [chrome.runtime.connect({ name: 'popup' }), crypto.randomUUID()];
        port.onMessage.addListener((message) => message.id === id && resolve(message));
        port.postMessage({ type: 'call', id, confirmed: false, ...${JSON.stringify({ operation, input })} });
      })`),
    focused: () => page.evaluate('document.activeElement.id || document.activeElement.ariaLabel'),
    close: () => page.close(),
  };
}

export async function closePopups(rig: Rig): Promise<void> {
  const open = rig.browser.puppeteer.targets().filter((target) => target.url().startsWith(`${ORIGIN}/popup/`));
  // A popup closes by itself when it loses the focus.
  for (const target of open)
    await target
      .asPage()
      .then((page) => page.close())
      .catch(() => {});
}

/** On the list, without what an earlier test has typed or left unseen. */
export async function freshPopup(rig: Rig): Promise<Popup> {
  const popup = await openPopup(rig);
  await popup.page.evaluate('localStorage.clear()');
  await popup.page.reload();
  await popup.page.waitForSelector('main:not(:has(.loading))');
  if (await popup.page.$('.back')) await popup.press('Back');
  return popup;
}

export async function openJob(rig: Rig, id: string): Promise<Popup> {
  const popup = await freshPopup(rig);
  await popup.click(`#job-${id}`);
  await popup.page.waitForSelector('.status');
  return popup;
}

export async function reviewFormFor(rig: Rig, root: string): Promise<Popup> {
  await rig.sandbox.run(['project', 'add', root]);
  const popup = await freshPopup(rig);
  await popup.press('Review');
  await popup.type('#workspace', root);
  return popup;
}

/** Presses Save, and gives the file that the browser has written. */
export async function saveUpload(rig: Rig, popup: Popup): Promise<Buffer> {
  const downloadPath = mkdtempSync(join(rig.sandbox.dir, 'downloads-'));
  const session = await rig.browser.puppeteer.target().createCDPSession();
  await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
  const file = join(downloadPath, await popup.text('.to-save .path'));
  await popup.press('Save');
  // It gets its name once it is whole.
  while (!existsSync(file) || readFileSync(file).length === 0) await sleep(50);
  return readFileSync(file);
}
