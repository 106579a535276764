import { describe, expect, it } from 'vitest';
import { MARKUPS, type PageOptions } from '../stand-in/index.ts';
import { expectAnswer, expectFailure, named, useBrowser } from './asking.ts';

const { ask, rig } = useBrowser({ page: {} });

describe.concurrent('a question is answered, with a link to its chat', () => {
  const pages = MARKUPS.flatMap((markup) => (['en', 'zh', 'xx'] as const).map((locale) => ({ markup, locale })));

  it.each(pages)('on $markup markup in locale $locale', async (page) => {
    const outcome = await ask({ page, script: [{ thinking: 'Weighing it up.' }, 'It is **fine**.'] });
    expectAnswer(outcome, 'It is **fine**.');
    expect(outcome.messages[0]!.visibility).toBe('hidden');
    expect(outcome.job.link).toBe(`https://chatgpt.com/c/${outcome.messages[0]!.chatId}`);
    expect(outcome.clicks).toEqual(['send']);
  });

  it.each(
    named<Partial<PageOptions>>([
      { markup: 'classic', turnTag: 'article', roleAttributes: 'when-done' },
      { markup: 'classic', roleAttributes: 'never' },
      { markup: 'classic', hiddenCopies: true, sendType: 'button' },
      { unitKeys: 'content', startingState: null, hiddenCopies: false },
      { unitKeys: 'chatgpt', sendType: 'button', locale: 'xx' },
      { markup: 'dil', outerRoot: false },
      { mountMs: 1000, readOnlyMs: 500 },
      { sendDelayMs: 1000, sendDisabledMs: 500 },
      { replacesEditor: true, editorClutter: true },
      { markup: 'classic', provisionalMs: 1000 },
      { provisionalMs: 1000 },
    ]),
  )('on a page with %s', async (_, page) => {
    const outcome = await ask({ page });
    expectAnswer(outcome);
    expect(outcome.job.link).toBe(`https://chatgpt.com/c/${outcome.messages[0]!.chatId}`);
    expect(outcome.clicks).toEqual(['send']);
  });
});

describe('markup that dualbrain does not know', () => {
  it('fails before typing, and names the probe that missed', async () => {
    const outcome = await ask({ page: { markup: 'unknown' } });
    expectFailure(outcome, 'page_changed', 0);
    expect(outcome.job.error!.message).toMatch(/editor/);
    expect(outcome.typed).toBe(false);
  });

  it('is met through the selectors setting, with no new build', async () => {
    const page = { markup: 'shell', renames: { 'data-turn-key': 'data-exchange' } } as const;
    rig().configure({ selectors: { shell: { turn: '[data-exchange]' } } });
    expectAnswer(await ask({ page }));
  });

  it.each([{ editr: 'form' }, { editor: 'form[' }])('a faulty selector %j says how to undo it', async (shell) => {
    rig().configure({ selectors: { shell } });
    const { value } = await rig().sandbox.json(['ask', 'Hello'], { cwd: rig().sandbox.repository().root });
    expect(value.error).toEqual({
      code: 'bad_selector',
      message: expect.stringMatching(/selectors\.shell\.edit.*dualbrain config selectors --reset/),
    });
  });
});
