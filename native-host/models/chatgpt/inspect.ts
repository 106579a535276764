// What `doctor` asks of the page. Each opens a tab of dualbrain's own, and sends nothing.
import { describeError, Failure } from '../../../shared/errors/index.ts';
import { settingsFile } from '../../system/settings.ts';
import { requireBrowser } from '../../browser/browsers.ts';
import { askLender, chooseLink } from '../../browser/links.ts';
import { newChatUrl } from '../../browser/new-chat-url.ts';
import { withSendLock } from '../../browser/pacing.ts';
import { foundSetting, recordSelectors } from './changed-page.ts';
import type { OnStage } from './hidden.ts';
import { awaitPage, awaitReady } from './ready.ts';
import { Tab } from '../../browser/tab.ts';
import type { PageReport } from './types.ts';

/** Throws where there is no browser, or no page loads at all. */
export async function probePage(): Promise<PageReport> {
  const link = await chooseLink();
  return link ? (askLender(link, { type: 'probe' }) as Promise<PageReport>) : probeOwnPage();
}

export function probeOwnPage(onStage?: OnStage): Promise<PageReport> {
  return inspect(async (tab, blocker) => {
    const probes = (await tab.order('probe', {}))?.value ?? [];
    const hasAccount = probes.some(({ name, matches }) => name === 'account' && matches > 0);
    const signedIn = blocker?.code === 'signed_out' ? false : hasAccount || null;
    const { generation = null, inferred, effort } = await tab.current();
    return { generation, inferred, signedIn, blocker, probes, effort };
  }, onStage);
}

/** The selectors that were found by behaviour, what each probe matches, then the page's elements, one a line, with no text and no ids. */
export function outlinePage(): Promise<string> {
  return inspect(async (tab) => {
    const [probes, outline] = [await tab.order('probe', {}), await tab.order('outline', {})];
    if (!probes || !outline) throw new Failure('page_unreachable', 'The page stopped responding.');
    const rows = probes.value.map(({ name, matches, selector }) => `${name} matches ${matches}: ${selector}`);
    await recordSelectors(tab);
    return [...foundSetting(tab.profile), ...rows, '', outline.value].join('\n');
  });
}

async function inspect<T>(
  read: (tab: Tab, blocker: PageReport['blocker']) => Promise<T>,
  onStage: OnStage = () => {},
): Promise<T> {
  const settings = settingsFile.read();
  const url = newChatUrl(settings);
  const { id } = await requireBrowser();
  const tab = new Tab({ profile: id, selectors: settings.selectors, signal: new AbortController().signal, url });
  try {
    const blocker = await awaitComposer(tab, url, onStage).then(() => null, describeError);
    await tab.current();
    return await read(tab, blocker);
  } finally {
    tab.end('close');
  }
}

/** Only a page that has changed is typed in. */
async function awaitComposer(tab: Tab, url: string, onStage: OnStage): Promise<void> {
  const { composer } = await awaitPage(tab, url, onStage);
  if (composer) return;
  await withSendLock(tab.profile, tab.signal, async (pacing) => {
    if ((pacing.times.changedAt ?? 0) > tab.loadedAt) await tab.reload();
    await awaitReady(tab, url, onStage);
  });
}
