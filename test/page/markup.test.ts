import { describe, expect, it } from 'vitest';
import { MARKUPS, type PageOptions } from '../stand-in/index.ts';
import { expectAnswer, named, useBrowser } from './asking.ts';

const { ask, rig } = useBrowser({ page: {} });

describe.concurrent('a question is answered, with a link to its chat', () => {
  const pages = MARKUPS.flatMap((markup) => (['en', 'zh', 'xx'] as const).map((locale) => ({ markup, locale })));

  it.each(pages)('on $markup markup in locale $locale', async (page) => {
    const outcome = await ask({ page, script: [{ thinking: 'Weighing it up.' }, 'It is **fine**.'] });
    expectAnswer(outcome, 'It is **fine**.');
    expect(outcome.job.notes).toEqual([]);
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
      { stopDelayMs: 200 },
    ]),
  )('on a page with %s', async (_, page) => {
    const outcome = await ask({ page });
    expectAnswer(outcome);
    expect(outcome.job.notes).toEqual([]);
    expect(outcome.job.link).toBe(`https://chatgpt.com/c/${outcome.messages[0]!.chatId}`);
    expect(outcome.clicks).toEqual(['send']);
  });
});

describe('markup that dualbrain does not know', () => {
  it('is mended by the selectors that `doctor --report` gives, with no new build', async () => {
    const { sandbox } = rig();
    const page: Partial<PageOptions> = { sendType: 'button', mutation: { seed: 2, kinds: ['rename-all'] } };
    expectAnswer(await ask({ page }));
    const { report } = (await sandbox.json(['doctor', '--report'])).value;
    const { selectors } = JSON.parse(/^\{$[^]*?^\}$/m.exec(report)![0]);
    expect(Object.keys(selectors.shell)).toEqual(
      expect.arrayContaining(['editor', 'send', 'turn', 'question', 'answer']),
    );

    rig().configure({ selectors });
    const outcome = await ask({ page, script: [{ thinking: 'Weighing it up.' }, 'It is **fine**.'] });
    expectAnswer(outcome, 'It is **fine**.');
    expect(outcome.clicks).toEqual(['send']);
    expect(outcome.job.notes.join()).not.toMatch(/`(editor|send|turn|question|answer)`/);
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
