// The other tests prove something only if the stand-in's traps spring. Here a careless client walks into them.
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Gate, NEW_CHAT, NO_DELAYS, type PageOptions } from '../stand-in/index.ts';
import { startRig, type Rig } from '../support/browser.ts';

const EDITOR = '[data-app-shell-active-page=true] form .ProseMirror';
let rig: Rig;
let tab: Page;

beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS, debug: true, extension: false, register: false });
  tab = await rig.browser.puppeteer.newPage();
});
afterAll(() => rig?.stop());

async function open(options: Partial<PageOptions> = {}, draft = '') {
  rig.site.reset(options);
  if (draft) rig.site.drafts.set(NEW_CHAT, draft);
  await tab.goto('https://chatgpt.com/');
  await tab.focus(EDITOR);
}

const type = (text: string) => tab.evaluate((value) => document.execCommand('insertText', false, value), text);
const shown = () => tab.$eval(EDITOR, (editor) => editor.textContent);

async function send() {
  await tab.locator('button[type=submit]:not([aria-disabled])').click();
  return rig.site.message();
}

describe('the stand-in', () => {
  it('sends escaped Markdown once a typed URL has become a link', async () => {
    await open();
    await type('a_b https://example.com');
    expect(await shown()).toBe('a_b https://example.com');
    expect((await send()).text).toBe('a\\_b [https://example.com](https://example.com)');
  });

  it('shows no-break spaces in an indent', async () => {
    await open({ spaces: 'nbsp' });
    await type('a    b');
    expect(await shown()).toBe('a\u00a0 \u00a0 b');
  });

  it('sends a restored draft with what is typed', async () => {
    await open({}, 'Old.');
    await type('New.');
    expect((await send()).text).toContain('Old.');
  });

  it('turns a long paste into an attachment', async () => {
    await open({ pasteLimit: 5 });
    await tab.$eval(EDITOR, (editor) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', 'A long text');
      editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    });
    expect(await send()).toMatchObject({ text: '', attachments: ['A long text'] });
  });

  it('gives Enter to the menu that a trailing mention opens', async () => {
    await open();
    await type('Ask @x');
    await tab.keyboard.press('Enter');
    expect(await shown()).toContain('Canvas');
    expect(rig.site.messages).toEqual([]);
  });

  it('puts a hidden composer first, and merges a message into a running turn', async () => {
    await open();
    expect(await tab.$eval('.ProseMirror', (editor) => editor.checkVisibility())).toBe(false);
    rig.site.reply(new Gate());
    await type('One');
    await send();
    await tab.focus(EDITOR);
    await type('Two');
    await send();
    expect(await rig.site.message(1)).toMatchObject({ text: 'Two', merged: true });
  });

  it('notices a call to the private API', async () => {
    await open();
    await tab.evaluate(() => fetch('/api/auth/session'));
    expect(rig.site.foreignRequests).toEqual(['/api/auth/session']);
  });
});
