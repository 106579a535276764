import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { inExtension } from '../browser/devtools.ts';
import { Gate } from '../stand-in/index.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { holdJob, recordJob } from './records.ts';
import { badge, closePopups, freshPopup, openPopup } from './support.ts';

let rig: Rig;

beforeAll(async () => {
  rig = await startRig({ debug: true, page: NO_DELAYS });
});
afterEach(() => closePopups(rig));
afterAll(() => rig.stop());

const badgeText = () => expect.poll(async () => (await badge(rig))[0]);
const rulesOf = async (root: string) =>
  (await rig.sandbox.json(['project', 'list'])).value.find((project) => project.root === root);

async function openJob(id: string) {
  const popup = await freshPopup(rig);
  await popup.page.locator(`#job-${id}`).click();
  await popup.page.waitForSelector('.status');
  return popup;
}

test('a job from a terminal shows on the badge and in the list, and the keyboard alone stops it', async () => {
  const gate = new Gate();
  rig.site.reply(['So far', gate]);
  const { root } = rig.sandbox.repository();
  const { id } = (await rig.sandbox.json(['ask', 'A long one?', '--detach'], { cwd: root })).value;
  await expect.poll(() => badge(rig)).toEqual(['1', 'dualbrain\nRunning: 1']);

  const popup = await freshPopup(rig);
  await popup.shows('Waiting for the answer');
  const clock = await popup.text('time');
  await expect.poll(() => popup.text('time')).not.toBe(clock);
  expect(await popup.text('time')).toMatch(/^\d+:\d\d$/);
  await popup.page.waitForSelector('.row a[href^="https://chatgpt.com/c/"]');
  const stops = [];
  for (let presses = 0; presses < 6; presses++) {
    await popup.page.keyboard.press('Tab');
    stops.push(await popup.focused());
  }
  expect(stops).toEqual(['tab-jobs', 'tab-review', 'tab-projects', `job-${id}`, 'Open chat', 'Stop']);
  await popup.page.keyboard.press('Enter');
  await popup.shows('Stopped');
  expect((await rig.sandbox.json(['job', id])).value.state).toBe('cancelled');
  await badgeText().toBe('');
});

test('the badge calls for attention when a worker dies, until the person has looked', async () => {
  const gate = new Gate();
  rig.site.reply([gate]);
  const { root } = rig.sandbox.repository();
  const { id } = (await rig.sandbox.json(['ask', 'Doomed?', '--detach'], { cwd: root })).value;
  await gate.reached;
  await badgeText().toBe('1');
  await expect.poll(() => rig.sandbox.processes('worker')).toHaveLength(1);
  process.kill(rig.sandbox.processes('worker')[0]!, 'SIGKILL');
  await badgeText().toBe('!');

  const popup = await freshPopup(rig);
  await popup.shows('Outcome unknown', `#job-${id}`);
  await popup.close();
  await badgeText().toBe('');
});

test('a question from Codex calls for attention until the agent answers it', async () => {
  const task = { kind: 'codex', topic: 'refactor' } as const;
  (await holdJob(rig.sandbox, task)).finish({ state: 'needs_input', answer: 'Which one?' });
  await badgeText().toBe('!');
  const followUp = await holdJob(rig.sandbox, task);
  await badgeText().toBe('1');
  followUp.finish({});
  await badgeText().toBe('');
});

test('live updates take neither the focus nor what is being typed', async () => {
  const [first, second] = [await holdJob(rig.sandbox), await holdJob(rig.sandbox)];
  const popup = await freshPopup(rig);
  await popup.page.waitForSelector(`#job-${second.record.id}`).then((row) => row!.focus());
  second.finish({ answer: 'Yes.' });
  await popup.shows('Done', `#job-${second.record.id}`);
  expect(await popup.focused()).toBe(`job-${second.record.id}`);

  await popup.press('Projects');
  await popup.type('#newProject', '/ac');
  await popup.page.keyboard.press('ArrowLeft');
  first.finish({});
  await popup.page.waitForSelector('.count', { hidden: true });
  await popup.page.keyboard.type('b');
  expect(await popup.page.$eval('input', (box) => box.value)).toBe('/abc');
});

