import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { phrase } from '../../shared/phrases.ts';
import { inExtension } from '../browser/devtools.ts';
import { Gate } from '../stand-in/index.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { holdJob, recordJob } from './records.ts';
import { badge, closePopups, freshPopup, openJob, openPopup, openTab, reviewFormFor } from './support.ts';

let rig: Rig;

beforeAll(async () => {
  rig = await startRig({ debug: true, page: NO_DELAYS });
});
afterEach(() => closePopups(rig));
afterAll(() => rig.stop());

const badgeText = () => expect.poll(async () => (await badge(rig))[0]);
const rulesOf = async (root: string) =>
  (await rig.sandbox.json(['project', 'list'])).value.find((project) => project.root === root);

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
  for (let presses = 0; presses < 9; presses++) {
    await popup.page.keyboard.press('Tab');
    stops.push(await popup.focused());
  }
  expect(stops).toEqual([
    'tab-jobs',
    'tab-review',
    'tab-projects',
    'Open in a tab',
    'search',
    'project-filter',
    `job-${id}`,
    'Open chat',
    'Stop',
  ]);
  await popup.page.keyboard.press('Enter');
  await popup.shows('Stopped');
  expect((await rig.sandbox.json(['job', id])).value.state).toBe('cancelled');
  await badgeText().toBe('');
});

