import { beforeEach, describe, expect, it } from 'vitest';
import type { Job } from '../../shared/job.ts';
import { jobEnd, jobNow, resume, startAsking } from '../browser/asking.ts';
import { Gate, STREAM_FAILURES, type PageOptions, type Step } from '../stand-in/index.ts';
import { runInTerminal } from '../support/terminal.ts';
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

  it.each([
    ['conversation_too_long', "You've hit max weighted tokens for this chat", 'Start new chat'],
    ['conversation_too_long', 'This chat has expired', 'Start new chat'],
    ['usage_cap', 'Pro is back on 9 January', 'Use default model'],
    ['stream_failed', 'The server is tired', 'Retry'],
  ])('%s for a callout that says %j, which the error quotes', async (code, text, button) => {
    const outcome = await ask({ script: { failure: { text, button, as: 'callout' } } });
    expectFailure(outcome, code, 1);
    expect(outcome.job.error!.message).toContain(text);
    expect(outcome.clicks).toEqual(['send']);
  });

  it('a lost connection is no failure while the page says that it waits', async () => {
    const script = ['It goes ', { reconnecting: true, stop: false }, { wait: 4000 }, { reconnecting: false }, 'on.'];
    expectAnswer(await ask({ script }), 'It goes on.');
  });

  it('an answer that is in a file which ChatGPT made is incomplete', async () => {
    const { job, status } = await ask({ script: 'I wrote the plan to [[made plan.md]].' });
    expect({ status, ...job }).toMatchObject({ status: 1, incomplete: true, answer: 'I wrote the plan to plan.md.' });
    expect(job.notes.join()).toMatch(/in a file.*plan\.md/);
  });

  it.each(['rate-limit', 'onboarding'] as const)('a reply under way is still collected under %s', async (blocker) => {
    expectAnswer(await ask({ script: ['It goes ', { blocker }, { wait: 1500 }, 'on.'] }), 'It goes on.');
  });
});

describe('what needs a person', () => {
  beforeEach(() => rig().reset());

  it("a question of the model's is passed on, and left for them to answer", async () => {
    const gate = new Gate();
    rig().site.reply([{ asks: 'Which database?' }, gate, { asks: '' }, 'Use SQLite.']);
    const job = await startAsking(rig(), 'What should I use?');
    await expect.poll(async () => (await jobNow(rig(), job)).stage).toMatch(/Waiting for you/);
    gate.open();
    expect((await jobEnd(rig(), job)).answer).toBe('Use SQLite.');
    expect(rig().site.clicks).toEqual(['send']);
  });

  it('a warning about the account stops every send, until a person resumes a job', async () => {
    const { site, sandbox } = rig();
    const text = 'Unusual activity has been detected from your device.';
    rig().configure({ send_gap_seconds: 3 });
    site.reply({ failure: { text, as: 'callout' } });
    const started = await Promise.all(['One?', 'Two?', 'Three?'].map((prompt) => startAsking(rig(), prompt)));
    const jobs = await Promise.all(started.map((job) => jobEnd(rig(), job)));
    for (const { error } of jobs)
      expect(error).toEqual({ code: 'account_warning', message: expect.stringContaining(text) });

    // ChatGPT did not take the message that got the warning, so that one can go again too.
    const [first, ...others] = jobs as [Job, ...Job[]];
    expect((await resume(rig(), first)).error?.code).toBe('account_warning');
    expect(site.messages).toHaveLength(1);

    await runInTerminal(sandbox, ['resume', first.id]);
    expect((await jobEnd(rig(), first)).state).toBe('completed');
    for (const job of others) expect((await resume(rig(), job)).state).toBe('completed');
    expect(site.messages).toHaveLength(4);
  });
});
