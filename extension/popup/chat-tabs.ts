import browser from 'webextension-polyfill';
import { CHATGPT, placeOf } from '../../shared/chat-url.ts';

/** A frozen tab never answers. */
const PATIENCE_MS = 1000;

/** The address of the open chat into which the person has pasted this message. A tab says only whether it holds it. */
export async function chatThatHolds(marker: string): Promise<string | undefined> {
  const tabs = await browser.tabs.query({ url: `${CHATGPT}/*`, discarded: false });
  const looks = tabs.map(async ({ id: tabId = -1, url = '' }) => {
    if (!placeOf(url).chat) throw new Error('Not a chat');
    const func = (words: string): boolean => document.body.textContent.includes(words);
    const [frame] = await chrome.scripting.executeScript({ target: { tabId }, func, args: [marker] });
    if (!frame?.result) throw new Error('Another chat');
    return url;
  });
  const giveUp = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  return Promise.race([Promise.any(looks).catch(() => undefined), giveUp]);
}
