// What `doctor` asks of the page. Each opens a tab of dualbrain's own, and neither types nor sends.
import { describeError, Failure } from '../../../shared/errors/index.ts';
import { settingsFile } from '../../system/settings.ts';
import { requireBrowser } from '../../browser/browsers.ts';
import { newChatUrl } from '../../browser/new-chat-url.ts';
import { awaitReady } from './ready.ts';
import { Tab } from '../../browser/tab.ts';
import type { PageReport } from './types.ts';

/** Throws where there is no browser, or no page loads at all. */
export function probePage(): Promise<PageReport> {
  return inspect(async (tab, blocker) => {
    const probes = (await tab.order('probe', {}))?.value ?? [];
    const hasAccount = probes.some(({ name, matches }) => name === 'account' && matches > 0);
    const signedIn = blocker?.code === 'signed_out' ? false : hasAccount || null;
    const { generation = null, effort } = await tab.current();
    return { generation, signedIn, blocker, probes, effort };
  });
}

/** What each probe matches, then the page's elements, one a line, with no text and no ids. */
export function outlinePage(): Promise<string> {
  return inspect(async (tab) => {
    const [probes, outline] = [await tab.order('probe', {}), await tab.order('outline', {})];
    if (!probes || !outline) throw new Failure('page_unreachable', 'The page stopped responding.');
    const rows = probes.value.map(({ name, matches, selector }) => `${name} matches ${matches}: ${selector}`);
    return [...rows, '', outline.value].join('\n');
  });
}

async function inspect<T>(read: (tab: Tab, blocker: PageReport['blocker']) => Promise<T>): Promise<T> {
  const settings = settingsFile.read();
  const url = newChatUrl(settings);
  const { id } = await requireBrowser();
  const tab = new Tab({ profile: id, selectors: settings.selectors, signal: new AbortController().signal, url });
  try {
    const blocker = await awaitReady(tab, url, () => {}).then(() => null, describeError);
    await tab.current();
    return await read(tab, blocker);
  } finally {
    tab.end('close');
  }
}