test('when a worker dies, the popup opens on its job, and the badge stays until that was seen', async () => {
  await (await openJob(rig, recordJob(rig.sandbox, { title: 'An old one' }).id)).close();
  const gate = new Gate();
  rig.site.reply([gate]);
  const { root } = rig.sandbox.repository();
  const { id } = (await rig.sandbox.json(['ask', 'Doomed?', '--detach'], { cwd: root })).value;
  await gate.reached;
  await badgeText().toBe('1');
  await expect.poll(() => rig.sandbox.processes('worker')).toHaveLength(1);
  process.kill(rig.sandbox.processes('worker')[0]!, 'SIGKILL');
  await badgeText().toBe('!');

  (await holdJob(rig.sandbox, { title: 'A later failure' })).finish({ state: 'failed' });
  await expect.poll(() => badge(rig)).toEqual(['!', 'dualbrain\nNeeds you: 2']);

  let popup = await openPopup(rig);
  await popup.shows('A later failure', '.job-title');
  await expect.poll(() => badge(rig)).toEqual(['!', 'dualbrain\nNeeds you: 1']);
  await popup.press('Back');
  await popup.shows('Outcome unknown', `#job-${id}`);
  await popup.close();

  popup = await openPopup(rig);
  await popup.shows('Doomed?', '.job-title');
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

test('a long history can be paged, searched and filtered, and hides no job that is live or failed unseen', async () => {
  await rig.sandbox.run(['prune', '--all']);
  const old = await holdJob(rig.sandbox, { title: 'Old and alive' });
  const popup = await freshPopup(rig);
  for (const title of ['Failed', 'Failed too']) (await holdJob(rig.sandbox, { title })).finish({ state: 'failed' });
  const [work, play] = ['work', 'play'].map((folder) => join(rig.sandbox.dir, folder, 'app'));
  recordJob(rig.sandbox, { title: 'Needle', answer: 'Shard by Tenant.', workspace: play });
  await sleep(2);
  for (let count = 0; count < 200; count++) recordJob(rig.sandbox, { workspace: work });
  (await holdJob(rig.sandbox, { title: 'Newest', workspace: work })).finish({});
  // No worker has announced the recorded ones, so the host must look again.
  await popup.page.evaluate(`chrome.runtime.connect({ name: 'popup' })`);
  const titles = () => popup.texts('[aria-busy=false] .job .title');

  await popup.shows('1–40 of 205');
  await expect
    .poll(async () => (await titles()).slice(0, 4))
    .toEqual(['Failed too', 'Failed', 'Old and alive', 'Newest']);
  expect(await titles()).toHaveLength(43);
  await popup.press('Mark as seen');
  await badgeText().toBe('1');
  await popup.press('Older');
  await popup.shows('41–80 of 205');
  await popup.press('Oldest');
  await expect.poll(titles).toEqual(['Old and alive', 'A question', 'Needle', 'Failed too', 'Failed']);

  await popup.type('#search', 'tenant SHARD');
  await expect.poll(titles).toEqual(['Needle']);
  expect(await popup.texts('#project-filter option')).toEqual(expect.arrayContaining(['work/app', 'play/app']));
  await popup.type('#project-filter', work!);
  await popup.shows('No job matches');
  await popup.type('#search', ' ');
  await popup.shows('1–40 of 201');

  old.finish({});
  await popup.close();
  await rig.sandbox.run(['prune', '--all']);
  await (await freshPopup(rig)).shows('Ready for a first job');
});

test("the list counts today's messages", async () => {
  recordJob(rig.sandbox);
  const popup = await freshPopup(rig);
  await popup.shows('2 messages today');
  rig.site.reply('Because.');
  await rig.sandbox.run(['ask', 'Why?'], { cwd: rig.sandbox.repository().root });
  await popup.shows('3 messages today');
});

test('a plan shows as headings, tables and code under its whole question, and opens where it was left', async () => {
  const steps = Array.from({ length: 60 }, (_, index) => `${index + 1}. Do it`).join('\n');
  rig.site.reply(
    `## Steps\n\n${steps}\n\n| Risk | Remedy |\n|---|---|\n| Rounding | Cents |\n\n\`\`\`js\nshard();\n\`\`\``,
  );
  const question = 'How do we shard?\nWe have two regions.';
  const { id } = (await rig.sandbox.json(['ask', question], { cwd: rig.sandbox.repository().root })).value;
  let popup = await openJob(rig, id);
  expect(await popup.texts('.prompt, .markdown :is(h2, td, pre)')).toEqual([
    question,
    'Steps',
    'Rounding',
    'Cents',
    'shard();\n',
  ]);

  await popup.page.$eval(
    '.content',
    (box) => new Promise((onscrollend) => Object.assign(box, { onscrollend, scrollTop: 700 })),
  );
  await popup.close();
  popup = await openPopup(rig);
  await popup.shows('Steps');
  expect(await popup.page.$eval('.content', (box) => box.scrollTop)).toBe(700);

  const tab = await openTab(rig, popup);
  await tab.shows('Rounding', 'td');
  await tab.press('Projects');
  await tab.page.evaluate('history.back()');
  await tab.shows('Rounding', 'td');
});

test('an answer of more than 1 MiB arrives whole', async () => {
  const answer = `${'é'.repeat(79)}\n`.repeat(7000) + '完 🧠';
  expect(Buffer.byteLength(answer)).toBeGreaterThan(2 ** 20);
  const popup = await openJob(rig, recordJob(rig.sandbox, { answer }).id);
  expect((await popup.text('.markdown')).trim() === answer).toBe(true);
});

test("a model's words and file names stay text, and only web addresses become links", async () => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const file = `${markup}\u202egpj.exe\nsecond.js`;
  const finding = { id: 'F1', severity: 'P1', file, line: 1, quote: markup, title: markup, detail: markup } as const;
  const { id } = recordJob(rig.sandbox, {
    kind: 'review',
    title: markup,
    topic: markup,
    answer: `${markup} ![a chart](https://example.com/a) [run](javascript:alert(1))`,
    verdict: 'changes_requested',
    findings: [{ ...finding, suggestion: `${markup}\u202e`, verified: false, by: ['chatgpt'] }],
    notShown: [{ path: file, reason: markup }],
    link: 'https://chatgpt.com.example.com/c/1',
    sources: ['javascript:alert(1)', 'data:text/html,x', 'https://example.com/a'].map((url) => ({
      url,
      title: markup,
    })),
  });
  const popup = await openJob(rig, id);
  expect(await popup.page.$$('main img, main b')).toEqual([]);
  expect(await popup.text('.job-title')).toBe(markup);
  expect(await popup.text('.suggestion')).toBe(`${markup}\\u202e`);
  expect(await popup.text('.place .path')).toBe(`${markup}\\u202egpj.exe\\nsecond.js:1`);
  expect(await popup.page.$$eval('a', (links) => links.map(({ href }) => href))).toEqual([
    'https://example.com/a',
    'https://example.com/a',
  ]);
});

test('neither an incomplete review nor a cut-off answer looks like success, on the screen or when copied', async () => {
  const review = recordJob(rig.sandbox, { kind: 'review', verdict: 'incomplete', answer: 'Looks fine.' });
  const popup = await openJob(rig, recordJob(rig.sandbox, { answer: 'The first ha', incomplete: true }).id);
  expect(await popup.text('.status.warn strong')).toBe('The answer is cut off');
  expect(await popup.copy('Copy')).toMatch(/the answer is incomplete\nFolder: .*\n\nThe first ha$/);
  await popup.press('Back');
  expect(await popup.text(`#job-${review.id} .standing.warn`)).toBe('Incomplete, so not approved');
});

test("Copy gives the text that the command prints, with Codex's commands and notes", async () => {
  const open = { command: 'codex resume 1', vscode: 'vscode://1', desktop: 'codex://1' };
  const commands = [{ command: 'npm test', exitCode: 1 }];
  const { id } = recordJob(rig.sandbox, {
    kind: 'codex',
    answer: 'Tried.',
    notes: [phrase('no_final_message')],
    execution: { threadId: '1', sandbox: 'workspace-write', commands, changedFiles: ['a.js'], open },
  });
  const copied = await (await openJob(rig, id)).copy('Copy');
  expect(copied).toBe((await rig.sandbox.run(['job', id])).stdout.trimEnd());
  for (const words of ['npm test', 'Codex gave no final message.']) expect(copied).toContain(words);
});

test('only a job that can be resumed offers to try again', async () => {
  const offers = [];
  for (const kind of ['codex', 'search'] as const) {
    const popup = await openJob(rig, recordJob(rig.sandbox, { kind, state: 'failed' }).id);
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
    by: ['chatgpt'],
  };
  const popup = await openJob(
    rig,
    recordJob(rig.sandbox, { kind: 'review', verdict: 'changes_requested', findings: [finding] }).id,
  );
  expect(await popup.text('.place .tag')).toBe('in removed code');
});

test('granting full access and loosening approval each take a confirmation; tightening takes none', async () => {
  const { root } = rig.sandbox.repository();
  await rig.sandbox.run(['prune', '--all']);
  const popup = await freshPopup(rig);
  await popup.press('Projects');
  await popup.type('#newProject', 'relative/path');
  await popup.press('Add');
  await popup.shows('Check the path, and give it in full');
  await popup.type('#newProject', root);
  await popup.press('Add');
  await popup.press('Approve each message');
  await popup.page.waitForSelector('.approve[aria-checked=true]');

  const questions = {
    'Full access for Codex': 'Give Codex full access?',
    'Upload without asking': 'Let agents upload pictures and PDFs?',
    'Approve each message': 'Let agents send without your approval?',
    'Remove this project': 'Remove this project?',
  };
  for (const [control, question] of Object.entries(questions)) {
    await popup.press(control);
    await popup.shows(question, 'dialog[open] h2');
    await popup.page.keyboard.press('Enter');
    await popup.page.waitForSelector('dialog', { hidden: true });
  }
  expect(await rulesOf(root)).toEqual({ root, approve: true, fullAccess: false, uploads: false, archive: false });

  await popup.press('Full access for Codex');
  await popup.press('Give full access');
  await popup.page.waitForSelector('.fullAccess[aria-checked=true]');
  await popup.press('Approve each message');
  await popup.press('Stop asking me');
  await expect
    .poll(() => rulesOf(root))
    .toEqual({ root, approve: false, fullAccess: true, uploads: false, archive: false });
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
  await popup.click('.approve[aria-checked=true][aria-disabled=false]');
  await popup.press('Stop asking me');
  await expect.poll(() => popup.texts('.approve[aria-checked=true]')).toEqual([]);
});

test('adding a package registers and reviews only that package, and a moved project is said to be moved', async () => {
  const mono = rig.sandbox.repository({ 'pkg/web/a.js': '1;\n', 'pkg/api/b.js': '1;\n' });
  mono.write({ 'pkg/web/a.js': '2;\n', 'pkg/api/b.js': '2;\n' });
  recordJob(rig.sandbox, { workspace: mono.root });
  const web = join(mono.root, 'pkg/web');
  let popup = await freshPopup(rig);
  await popup.press('Projects');
  await popup.type('#newProject', web);
  await popup.press('Add');
  await popup.shows(web, '.projects .path');
  expect([await rulesOf(mono.root), (await rulesOf(web)).root]).toEqual([undefined, web]);
  await popup.press('Review');
  await expect.poll(() => popup.texts('li:has(.lines) .path')).toEqual(['pkg/web/a.js']);

  await popup.close();
  renameSync(mono.root, `${mono.root}-moved`);
  popup = await openPopup(rig);
  await popup.shows('This folder has been moved or deleted', '.notice');
});

test('what was typed for one project, and its error, do not follow the person to the next', async () => {
  const [one, two] = [1, 2].map(() => rig.sandbox.repository({ 'a.js': '1;\n' }));
  one!.write({ 'a.js': '2;\n' });
  await rig.sandbox.run(['project', 'add', two!.root]);
  const popup = await reviewFormFor(rig, one!.root);
  const fields = () => popup.page.$$eval('#commit, #focus', (all) => all.map((each: any) => each.value));
  await popup.press('Commit');
  await popup.type('#commit', 'main');
  await popup.type('#focus', 'Mind the tax');
  await popup.page.waitForSelector('.preview[aria-busy=false]');
  one!.commit();
  await popup.press('Send to ChatGPT');
  await popup.shows('The files changed after the preview');

  await popup.type('#workspace', two!.root);
  await popup.shows('There are no changes here');
  await popup.press('Commit');
  expect([await fields(), await popup.texts('.failure')]).toEqual([['', ''], []]);
  await popup.type('#workspace', one!.root);
  await expect.poll(fields).toEqual(['main', 'Mind the tax']);
});

test('what release 0.1.0 kept of the form is still there', async () => {
  const { root } = rig.sandbox.repository({ 'a.js': '1;\n' });
  const popup = await reviewFormFor(rig, root);
  const draft = {
    workspace: root,
    scope: 'commit',
    base: '',
    commit: 'main',
    focus: 'Half a note',
    newProject: '',
    answers: {},
  };
  await popup.page.evaluate((text) => localStorage.setItem('draft', text), JSON.stringify({ format: 1, draft }));
  await popup.page.reload();
  await popup.shows('Commit main');
  expect(await popup.page.$eval('#focus', (box: any) => box.value)).toBe('Half a note');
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
