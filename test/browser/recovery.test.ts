import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Gate, NO_DELAYS } from '../stand-in/index.ts';
import { ask, jobEnd, jobNow, resume, startAsking } from './asking.ts';
import { chatGptTargets } from './devtools.ts';
import { FAULTS, runWithFault } from './faults.ts';
import { testWithRigs } from './rig-pool.ts';

const prompt = 'Why does a_b fail at https://example.com/x?\n\n    indented';
const answer = 'The first half is here, and the second half follows it.';

const test = testWithRigs(3, { debug: true, page: NO_DELAYS });

async function expectRightAnswer(rig, trial, page = {}) {
  await rig.reset(page);
  const { first, last } = await runWithFault(rig, { prompt, answer, ...trial });
  expect(last).toMatchObject({ state: 'completed', answer });
  expect(rig.site.messages).toHaveLength(1);
  expect(rig.site.messages[0].text).toContain(prompt);
  expect(last.link).toBe(`https://chatgpt.com/c/${rig.site.messages[0].chatId}`);
  return first;
}

for (const fault of Object.keys(FAULTS)) {
  const needsResume = ['worker killed', 'Chrome killed'].includes(fault);

  // Noticing a freeze takes 15 s, so the soak has its other steps.
  if (fault !== 'tab frozen')
    test(`${fault} with the message typed: it is still sent once, and answered`, async ({ rig }) => {
      // Send comes late enough for the fault to land first.
      const first = await expectRightAnswer(rig, { fault, step: 'typed' }, { sendDelayMs: 1500 });
      if (!needsResume) expect(first.state).toBe('completed');
    });

  test(`${fault} in mid-answer: the whole answer is read, and nothing is sent again`, async ({ rig }) => {
    const first = await expectRightAnswer(rig, { fault, step: 'mid-answer' }, { markup: 'classic' });
    if (!needsResume) expect(first.state).toBe('completed');
  });
}

test('a tab that freezes while its job waits to type is replaced', async ({ rig }) => {
  await rig.reset();
  await ask(rig, 'An earlier question');
  await rig.reset();
  rig.configure({ send_gap_seconds: 6 });
  const job = await startAsking(rig, prompt);
  await rig.site.until('mount');
  await FAULTS['tab frozen'](rig);
  expect((await jobEnd(rig, job)).state).toBe('completed');
  expect(rig.site.messages).toHaveLength(1);
});

test('a tab that was woken before its chat had a link is reloaded if it stays still, whatever Stop says', async ({
  rig,
  expect,
}) => {
  await rig.reset({ provisionalMs: 600_000 });
  const gate = new Gate();
  rig.site.reply(['Half ', gate, 'and half.']);
  const job = await startAsking(rig, prompt);
  await gate.reached;
  await expect.poll(async () => (await jobNow(rig, job)).delivery).toBe('sent');
  await FAULTS['tab frozen'](rig);
  await rig.site.until('visibility', ({ visibility }) => visibility === 'visible');
  rig.site.tell({ do: 'real-url' });
  await rig.site.until('load', ({ url }) => url.includes('/c/'));
  gate.open();
  expect(await jobEnd(rig, job)).toMatchObject({ state: 'completed', answer: 'Half and half.' });
  expect(rig.site.messages).toHaveLength(1);
});

test('a text that froze in mid-reveal is not taken for one that has kept still', async ({ rig }) => {
  await rig.reset({ markup: 'dil', revealMs: 1000, provisionalMs: 600_000 });
  rig.site.reply(answer);
  const job = await startAsking(rig, prompt);
  await rig.site.until('painted', ({ detail }) => detail.startsWith('complete'));
  await FAULTS['tab frozen'](rig);
  await rig.site.until('visibility', ({ visibility }) => visibility === 'visible');
  rig.site.tell({ do: 'real-url' });
  expect(await jobEnd(rig, job)).toMatchObject({ state: 'completed', answer });
});

test('a chat whose tab closes while its URL is provisional is found in the sidebar', async ({ rig }) => {
  await expectRightAnswer(rig, { fault: 'tab closed', step: 'received' }, { provisionalMs: 600_000 });
});

test('a temporary chat outlives its worker, and resume reads it from the same tab', async ({ rig }) => {
  await rig.reset();
  rig.configure({ temporary_chat: true });
  const { first, last } = await runWithFault(rig, { fault: 'worker killed', step: 'received', prompt, answer });
  expect([first.answer, last.answer]).toEqual([null, answer]);
  expect(rig.site.events.filter(({ type }) => type === 'load')).toHaveLength(1);
});

