import { afterAll, beforeAll, expect, test } from 'vitest';
import { approve, BUG, BUGGY, MENDED, requestChanges, START } from '../review/replies.ts';
import { Gate, NO_DELAYS } from '../stand-in/index.ts';
import { startRig } from '../support/browser.ts';
import { ask, cancel, jobEnd, jobNow, startAsking } from './asking.ts';

const PROJECT = 'g-p-0123456789abcdef0123456789abcdef-notes';

let rig;
beforeAll(async () => {
  rig = await startRig({ page: NO_DELAYS });
});
afterAll(() => rig?.stop());

const chatIds = () => rig.site.messages.map(({ chatId }) => chatId);

test('each job gets a new chat, and links to it by its lasting id', async () => {
  await rig.reset({ provisionalMs: 1500 });
  const jobs = [await ask(rig, 'One'), await ask(rig, 'Two')];
  expect(new Set(chatIds()).size).toBe(2);
  expect(jobs.map(({ link }) => link)).toEqual(chatIds().map((id) => `https://chatgpt.com/c/${id}`));
});

test.each(['classic', 'shell'])('a topic goes on in its chat, however long that has grown (%s)', async (markup) => {
  await rig.reset({ markup, historyMs: 500, historyWipesComposer: true, mountedTurns: 3 });
  rig.site.reply('First.', 'Second.');
  await ask(rig, 'One', '--topic', markup);
  rig.site.addTurns(chatIds()[0], 20);
  expect(await ask(rig, 'Two', '--topic', markup)).toMatchObject({ state: 'completed', answer: 'Second.' });
  expect(chatIds()).toEqual([chatIds()[0], chatIds()[0]]);
});

test("each round of a review on the branch's topic loads one tab, and the second loads its chat", async () => {
  await rig.reset();
  const { root: cwd, write } = rig.sandbox.repository(START);
  rig.site.reply(requestChanges(BUG), approve);
  for (const files of [BUGGY, MENDED]) {
    write(files);
    await rig.sandbox.run(['review'], { cwd });
  }
  const [first, second] = rig.site.messages;
  expect(second.chatId).toBe(first.chatId);
  expect(rig.site.events.filter(({ type }) => type === 'load').map(({ page }) => page)).toEqual([
    first.page,
    second.page,
  ]);
});

test('a topic goes on in its chat after the browser has restarted', async () => {
  await rig.reset();
  await ask(rig, 'One', '--topic', 'restart');
  await rig.browser.restart();
  expect((await ask(rig, 'Two', '--topic', 'restart')).state).toBe('completed');
  expect(chatIds()).toEqual([chatIds()[0], chatIds()[0]]);
});

test('a topic whose chat was deleted fails, and nothing goes to another chat', async () => {
  await rig.reset();
  await ask(rig, 'One', '--topic', 'deleted');
  rig.site.chats.delete(chatIds()[0]);
  expect(await ask(rig, 'Two', '--topic', 'deleted')).toMatchObject({
    state: 'failed',
    error: { code: 'chat_unavailable' },
  });
  expect(rig.site.messages).toHaveLength(1);
});

test.each(['no-id', 'provisional', 'real'])(
  'the temporary_chat setting keeps a chat out of history (URL: %s)',
  async (temporaryUrl) => {
    await rig.reset({ temporaryUrl });
    rig.configure({ temporary_chat: true });
    const job = await ask(rig, 'Why?');
    expect(job.state).toBe('completed');
    expect(job.link).toBe(temporaryUrl === 'real' ? `https://chatgpt.com/c/${chatIds()[0]}?temporary-chat=true` : null);
    expect(rig.site.messages).toMatchObject([{ temporary: true }]);
  },
);

test('the chatgpt_project setting starts chats in that project, and topics stay there', async () => {
  await rig.reset();
  rig.configure({ chatgpt_project: `https://chatgpt.com/g/${PROJECT}/project` });
  const job = await ask(rig, 'One', '--topic', 'project');
  await ask(rig, 'Two', '--topic', 'project');
  expect(job.link).toBe(`https://chatgpt.com/g/${PROJECT}/c/${chatIds()[0]}`);
  expect(rig.site.messages).toMatchObject([{ project: PROJECT }, { project: PROJECT, chatId: chatIds()[0] }]);
});

test.each([{ markup: 'classic' }, { stoppedState: 'cancelled' }, { stoppedState: 'in_progress' }])(
  'cancel presses Stop and closes the tab, and a follow-up does not wait for that answer (%j)',
  async (page) => {
    await rig.reset(page);
    const topic = ['--topic', `cancel-${page.markup ?? page.stoppedState}`];
    const gate = new Gate();
    rig.site.reply(['The start', gate]);
    const job = await startAsking(rig, 'Why?', ...topic);
    await expect.poll(async () => (await jobNow(rig, job)).link).toBeTruthy();
    await cancel(rig, job);

    expect(await jobEnd(rig, job)).toMatchObject({ state: 'cancelled', answer: null });
    await expect.poll(() => rig.site.messages[0].stoppedAt).toBeDefined();
    await expect.poll(() => rig.site.pages.size).toBe(0);

    const { id, state } = await ask(rig, 'And now?', ...topic);
    expect([state, chatIds()]).toEqual(['completed', [chatIds()[0], chatIds()[0]]]);
    expect((await rig.sandbox.run(['job', id, '--trace'])).stdout).not.toContain('chat_busy');
  },
);

test('a message too large for one frame arrives exactly', async () => {
  await rig.reset();
  const prompt = `${'汉字😀'.repeat(30)}\n`.repeat(3600).trim();
  expect(Buffer.byteLength(prompt)).toBeGreaterThan(1024 * 1024);
  expect((await rig.sandbox.json(['ask', '-'], { input: prompt })).value).toMatchObject({
    error: null,
    state: 'completed',
  });
  expect(rig.site.messages.map(({ text }) => text.includes(prompt))).toEqual([true]);
});

test('cancel before Send leaves neither a message nor a draft', async () => {
  await rig.reset({ sendDelayMs: 600_000 });
  const job = await startAsking(rig, 'Why?');
  await expect.poll(() => rig.site.drafts.size).toBe(1);
  await cancel(rig, job);

  expect((await jobEnd(rig, job)).state).toBe('cancelled');
  expect(rig.site.messages).toEqual([]);
  await expect.poll(() => rig.site.drafts.size).toBe(0);
});

test('--trace shows what the page reported and what was decided, and none of the words', async () => {
  await rig.reset();
  rig.site.drafts.set('new', 'Dear landlord');
  rig.site.reply('Because of the weather.');
  const { id } = await ask(rig, 'Why is it raining?');
  const { stdout } = await rig.sandbox.run(['job', id, '--trace']);
  expect(stdout).toMatch(/\d\.\d{3} +page .*button=send[^]*order +commit: clicked[^]*decision +accept/);
  const { value } = await rig.sandbox.json(['job', id, '--trace']);
  expect(value.trace).toContainEqual(expect.objectContaining({ kind: 'decision', detail: 'accept' }));
  expect(stdout + JSON.stringify(value)).not.toMatch(new RegExp(`raining|weather|landlord|END-|${chatIds()[0]}`));
});
