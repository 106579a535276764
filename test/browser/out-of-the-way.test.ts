import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { DEFAULT_ANSWER, Gate, NO_DELAYS } from '../stand-in/index.ts';
import { startRig } from '../support/browser.ts';
import { ask, jobEnd, startAsking } from './asking.ts';
import { allTabs, chatGptTargets, inExtension, inPage } from './devtools.ts';

let rig;
beforeAll(async () => {
  rig = await startRig({ debug: true, page: NO_DELAYS });
});
afterAll(() => rig?.stop());
beforeEach(async () => {
  await expect.poll(() => chatGptTargets(rig)).toEqual([]);
  // What was learnt about hidden tabs.
  rmSync(join(rig.sandbox.state, 'chatgpt'), { recursive: true, force: true });
});

test('a job runs in a hidden tab that can be neither frozen nor discarded, and closes it', async () => {
  await rig.reset();
  const [before] = await allTabs(rig);
  const gate = new Gate();
  rig.site.reply(['Out of', gate, ' sight.']);
  const job = await startAsking(rig, 'Why?');
  await gate.reached;

  expect(await allTabs(rig)).toMatchObject([
    { id: before.id, active: true },
    { windowId: before.windowId, active: false, autoDiscardable: false },
  ]);
  const locks = await inPage(chatGptTargets(rig)[0], 'navigator.locks.query().then(({ held }) => held.length)');
  expect(locks).toBe(1);
  gate.open();

  expect(await jobEnd(rig, job)).toMatchObject({ state: 'completed', answer: 'Out of sight.' });
  expect(new Set(rig.site.events.flatMap(({ visibility }) => visibility ?? []))).toEqual(new Set(['hidden']));
  expect(rig.site.clicks).toHaveLength(1);
  expect(rig.site.foreignRequests).toEqual([]);
  await expect.poll(() => allTabs(rig)).toMatchObject([{ id: before.id, active: true }]);
});

test('a person’s own ChatGPT tab is never typed in, locked or closed', async () => {
  await rig.reset();
  const theirs = await inExtension(rig, "chrome.tabs.create({ url: 'https://chatgpt.com/' })");
  onTestFinished(() => inExtension(rig, `chrome.tabs.remove(${theirs.id})`));
  const { page } = await rig.site.until('mount');

  expect((await ask(rig, 'Why?')).state).toBe('completed');
  expect(rig.site.messages[0].page).not.toBe(page);
  expect(
    rig.site.events.filter((event) => event.page === page && ['input', 'click', 'close'].includes(event.type)),
  ).toEqual([]);
  await expect.poll(() => chatGptTargets(rig)).toHaveLength(1);
  // The query covers the whole origin, and the lock of the job's own tab goes a moment after that tab.
  await expect
    .poll(() => inPage(chatGptTargets(rig)[0], 'navigator.locks.query().then(({ held }) => held)'))
    .toEqual([]);
  expect((await allTabs(rig)).find(({ active }) => active).id).toBe(theirs.id);
});

test('a tab that the person has turned to stays open when its job ends', async () => {
  await rig.reset();
  const gate = new Gate();
  rig.site.reply(['Watched', gate, '.']);
  const job = await startAsking(rig, 'Why?');
  await gate.reached;
  const { id } = (await allTabs(rig)).find(({ url }) => url);
  await inExtension(rig, `chrome.tabs.update(${id}, { active: true })`);
  gate.open();

  expect((await jobEnd(rig, job)).state).toBe('completed');
  await expect
    .poll(async () => (await allTabs(rig)).find((tab) => tab.id === id))
    .toMatchObject({ autoDiscardable: true });
  await inExtension(rig, `chrome.tabs.remove(${id})`);
});

test.each([
  ['shell', 'mount'],
  ['shell', 'input'],
  ['classic', 'send'],
  ['classic', 'paint'],
])('where the %s page needs frames to %s, an unfocused window is used', async (markup, need) => {
  await rig.reset({ markup, needsFrames: [need] });
  const [before] = await allTabs(rig);
  expect(await ask(rig, 'Why?')).toMatchObject({ state: 'completed', answer: DEFAULT_ANSWER });
  expect(rig.site.messages).toHaveLength(1);
  expect(rig.site.events.find(({ type }) => type === 'load').visibility).toBe('hidden');
  await expect.poll(() => allTabs(rig)).toMatchObject([{ id: before.id, active: true }]);
});

test('once a window has helped, the next job starts in one', async () => {
  await rig.reset({ needsFrames: ['mount'] });
  await ask(rig, 'First');
  await rig.reset({ needsFrames: ['mount'] });
  expect((await ask(rig, 'Second')).state).toBe('completed');
  expect(rig.site.events.find(({ type }) => type === 'load').visibility).toBe('visible');
});

test('a tab that was opened ahead for a job that never starts closes itself', async () => {
  await rig.reset();
  process.env.DUALBRAIN_HOME = rig.sandbox.state;
  const { warmBrowser } = await import('../../native-host/browser/warm.ts');
  warmBrowser();
  warmBrowser();
  await rig.site.until('close');
  expect(rig.site.events.filter(({ type }) => type === 'load')).toHaveLength(1);
});