test('a temporary chat whose tab closes ends unknown, and resume does not send it again', async ({ rig }) => {
  await rig.reset();
  rig.configure({ temporary_chat: true });
  const { first, last } = await runWithFault(rig, { fault: 'tab closed', step: 'received', prompt, answer });
  expect([first.state, last.state]).toEqual(['unknown', 'unknown']);
  expect(rig.site.messages).toHaveLength(1);
});

test('an answer that outlasts the time limit is unknown with its link, and resume collects it', async ({ rig }) => {
  await rig.reset();
  rig.configure({ answer_timeout_minutes: 0.05 });
  const gate = new Gate();
  rig.site.reply(['Slow', gate, ' but whole.']);
  const job = await ask(rig, prompt);
  expect(job).toMatchObject({
    state: 'unknown',
    answer: null,
    link: `https://chatgpt.com/c/${rig.site.messages[0].chatId}`,
  });

  gate.open();
  rig.configure({ answer_timeout_minutes: 5 });
  expect(await resume(rig, job)).toMatchObject({ state: 'completed', answer: 'Slow but whole.' });
  expect(rig.site.messages).toHaveLength(1);
});

test('a tab that a person takes to another chat is left to them, and that chat’s answer is not taken for ours', async ({
  rig,
  expect,
}) => {
  await rig.reset();
  const other = await ask(rig, 'Another question');
  await rig.reset();
  const gate = new Gate();
  rig.site.reply(['Ours', gate, ' alone.']);
  const job = await startAsking(rig, prompt);
  await gate.reached;
  await expect.poll(async () => (await rig.sandbox.json(['job', job.id])).value.link).toBeTruthy();
  rig.site.tell({ do: 'go', url: other.link });
  await rig.site.until('load', ({ url }) => url === other.link);
  gate.open();

  expect(await jobEnd(rig, job)).toMatchObject({ state: 'completed', answer: 'Ours alone.' });
  await expect.poll(() => chatGptTargets(rig).map((target) => target.url())).toEqual([other.link]);
});

test('with the browser gone in mid-answer the job is unknown with its link, and resume collects it later', async ({
  rig,
  expect,
}) => {
  await rig.reset();
  const gate = new Gate();
  rig.site.reply(['Half', gate, ' and half.']);
  const job = await startAsking(rig, prompt);
  await expect.poll(async () => (await rig.sandbox.json(['job', job.id])).value.link).toBeTruthy();
  await rig.browser.kill();
  gate.open();
  expect(await jobEnd(rig, job)).toMatchObject({ state: 'unknown', link: expect.stringContaining('/c/') });

  await rig.browser.restart();
  expect(await resume(rig, job)).toMatchObject({ state: 'completed', answer: 'Half and half.' });
  expect(rig.site.messages).toHaveLength(1);
});

test('records that a power cut has emptied stand in the way of neither the host nor a job', async ({ rig }) => {
  await rig.reset();
  const { root: cwd } = rig.sandbox.repository({ 'a.txt': 'a\n' });
  await rig.sandbox.run(['run', '--', process.execPath, '--version'], { cwd });
  await ask(rig, 'Before');
  const [profile] = (await rig.sandbox.json(['status'])).value.browser.profiles;
  await rig.browser.kill();
  writeFileSync(join(rig.sandbox.state, 'chatgpt', `${profile}-window.json`), '');
  for (const folder of ['browsers', 'chatgpt', 'runs']) {
    const entries = readdirSync(join(rig.sandbox.state, folder), { recursive: true, withFileTypes: true });
    for (const file of entries.filter((entry) => entry.isFile())) writeFileSync(join(file.parentPath, file.name), '');
  }

  await rig.browser.restart();
  expect(await ask(rig, 'After', '--mode', 'diagnose', '--workspace', cwd)).toMatchObject({ state: 'completed' });
});

test('a host that starts and never answers is replaced', async ({ rig, expect }) => {
  await rig.reset();
  const launcher = join(rig.sandbox.state, 'program/bin/dualbrain-host');
  const started = join(rig.sandbox.dir, 'silent-host');
  const script = readFileSync(launcher);
  writeFileSync(launcher, `#!/bin/sh\ntouch '${started}'\ncat > '${started}'\n`);
  FAULTS['host killed'](rig);
  await expect.poll(() => existsSync(started)).toBe(true);

  writeFileSync(launcher, script);
  const isConnected = async () => (await rig.sandbox.json(['status'])).value.browser.connected;
  await expect.poll(isConnected, { interval: 1000, timeout: 60_000 }).toBe(true);
});
