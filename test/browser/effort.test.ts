// A plan's limits, on the stand-in page.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { approve, askFor, BUGGY, START } from '../review/replies.ts';
import { DEFAULT_ACCOUNT, Gate, NO_DELAYS } from '../stand-in/index.ts';
import { startRig } from '../support/browser.ts';
import { ask, jobEnd, jobNow, resume, startAsking } from './asking.ts';

let rig;
beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS });
});
afterAll(() => rig?.stop());

const efforts = () => rig.site.messages.map(({ effort }) => effort);
const setEffort = (effort) => (rig.site.account = { ...DEFAULT_ACCOUNT, effort });
const sentToday = async () => (await rig.sandbox.json(['status'])).value.messages.today.total;

/** As the page does at a plan's limit. */
function hitLimit() {
  rig.site.use({ blocker: 'usage-cap' });
  rig.site.tell({ do: 'choose', account: setEffort('Instant') });
}

test('a review that began at Pro stops at the limit, takes no weaker approval, and ends at Pro once resumed', async () => {
  await rig.reset();
  setEffort('Pro');
  const repository = rig.sandbox.repository(START);
  repository.write(BUGGY);
  const run = (...args) => rig.sandbox.json(args, { cwd: repository.root });
  const weakly = (message) => (hitLimit(), [{ wait: 300 }, approve(message)]);
  rig.site.reply(askFor({ type: 'read_file', path: 'src/tax.js' }), weakly, approve);

  const { status, value: job } = await run('review');
  expect([status, job.verdict, job.error.code]).toEqual([3, null, 'usage_cap']);
  expect((await run('check', '--since', 'HEAD')).status).toBe(1);
  expect((await resume(rig, job)).error).toMatchObject({
    code: 'usage_cap',
    message: expect.stringContaining('Resets on 3 January'),
  });
  expect(efforts()).toEqual(['Pro', 'Pro']);

  // The limit is over, though the page is still set to Instant.
  rig.site.use({});
  expect(await resume(rig, job)).toMatchObject({ state: 'completed', verdict: 'approved', model: 'Pro' });
  expect(efforts()).toEqual(['Pro', 'Pro', 'Pro']);
  expect(new Set(rig.site.messages.map(({ chatId }) => chatId)).size).toBe(1);
  expect(rig.site.messages[2].text.length).toBeLessThan(500);
  await expect.poll(() => rig.site.account.effort).toBe('Instant');
});

test("a named effort that the page drops is noticed, and another job's choice is not taken for that", async () => {
  await rig.reset();
  rig.site.reply(() => (hitLimit(), 'Because.'));
  expect(await ask(rig, 'Why?', '--effort', 'pro')).toMatchObject({ answer: null, error: { code: 'usage_cap' } });

  await rig.reset();
  setEffort('Pro');
  let other;
  rig.site.reply(async () => ((other = await ask(rig, 'Quickly?', '--effort', 'instant')), 'Slowly.'), 'Quickly.');
  expect([(await ask(rig, 'Why?')).answer, other.answer]).toEqual(['Slowly.', 'Quickly.']);
});

test.each([
  ['in a language that dualbrain cannot read', { locale: 'xx' }, 'Pro', []],
  ["after the person's lower effort was put back", {}, 'Instant', ['--effort', 'pro']],
])('a switch from Pro to Medium is noticed %s', async (_, page, theirs, args) => {
  await rig.reset(page);
  setEffort(theirs);
  const gate = new Gate();
  rig.site.reply([gate, 'Because.']);
  const job = await startAsking(rig, 'Why?', ...args);
  await expect.poll(async () => (await jobNow(rig, job)).delivery).toBe('sent');
  rig.site.tell({ do: 'choose', account: setEffort('Medium') });
  gate.open();
  expect(efforts()).toEqual(['Pro']);
  expect(await jobEnd(rig, job)).toMatchObject({ answer: null, error: { code: 'usage_cap' } });
});

test('a message that was refused as one too many comes off the count, and `resume` sends it again', async () => {
  await rig.reset();
  const before = await sentToday();
  rig.site.reply({ refuse: 'rate-limit' }, 'Because.');
  const refused = await ask(rig, 'Why?');
  expect(refused).toMatchObject({ state: 'failed', delivery: 'unsent', messages: 0, error: { code: 'rate_limited' } });
  expect(await sentToday()).toBe(before);
  expect(await resume(rig, refused)).toMatchObject({ state: 'completed', answer: 'Because.', messages: 1 });
  expect(rig.site.messages[1].text).toBe(rig.site.messages[0].text);
});

test('a refusal that stays in the chat is sent again under a new marker, however often that is refused', async () => {
  await rig.reset({ failedState: 'complete' });
  const failure = { text: 'You’ve hit your usage limit.', as: 'alert' };
  rig.site.reply('First.', { failure, state: 'failed', stop: false }, { refuse: 'rate-limit' }, 'Second.');
  await ask(rig, 'Why?', '--topic', 'refused');
  const refused = await ask(rig, 'And why?', '--topic', 'refused');
  expect(refused).toMatchObject({ delivery: 'unsent', error: { code: 'usage_cap' } });
  expect((await resume(rig, refused)).error.code).toBe('rate_limited');
  expect((await resume(rig, refused)).answer).toBe('Second.');
  expect(new Set(rig.site.messages.map(({ marker }) => marker)).size).toBe(4);
});

test.each([
  ['Light', 'pro', 'Pro'],
  ['High', 'instant', 'Instant'],
])('a slider with six stops goes from %s to %s, and back', async (theirs, effort, sent) => {
  await rig.reset({ sliderStops: 6 });
  setEffort(theirs);
  expect((await ask(rig, 'Why?', '--effort', effort)).state).toBe('completed');
  expect(efforts()).toEqual([sent]);
  await expect.poll(() => rig.site.account.effort).toBe(theirs);
});
