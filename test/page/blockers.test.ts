import { beforeEach, describe, expect, it } from 'vitest';
import { STREAM_FAILURES, type PageOptions, type Step } from '../stand-in/index.ts';
import { expectAnswer, expectFailure, useBrowser } from './asking.ts';

const { ask, rig } = useBrowser();

describe('a blocked page has its own error, and nothing is typed or clicked', () => {
  beforeEach(() => rig().reset());

  it.each<[string, Partial<PageOptions>]>([
    ['signed_out', { markup: 'classic', blocker: 'signed-out', locale: 'xx' }],
    ['signed_out', { markup: 'lite', locale: 'xx' }],
    ['challenge', { blocker: 'challenge', locale: 'xx' }],
    ['rate_limited', { markup: 'classic', blocker: 'rate-limit', locale: 'xx' }],
    ['rate_limited', { blocker: 'rate-limit' }],
    ['rate_limited', { blocker: 'rate-limit', locale: 'zh' }],
    ['usage_cap', { blocker: 'plan-limit' }],
    ['work_mode', { markup: 'classic', mode: 'work' }],
    ['work_mode', { mode: 'work' }],
    ['work_mode', { mode: 'work', locale: 'xx' }],
    ['signed_out', { blocker: 'session-expired' }],
  ])('%s on %j', async (code, page) => {
    const outcome = await ask({ page });
    expectFailure(outcome, code, 0);
    expect(outcome).toMatchObject({ typed: false, clicks: [] });
  });

  it.each<Partial<PageOptions>>([
    { blocker: 'onboarding' },
    { blocker: 'session-expired', locale: 'xx' },
    { markup: 'classic', blocker: 'subscription', inertUnderDialog: true },
  ])('a dialog is left for the person to answer, on %j', async (page) => {
    const outcome = await ask({ page });
    expectFailure(outcome, 'dialog_open', 0);
    expect(outcome).toMatchObject({ typed: false, clicks: [] });
  });

  it('a rate limit is not taken for the menu of models', async () => {
    const outcome = await ask({ page: { blocker: 'rate-limit' }, args: ['--model', 'GPT-5.6 Sol'] });
    expectFailure(outcome, 'rate_limited', 0);
    expect(outcome.clicks).toEqual([]);
  });

  it('a Send that stays disabled on a very long message points at its size', async () => {
    const outcome = await ask({ page: { maxSendLength: 120_000 }, prompt: 'Why so long? '.repeat(10_000) });
    expectFailure(outcome, 'message_too_long', 0);
    expect(outcome.job.error!.message).toMatch(/130,\d{3} characters/);
  });

  it('a Work chat is known without the switch', async () => {
    const question = { page: { markup: 'classic' as const }, args: ['--topic', 'work'] };
    const { chatId } = (await ask(question)).messages[0]!;
    rig().site.chats.get(chatId)!.work = true;
    expectFailure(await ask(question), 'work_mode', 0);
  });
});

describe('what only looks like a blocker holds nothing up', () => {
  beforeEach(() => rig().reset());

  it.each<[string, Partial<PageOptions>]>([['chat titles in error words, drawn as plain text', { sidebar: 'text' }]])(
    '%s',
    async (_, page) => {
      const outcome = await ask({ page });
      expectAnswer(outcome);
      expect(outcome.clicks).toEqual(['send']);
    },
  );

  it('a picker that mounts late', async () => {
    const outcome = await ask({ page: { pickerMs: 4000 }, args: ['--effort', 'high'] });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.effort).toMatch(/^high$/i);
  });
});

describe.concurrent('trouble after sending has its own error, and nothing is tried again', () => {
  const failure = (index: number, as: 'alert' | 'card' | 'markdown', retry = true): Step[] => [
    'The first words',
    { failure: { text: STREAM_FAILURES[index]!, as, retry } },
  ];
  const classic = { markup: 'classic' } as const;

  it.each<[string, Partial<PageOptions>, Step | Step[]]>([
    ['stream_failed', {}, failure(0, 'alert')],
    ['stream_failed', { failedState: 'complete' }, failure(1, 'card')],
    ['stream_failed', { markup: 'dil', failedState: 'complete' }, failure(2, 'markdown')],
    ['stream_failed', { locale: 'zh' }, failure(3, 'card', false)],
    ['stream_failed', classic, [{ actions: true }, ...failure(4, 'markdown', false)]],
    ['stream_failed', classic, failure(5, 'card')],
    ['stream_failed', { ...classic, locale: 'xx' }, failure(6, 'alert')],
    ['stream_failed', {}, { failure: { text: 'Thinking failed', as: 'thinking', retry: false } }],
    ['stream_failed', { failedState: 'complete' }, { failure: { text: 'Thinking failed', as: 'activity' } }],
    ['stream_failed', { locale: 'xx', failedState: 'cancelled' }, { failure: { text: 'Nö', as: 'activity' } }],
    ['stream_failed', classic, ['The first words', { cutOff: true }]],
    ['message_too_long', {}, { refuse: 'message-too-long' }],
    ['conversation_too_long', classic, { refuse: 'conversation-too-long' }],
    ['rate_limited', {}, { refuse: 'rate-limit' }],
    ['choice_needed', classic, { choices: ['One answer.', 'Another answer.'] }],
    ['choice_needed', { comparison: 'tabs' }, { choices: ['One answer.', 'Another answer.'] }],
    ['choice_needed', { locale: 'xx' }, { choices: ['One answer.', 'Another answer.'] }],
  ])('%s on %j after %j', async (code, page, script) => {
    const outcome = await ask({ page, script });
    expectFailure(outcome, code, 1);
    expect(outcome.clicks).toEqual(['send']);
  });

  it.each(['rate-limit', 'onboarding'] as const)('a reply under way is still collected under %s', async (blocker) => {
    expectAnswer(await ask({ script: ['It goes ', { blocker }, { wait: 1500 }, 'on.'] }), 'It goes on.');
  });
});