test('a long history keeps the list short, and hides no live job', async () => {
  const old = await holdJob(rig.sandbox, { title: 'Old and alive' });
  for (let count = 0; count < 200; count++) recordJob(rig.sandbox);
  const { id } = recordJob(rig.sandbox, { title: 'Newest' });
  const popup = await freshPopup(rig);
  await popup.shows('Newest', `#job-${id}`);
  expect((await popup.texts('.job .title'))[0]).toBe('Old and alive');
  expect(await popup.texts('.job')).toHaveLength(41);

  old.finish({});
  await popup.close();
  await rig.sandbox.run(['prune', '--all']);
  await (await openPopup(rig)).page.waitForSelector(`#job-${id}`, { hidden: true });
});

test('an answer of more than 1 MiB arrives whole', async () => {
  const answer = `${'é'.repeat(79)}\n`.repeat(7000) + '完 🧠';
  expect(Buffer.byteLength(answer)).toBeGreaterThan(2 ** 20);
  const popup = await openJob(recordJob(rig.sandbox, { answer }).id);
  expect((await popup.text('.answer')) === answer).toBe(true);
});

test("a model's words and file names stay text, and only web addresses become links", async () => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const file = `${markup}\u202egpj.exe\nsecond.js`;
  const finding = { id: 'F1', severity: 'P1', file, line: 1, quote: markup, title: markup, detail: markup } as const;
  const { id } = recordJob(rig.sandbox, {
    kind: 'review',
    title: markup,
    topic: markup,
    answer: markup,
    verdict: 'changes_requested',
    findings: [{ ...finding, verified: false }],
    notShown: [{ path: file, reason: markup }],
    link: 'https://chatgpt.com.example.com/c/1',
    sources: ['javascript:alert(1)', 'data:text/html,x', 'https://example.com/a'].map((url) => ({
      url,
      title: markup,
    })),
  });
  const popup = await openJob(id);
  expect(await popup.page.$$('main img, main b')).toEqual([]);
  expect(await popup.text('.job-title')).toBe(markup);
  expect(await popup.text('.place .path')).toBe(`${markup}\\u202egpj.exe\\nsecond.js:1`);
  expect(await popup.page.$$eval('a', (links) => links.map(({ href }) => href))).toEqual(['https://example.com/a']);
});

test('neither an incomplete review nor a cut-off answer looks like success, on the screen or when copied', async () => {
  const review = recordJob(rig.sandbox, { kind: 'review', verdict: 'incomplete', answer: 'Looks fine.' });
  const popup = await openJob(recordJob(rig.sandbox, { answer: 'The first ha', incomplete: true }).id);
  expect(await popup.copy('Copy')).toBe('The answer is cut off\n\nThe first ha');
  await popup.press('Back');
  expect(await popup.text(`#job-${review.id} .standing.warn`)).toBe('Incomplete, so not approved');
});

test('only a job that can be resumed offers to try again', async () => {
  const offers = [];
  for (const kind of ['codex', 'search'] as const) {
    const popup = await openJob(recordJob(rig.sandbox, { kind, state: 'failed' }).id);
    offers.push(await popup.texts('footer button'));
    await popup.close();
  }
  expect(offers).toEqual([['Try again'], []]);
});

test('a finding in removed code says so, since its line counts in the old file', async () => {
  const finding = {
    id: 'F1',
    severity: 'P1',
    file: 'a.ts',
    line: 3,
    quote: '',
    title: 'Lost check',
    detail: '',
    verified: true,
    removed: true,
  };
  const popup = await openJob(
    recordJob(rig.sandbox, { kind: 'review', verdict: 'changes_requested', findings: [finding] }).id,
  );
  expect(await popup.text('.place .tag')).toBe('in removed code');
  expect(await popup.copy('Copy')).toContain('P1 a.ts:3 Lost check (in removed code)');
});

