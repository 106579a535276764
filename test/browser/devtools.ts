// What only a debugger can do to a browser, or see of it. Each needs a rig started with `debug`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Target } from 'puppeteer-core';
import type { Rig } from '../support/browser.ts';

export type BrowserTab = { id: number; url?: string; active: boolean; windowId: number; autoDiscardable: boolean };

const ANSWER_MS = 20_000;

const isServiceWorker = (target: Target): boolean => target.url().includes('/service-worker-');

async function evaluate<T>(session: CDPSession, expression: string): Promise<T> {
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
    expression,
    awaitPromise: true,
    returnByValue: true,
  });
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
  return result.value as T;
}

async function withSession<T>(target: Target, use: (session: CDPSession) => Promise<T>): Promise<T> {
  const session = await target.createCDPSession();
  return use(session).finally(() => session.detach().catch(() => {}));
}

/** After a stop and a reload, Puppeteer can still list a service worker that is gone, ahead of the one that runs. */
async function newestServiceWorker({ browser: { puppeteer } }: Rig): Promise<Target> {
  return puppeteer.targets().findLast(isServiceWorker) ?? puppeteer.waitForTarget(isServiceWorker);
}

/** A service worker that is stopping or being replaced never answers, so the call is made again in its successor. */
export async function inExtension<T>(rig: Rig, expression: string, tries = 3): Promise<T> {
  const target = await newestServiceWorker(rig);
  const answer = withSession(target, async (session) => ({ value: await evaluate<T>(session, expression) }));
  const answered = await (tries > 1 ? Promise.race([answer, sleep(ANSWER_MS, undefined, { ref: false })]) : answer);
  return answered ? answered.value : inExtension(rig, expression, tries - 1);
}

export const allTabs = (rig: Rig): Promise<BrowserTab[]> => inExtension(rig, 'chrome.tabs.query({})');

/**
 * Headless windows never cover one another, but a tab in front has the same effect. That tab is there before ours
 * moves in, because a page that gets a single frame mounts.
 */
export function coverNewWindows(rig: Rig): Promise<void> {
  return inExtension(
    rig,
    `{
      const create = chrome.windows.create;
      chrome.windows.create = async ({ tabId, focused }, callback) => {
        const window = await create({ url: 'about:blank', focused });
        await chrome.tabs.move(tabId, { windowId: window.id, index: -1 });
        callback?.(window);
        return window;
      };
    }`,
  );
}

export function chatGptTargets(rig: Rig): Target[] {
  return rig.browser.puppeteer
    .targets()
    .filter((target) => target.url().startsWith('https://chatgpt.com/') && String(target.type()) === 'page');
}

export function inPage<T>(target: Target, expression: string): Promise<T> {
  return withSession(target, (session) => evaluate<T>(session, expression));
}

export function freeze(target: Target): Promise<void> {
  return withSession(target, (session) => session.send('Page.setWebLifecycleState', { state: 'frozen' }));
}

/** Through a page, since a service worker with a debugger attached would wait for it when it starts again. */
export async function stopServiceWorker(rig: Rig): Promise<void> {
  const target = await rig.browser.puppeteer.waitForTarget((one) => one.url() === 'about:blank');
  await withSession(target, async (session) => {
    await session.send('ServiceWorker.enable');
    await session.send('ServiceWorker.stopAllWorkers');
  });
}
