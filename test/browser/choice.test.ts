import { afterAll, beforeAll, expect, test } from 'vitest';
import { openChat } from '../page/chatting.ts';
import { DEFAULT_ACCOUNT as THEIRS, NO_DELAYS } from '../stand-in/index.ts';
import { startRig } from '../support/browser.ts';
import { ask, jobEnd, startAsking } from './asking.ts';
import { FAULTS } from './faults.ts';

let rig;
beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS });
});
afterAll(() => rig?.stop());

const expectAccount = (account) => expect.poll(() => rig.site.account).toEqual(account);
const efforts = () => rig.site.messages.map(({ effort }) => effort);

test.each([
  { locale: 'en', effort: 'pro', chosen: 'Pro', page: { readOnlyMs: 300 } },
  { locale: 'zh', effort: 'high', chosen: 'High', page: { pickerOpensOn: 'click' } },
  { locale: 'xx', effort: 'extra-high', chosen: 'Extra High', page: {} },
  { locale: 'xx', effort: 'pro', chosen: 'Pro', page: { proReadsMedium: true } },
  { locale: 'xx', effort: 'instant', chosen: 'Instant', page: {} },
])(
  '--model and --effort $effort are selected before sending, and put back after ($locale)',
  async ({ locale, effort, chosen, page }) => {
    await rig.reset({ locale, ...page });
    const job = await ask(rig, 'Why?', '--model', 'gpt-5.6-sol', '--effort', effort);
    expect(job.state).toBe('completed');
    expect(rig.site.messages).toMatchObject([{ model: 'GPT-5.6 Sol', effort: chosen }]);
    expect(job.model).toContain('GPT-5.6 Sol');
    await expectAccount(THEIRS);
    if (locale === 'en') expect(job.model).toContain(chosen);
  },
);

test.each([
  ['a model that the page lacks', {}, ['--model', 'gpt-9'], 'model_unavailable'],
  ['the Free plan’s toggle', { picker: 'toggle' }, ['--effort', 'high'], 'model_unavailable'],
  ['a picker that takes no choice', { picker: 'stuck' }, ['--effort', 'high'], 'model_unavailable'],
  [
    'a picker that undoes each choice',
    { pickerUndoes: { times: 99, ms: 0 } },
    ['--effort', 'pro'],
    'model_unavailable',
  ],
  ['the classic page', { markup: 'classic' }, ['--model', 'gpt-6'], 'model_unavailable'],
  ['a usage cap', { blocker: 'usage-cap' }, ['--effort', 'pro'], 'usage_cap'],
  ['an effort that does not exist', {}, ['--effort', 'heroic'], 'unknown_effort'],
])('with %s, the job fails before sending', async (_, page, args, code) => {
  await rig.reset(page);
  expect((await ask(rig, 'Why?', ...args)).error.code).toBe(code);
  expect(rig.site.messages).toEqual([]);
});

test.each([
  [0, ['--effort', 'pro'], { effort: 'Pro' }],
  [100, ['--effort', 'pro'], { effort: 'Pro' }],
  [100, ['--model', 'gpt-5.6-sol'], { model: 'GPT-5.6 Sol' }],
])('a choice that the page undoes after %i ms is made again (%j)', async (ms, args, sent) => {
  await rig.reset({ pickerUndoes: { times: 1, ms }, sendDelayMs: 300 });
  expect((await ask(rig, 'Why?', ...args)).state).toBe('completed');
  expect(rig.site.messages).toMatchObject([sent]);
});

test.each([
  ['GPT-6', 'GPT-5.5'],
  ['GPT-5.5', 'GPT-6'],
])('an older model in its submenu is as good as any: from %s to %s and back', async (theirs, ours) => {
  await rig.reset();
  rig.site.account = { ...THEIRS, model: theirs };
  expect((await ask(rig, 'Why?', '--model', ours)).model).toBe(`${ours} Medium`);
  expect(rig.site.messages).toMatchObject([{ model: ours }]);
  await expectAccount({ ...THEIRS, model: theirs });
});

test('each message of chats that run side by side gets their effort, and `beforeSend` is told of it', async () => {
  await rig.reset({ pickerSyncs: false });
  const told = [];
  const beforeSend = (effort) => void told.push(effort);
  async function talk(effort) {
    const chat = openChat(rig, { effort });
    for (const words of ['One', 'Two']) await chat.say(words, { beforeSend });
    await chat.close();
  }
  await Promise.all([talk('pro'), talk('pro')]);
  await talk(undefined);
  expect(efforts()).toEqual(['Pro', 'Pro', 'Pro', 'Pro', 'Medium', 'Medium']);
  expect(told).toEqual(efforts().map((effort) => effort.toLowerCase()));
});

test('a throw from `beforeSend` leaves no message, no draft and no choice behind', async () => {
  await rig.reset();
  const chat = openChat(rig, { effort: 'pro' });
  const beforeSend = () => {
    throw new Error('Over the limit');
  };
  await expect(chat.say('Why?', { beforeSend })).rejects.toThrow('Over the limit');
  await chat.close();
  await expectAccount(THEIRS);
  await expect.poll(() => rig.site.drafts.size).toBe(0);
  expect([rig.site.messages, chat.saved.at(-1)?.delivery ?? 'unsent']).toEqual([[], 'unsent']);
});

test.each([
  ['puts the person’s effort back first', undefined, 'Medium'],
  ['leaves an effort that the person has chosen since', 'High', 'High'],
])('after a worker was killed with its effort chosen, the next job %s', async (_, since, effort) => {
  await rig.reset({ sendDelayMs: 600_000 });
  const job = await startAsking(rig, 'Why?', '--effort', 'pro');
  await rig.site.until('input');
  FAULTS['worker killed'](rig);
  await jobEnd(rig, job);
  await expectAccount({ ...THEIRS, effort: 'Pro' });

  if (since) rig.site.account = { ...THEIRS, effort: since };
  rig.site.use({});
  await ask(rig, 'And why?');
  expect(efforts()).toEqual([effort]);
  await expectAccount({ ...THEIRS, effort });
});
