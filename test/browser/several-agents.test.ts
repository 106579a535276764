import { afterAll, beforeAll, expect, test } from 'vitest';
import { Gate, NO_DELAYS } from '../stand-in/index.ts';
import { startRig } from '../support/browser.ts';
import { ask, cancel, jobEnd, jobNow, startAsking } from './asking.ts';

let rig;
beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS });
});
afterAll(() => rig?.stop());

const questions = () => rig.site.messages.map(({ text }) => /Question \d/.exec(text)[0]);
const echo = ({ text }) => `On ${/Question \d/.exec(text)[0]}.`;

async function startQueued(...args) {
  const job = await startAsking(rig, ...args);
  await expect.poll(async () => (await jobNow(rig, job)).stage).toMatch(/waiting for (other chats|an earlier job)/i);
  return job;
}

test('two chats run at a time, the rest wait their turn in order, and each gets its own answer', async () => {
  await rig.reset();
  const gates = [new Gate(), new Gate()];
  rig.site.reply(...gates.map((gate) => (message) => [gate, echo(message)]));
  rig.site.replyAlways(echo);
  const jobs = [];
  for (const [index, gate] of gates.entries()) {
    jobs.push(await startAsking(rig, `Question ${index}`));
    await gate.reached;
  }
  for (const index of [2, 3, 4]) jobs.push(await startQueued(`Question ${index}`));
  expect((await jobNow(rig, jobs[2])).state).toBe('queued');
  expect(rig.site.pages.size).toBe(2);

  await cancel(rig, jobs.splice(3, 1)[0]);
  gates[1].open();
  await rig.site.message(3);
  gates[0].open();
  const ended = await Promise.all(jobs.map((job) => jobEnd(rig, job)));
  expect(questions()).toEqual([0, 1, 2, 4].map((index) => `Question ${index}`));
  expect(ended.map(({ answer }) => answer)).toEqual(questions().map((question) => `On ${question}.`));
});

test('within a topic, one message waits for the answer before it', async () => {
  await rig.reset();
  const gate = new Gate();
  rig.site.reply([gate, 'First.'], 'Second.');
  await startAsking(rig, 'Question 1', '--topic', 'shared');
  await gate.reached;
  const second = await startQueued('Question 2', '--topic', 'shared');
  gate.open();

  expect((await jobEnd(rig, second)).answer).toBe('Second.');
  const [one, two] = rig.site.messages;
  expect(two).toMatchObject({ chatId: one.chatId, merged: false });
});

test('by default, sends are at least 3 s apart', async () => {
  await rig.reset();
  rig.configure({ send_gap_seconds: undefined });
  await Promise.all([1, 2, 3].map((index) => ask(rig, `Question ${index}`)));
  const [first, second, third] = rig.site.messages.map(({ time }) => time);
  expect(Math.min(second - first, third - second)).toBeGreaterThanOrEqual(3000);
});

test.each([true, false])(
  'jobs that want different efforts each get their own (tabs in sync: %s)',
  async (pickerSyncs) => {
    await rig.reset({ pickerSyncs });
    const efforts = ['Pro', 'Medium', 'Instant'];
    await Promise.all(efforts.map((effort, index) => ask(rig, `Question ${index}`, '--effort', effort)));
    const sent = Object.fromEntries(rig.site.messages.map(({ effort }, index) => [questions()[index], effort]));
    expect(sent).toEqual({ 'Question 0': 'Pro', 'Question 1': 'Medium', 'Question 2': 'Instant' });
    await expect.poll(() => rig.site.account.effort).toBe('Medium');
  },
);

test('a person’s draft survives jobs that run side by side', async () => {
  await rig.reset();
  rig.site.drafts.set('new', 'My own words');
  const jobs = await Promise.all([1, 2, 3].map((index) => ask(rig, `Question ${index}`)));
  expect(jobs.map(({ state }) => state)).toEqual(['completed', 'completed', 'completed']);
  expect(rig.site.messages.filter(({ text }) => text.includes('My own words'))).toEqual([]);
  expect(rig.site.drafts.get('new')).toBe('My own words');
});

test('with two profiles the first stays in use, until browser_profile names the other', async () => {
  await rig.reset();
  const profiles = async () => (await rig.sandbox.json(['status'])).value.browser.profiles;
  const [first] = await profiles();
  const other = await rig.addBrowser();
  await expect.poll(profiles).toEqual([first, expect.any(String)]);
  const [, second] = await profiles();

  // Whether a job outlives the second browser shows where it ran.
  const gate = new Gate();
  rig.site.reply([gate, 'From the first.']);
  const job = await startAsking(rig, 'Question 1');
  await gate.reached;
  await other.quit();
  gate.open();
  expect((await jobEnd(rig, job)).answer).toBe('From the first.');

  rig.configure({ browser_profile: second });
  expect((await ask(rig, 'Question 2')).error).toMatchObject({
    code: 'no_browser',
    message: expect.stringContaining(second),
  });
  await other.restart();
  expect((await ask(rig, 'Question 3')).state).toBe('completed');
});