test('granting full access and loosening approval each take a confirmation; tightening takes none', async () => {
  const { root } = rig.sandbox.repository();
  await rig.sandbox.run(['prune', '--all']);
  const popup = await freshPopup(rig);
  await popup.press('Projects');
  await popup.type('#newProject', 'relative/path');
  await popup.press('Add');
  await popup.shows("Give the full path of a project's folder");
  await popup.type('#newProject', root);
  await popup.press('Add');
  await popup.press('Approve each message');
  await popup.page.waitForSelector('.approve[aria-checked=true]');

  for (const control of ['Full access for Codex', 'Approve each message', 'Remove this project']) {
    await popup.press(control);
    await popup.page.waitForSelector('dialog[open]');
    await popup.page.keyboard.press('Enter');
    await popup.page.waitForSelector('dialog', { hidden: true });
  }
  expect(await rulesOf(root)).toEqual({ root, approve: true, fullAccess: false, uploads: false });

  await popup.press('Full access for Codex');
  await popup.press('Give full access');
  await popup.page.waitForSelector('.fullAccess[aria-checked=true]');
  await popup.press('Approve each message');
  await popup.press('Stop asking me');
  await expect.poll(() => rulesOf(root)).toEqual({ root, approve: false, fullAccess: true, uploads: false });
});

test('a project inside one that needs approval shows the rule as on, until the outer one drops it', async () => {
  const outer = rig.sandbox.repository();
  const inner = join(outer.root, 'inner');
  outer.git('init', '-q', inner);
  await rig.sandbox.run(['project', 'add', outer.root, '--approve']);
  await rig.sandbox.run(['project', 'add', inner]);
  const popup = await freshPopup(rig);
  await popup.press('Projects');
  await popup.shows('inside or around this folder', '.approve[aria-checked=true][aria-disabled=true]');
  await popup.page.locator('.approve[aria-checked=true][aria-disabled=false]').click();
  await popup.press('Stop asking me');
  await expect.poll(() => popup.texts('.approve[aria-checked=true]')).toEqual([]);
});

test('the popup reaches only its own operations, and only known projects', async () => {
  const popup = await freshPopup(rig);
  const { root } = rig.sandbox.repository({ 'a.js': '1;\n' });
  expect((await popup.call('config', { name: 'git_path', value: '/bin/sh' })).error.code).toBe('usage');
  expect((await popup.call('review preview', { workspace: root })).error.code).toBe('workspace_not_allowed');
  expect((await rig.sandbox.run(['decide'])).status).toBe(2);
});

test('a content script can neither call an operation nor hear of jobs', async () => {
  const { root } = rig.sandbox.repository();
  const tab = await rig.browser.puppeteer.newPage();
  await tab.goto('https://chatgpt.com/?mine');
  const call = { type: 'call', id: '1', operation: 'project add', input: { dir: root }, confirmed: true };
  const heard = await inExtension(
    rig,
    `(async () => {
    const [{ id: tabId }] = await chrome.tabs.query({ url: 'https://chatgpt.com/?mine' });
    const func = (call) => new Promise((resolve) => {
      chrome.runtime.sendMessage(call).catch(() => {});
      const port = chrome.runtime.connect({ name: 'popup' });
      port.onMessage.addListener((message) => resolve([message.type]));
      port.onDisconnect.addListener(() => resolve([]));
      port.postMessage(call);
    });
    return (await chrome.scripting.executeScript({ target: { tabId }, func, args: [${JSON.stringify(call)}] }))[0].result;
  })()`,
  );
  await tab.close();
  expect(heard).toEqual([]);

  // Calls are served in order, so the refused one would have shown by now.
  const popup = await freshPopup(rig);
  expect(JSON.stringify(await popup.call('project choices', {}))).not.toContain(root);
  expect((await popup.call(call.operation, call.input)).value.root).toBe(root);
});
