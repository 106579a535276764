import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { asUser } from '../link/support.ts';
import {
  approve,
  approveFixed,
  askFor,
  BUG,
  BUGGY,
  cart,
  fenced,
  MENDED,
  PNG,
  requestChanges,
  START,
} from '../review/replies.ts';
import { Gate } from '../stand-in/index.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { chunk, startGateway, stream } from '../support/gateway.ts';
import { connectAgent } from '../support/mcp.ts';
import { createSandbox } from '../support/sandbox.ts';
import { badge, closePopups, freshPopup, openJob, openPopup, openTab, reviewFormFor, saveUpload } from './support.ts';

let rig: Rig;

beforeAll(async () => {
  rig = await startRig({ debug: true, page: NO_DELAYS });
});
afterEach(async () => {
  await closePopups(rig);
  await rig.reset();
});
afterAll(() => rig.stop());

function changedRepository(change = {}) {
  const repository = rig.sandbox.repository(START);
  repository.write({ ...BUGGY, ...change });
  return repository;
}

const markerIn = (message: string) => message.match(/END-[A-Z0-9]{8}/g)!.at(-1)!;

test('a new user adds a project, sees what would go, and exactly that is sent, though the popup closes and the host dies', async () => {
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const { root } = changedRepository({ 'src/client.js': `const token = '${token}';\n`, '.env': 'PORT=1\n' });
  let popup = await freshPopup(rig);
  await popup.shows('Ready for a first job');
  await popup.press('Or send a review yourself');
  await popup.type('#newProject', ` "${root}" `);
  await popup.page.keyboard.press('Enter');
  await popup.type('#focus', 'Mind the tax 税');
  await popup.close();

  popup = await openPopup(rig);
  await popup.shows('2 files');
  expect(await popup.page.$eval('textarea', (box) => box.value)).toBe('Mind the tax 税');
  expect(await popup.texts('.rows li')).toEqual([
    expect.stringMatching(/^P1The change adds a vendor's tokenD-/),
    'src/cart.js+2−1',
    'src/client.jsnew1 masked+1−0',
    'src/tax.js',
    '.envWithheld: an environment file',
  ]);
  await popup.press('View message');
  await popup.shows('Mind the tax 税', '.exact');
  const previewed = await popup.text('.exact');
  expect(previewed).not.toContain(token);
  expect(await popup.texts('mark')).toHaveLength(1);
  expect(rig.site.messages).toEqual([]);

  const gate = new Gate();
  rig.site.reply((message) => [gate, requestChanges(BUG)(message)]);
  await popup.press('Send to ChatGPT');
  await popup.shows('Waiting for the answer');
  await popup.close();
  process.kill(rig.sandbox.processes('native')[0]!, 'SIGKILL');
  gate.open();

  popup = await openPopup(rig);
  await popup.shows('Changes requested', '.status');
  expect(rig.site.messages.map(({ text }) => text)).toEqual([previewed]);
  expect(await popup.page.$eval('footer a', (link) => link.href)).toBe(
    `https://chatgpt.com/c/${rig.site.messages[0]!.chatId}`,
  );
  expect(await popup.texts('.headline')).toEqual([`P1${BUG.title}F1`, expect.stringContaining("a vendor's token")]);
});

test('a person approves in the popup a change of which nothing can be shown, and no message is sent', async () => {
  const repository = rig.sandbox.repository(START);
  repository.write({ 'wrapper.jar': 'PK\x03\x04\0\0' });
  const popup = await reviewFormFor(rig, repository.root);
  await popup.shows('No reviewer can be shown this');
  await popup.press('Send to ChatGPT');
  await popup.press('Dismiss…');
  const [id] = await popup.texts('.finding-id');
  await popup.type(`#reason-${id}`, 'It is the official one.');
  await popup.press(`Dismiss ${id}`);
  await popup.shows('Approved', '.status.good');
  expect(rig.site.messages).toEqual([]);
});

test('an edit after the preview is not sent unseen', async () => {
  const repository = changedRepository();
  const popup = await reviewFormFor(rig, repository.root);
  await popup.shows('1 file');
  repository.write({ 'src/late.js': 'export const late = true;\n' });
  await popup.press('Send to ChatGPT');
  await popup.shows('The files changed after the preview');
  await popup.shows('src/late.js');
  expect((await rig.sandbox.json(['jobs', '--workspace', repository.root])).value).toEqual([]);
});

test('each scope previews its own files, and a wrong revision is explained', async () => {
  const repository = rig.sandbox.repository(START);
  repository.git('switch', '-qc', 'work');
  repository.commit({ 'first.js': '1;\n' });
  repository.commit({ 'second.js': '2;\n' });
  repository.write({ 'staged.js': '3;\n', 'loose.js': '4;\n' });
  repository.git('add', 'staged.js');
  const popup = await reviewFormFor(rig, repository.root);
  const files = () => expect.poll(() => popup.texts('[aria-busy=false] li:has(.lines) .path'));

  await files().toEqual(['loose.js', 'staged.js']);
  await popup.press('Staged');
  await files().toEqual(['staged.js']);
  await popup.press('Branch');
  await files().toEqual(['first.js', 'loose.js', 'second.js', 'staged.js']);
  await popup.press('With the uncommitted work');
  await files().toEqual(['first.js', 'second.js']);
  await popup.shows('Uncommitted edits are left out: loose.js, staged.js');
  await popup.type('#head', 'work~1');
  await files().toEqual(['first.js']);
  await popup.press('Commit');
  await files().toEqual(['second.js']);
  await popup.type('#commit', 'HEAD~1');
  await files().toEqual(['first.js']);
  await popup.press('Uncommitted');
  await popup.press('More options');
  await popup.type('#paths', ':!loose.js');
  await files().toEqual(['staged.js']);
  await popup.press('Both');
  await popup.shows('2 messages');
  await files().toEqual(['staged.js']);
  await popup.press('Commit');
  await popup.type('#commit', '--all');
  await popup.shows('No branch or commit has this name');
  expect(await popup.texts('footer [aria-disabled=true]')).toContain('Send to both');
});

test('an audit and a document are previewed, and a provider reviews without ChatGPT', async () => {
  const gateway = await startGateway();
  onTestFinished(async () => {
    await rig.sandbox.run(['provider', 'remove', 'local']);
    gateway.stop();
  });
  gateway.respond = (response) => {
    const marker = markerIn(gateway.requests[0]!.body.messages.at(-1).content);
    stream(chunk(approve({ marker })), chunk(null, { finish_reason: 'stop' }), '[DONE]')(response);
  };
  await rig.sandbox.run(['provider', 'set', 'local', '--base-url', `${gateway.url}/v1`, '--model', 'small']);
  const popup = await reviewFormFor(rig, rig.sandbox.repository({ ...START, 'plan.md': 'Add a discount.\n' }).root);
  const files = () => expect.poll(() => popup.texts('[aria-busy=false] section li'));

  await popup.press('Document');
  await popup.shows('Name a plan or a design.');
  await popup.type('#document', 'plan.md');
  await files().toEqual(['plan.md']);
  await popup.press('Audit');
  await popup.type('#audit', 'src');
  await files().toEqual(['src/cart.js', 'src/tax.js']);
  await popup.press('More options');
  await popup.type('#reviewer', 'chatgpt,local');
  await popup.shows('ChatGPT and local may then ask');
  await popup.type('#reviewer', 'local');
  await popup.shows('1 message', '[aria-busy=false] h3');
  expect(await popup.text('.preview')).not.toContain('ChatGPT');
  await popup.press('Send to local');
  await popup.shows('Approved', '.status.good');
  expect([gateway.requests.length, rig.site.messages]).toEqual([1, []]);
});

test('a person switches the archive on, and can list and save the zip in a preview and before approving it', async () => {
  const { root } = changedRepository({ 'logo.png': PNG });
  await rig.sandbox.run(['project', 'add', root, '--approve']);
  let popup = await reviewFormFor(rig, root);
  const toggle = `::-p-xpath(//li[.//p="${root}"]//button[contains(@class, "archive")])`;
  await popup.press('Projects');
  await popup.click(toggle);
  await popup.shows("Uploads stay in your account's Library", 'dialog');
  await popup.press('Attach the zip');
  await popup.page.waitForSelector('.archive[aria-checked=true]');

  async function listAndSave(): Promise<Buffer> {
    await popup.shows('In the zip: 2 files');
    expect(await popup.text('details')).toMatch(
      /2 filessrc\/cart\.jssrc\/tax\.js\nLeft out of the zip: 1 filelogo\.png/,
    );
    return saveUpload(rig, popup);
  }
  await popup.press('Review');
  const previewed = await listAndSave();
  await popup.close();

  rig.site.reply(approve);
  const { id } = (await rig.sandbox.json(['review', '--detach'], { cwd: root })).value;
  await expect.poll(async () => (await badge(rig))[0]).toBe('!');
  popup = await openPopup(rig);
  expect(await listAndSave()).toEqual(previewed);
  expect(await popup.text()).not.toContain('uploaded as they are');
  await popup.press('Approve');
  await rig.sandbox.run(['job', id, '--wait']);
  expect(rig.site.messages).toMatchObject([{ uploads: [{ bytes: previewed }] }]);

  await popup.press('Projects');
  await popup.click(toggle);
  await popup.page.waitForSelector('.archive[aria-checked=true]', { hidden: true });
});

test("an agent's message and its evidence each wait for approval, and a rejected one is never sent", async () => {
  const { root } = changedRepository({ 'src/key.js': `const token = 'ghp_${randomBytes(18).toString('hex')}';\n` });
  await rig.sandbox.run(['project', 'add', root, '--approve']);
  rig.site.reply(askFor({ type: 'read_file', path: 'src/tax.js' }));
  const agent = await connectAgent(rig.sandbox, { cwd: root });
  const { id } = await agent.call('review');
  onTestFinished(agent.close);
  await expect.poll(() => badge(rig)).toEqual(['!', 'dualbrain\nNeeds you: 1']);
  expect(rig.site.messages).toEqual([]);

  const popup = await openPopup(rig);
  await popup.shows('src/cart.js', '.exact');
  expect(await popup.texts('.heading .path, section .rows .path')).toEqual([root, 'src/cart.js', 'src/key.js']);
  await popup.shows('1 masked', 'h3');
  const shown = await popup.text('.exact');
  const forged = await popup.call('decide', { id, hash: 'of another message', approved: true });
  expect(forged.error.code).toBe('wrong_state');
  // A click that was meant for whatever stood there comes at the moment when the next Approve appears.
  await popup.page.evaluate(`new MutationObserver((_, observer) => {
    if (!document.querySelector('.exact')?.textContent.includes('The evidence that you asked for')) return;
    observer.disconnect();
    document.querySelector('footer .primary').click();
  }).observe(document.body, { subtree: true, childList: true })`);
  await popup.press('Approve');

  await popup.shows('The evidence that you asked for', '.exact');
  expect(await popup.texts('.rows .path')).toEqual(['src/tax.js']);
  // The focus was on Approve, and must not now rest on the button for a message that nobody has read.
  await popup.page.keyboard.press('Enter');
  await popup.press('Reject');
  await popup.shows('Rejected', '.status');
  expect((await agent.call('status')).text).toContain(
    `job ${id} has ended as cancelled: the user rejected its message`,
  );
  expect((await agent.call('status')).text).not.toContain(id);
  expect(rig.site.messages.map(({ text }) => text)).toEqual([shown]);
});

test('a person finishes a job by hand, is led back to the same chat, and the agent is told once', async () => {
  await rig.reset({ blocker: 'signed-out' });
  const agent = await connectAgent(rig.sandbox, { cwd: changedRepository(MENDED).root });
  onTestFinished(agent.close);
  const { id } = await agent.finish('review');
  await (await freshPopup(rig)).shows('This browser is signed out of ChatGPT. Sign in');
  await closePopups(rig);
  await rig.reset();
  rig.configure({ temporary_chat: true });
  let popup = await openJob(rig, id);
  expect(await popup.page.$eval('.steps a', ({ href }) => href)).toBe('https://chatgpt.com/?temporary-chat=true');
  rig.configure({ temporary_chat: false });
  const message = await popup.copy('Copy message');
  expect(message).toContain('return net * (1 + TAX);');

  await popup.type('#answer', approve({ marker: 'END-AAAAAAAA' }));
  await popup.press('Use this answer');
  await popup.shows('This is not the whole answer to this message');
  await popup.close();

  const first = askFor({ type: 'read_file', path: 'src/tax.js' })({ marker: markerIn(message) });
  const link = 'https://chatgpt.com/c/by-hand';
  const chat = await rig.browser.puppeteer.newPage();
  await chat.goto('https://chatgpt.com/');
  await chat.evaluate(`history.replaceState(null, '', '${link}'); document.body.append(${JSON.stringify(first)})`);
  popup = await openPopup(rig);
  await popup.type('#answer', first);
  await popup.press('Use this answer');
  await popup.shows('The evidence that you asked for', '.exact');
  expect(await popup.page.$$eval('a', (links) => links.map(({ href }) => href))).toEqual([link]);
  expect((await agent.call('status')).text).not.toContain(id);

  const marker = markerIn(await popup.text('.exact'));
  await popup.type('#answer', `${approve({ marker })}\n${marker}`);
  await popup.close();
  await chat.close();
  popup = await openPopup(rig);
  await popup.press('Use this answer');
  await popup.shows('Approved', '.status.good');
  expect(rig.site.messages).toEqual([]);
  expect((await agent.call('status')).text).toContain(`job ${id} has ended as completed`);
  expect((await agent.call('status')).text).not.toContain(id);
});

test('a picture is shown before it is approved', async () => {
  const repository = rig.sandbox.repository(START);
  const picture = readFileSync(join(import.meta.dirname, '../../extension/icons/icon-48.png'));
  repository.write({ 'shot.png': picture });
  await rig.sandbox.run(['ask', 'What is this?', '--file', 'shot.png', '--detach'], { cwd: repository.root });
  await expect.poll(async () => (await badge(rig))[0]).toBe('!');
  const popup = await openPopup(rig);
  await popup.shows('uploaded as they are');
  await popup.page.waitForFunction('document.querySelector(".upload img")?.naturalWidth === 48');
  const bytes = picture.length + Buffer.byteLength(await popup.text('.exact'));
  await popup.shows(`${(bytes / 1000).toLocaleString('en', { maximumFractionDigits: 1 })} kB`, 'h3');
});

test('an approval looks like one only while the files are as they were reviewed, in the list as on its page', async () => {
  const { root, write } = changedRepository(MENDED);
  const review = async (topic: string) => {
    rig.site.reply(approve);
    return (await rig.sandbox.json(['review', '--topic', topic], { cwd: root })).value.id as string;
  };
  const other = await review('other');
  write({ 'a.js': '1;\n' });
  await review('tax');
  write({ 'a.js': '2;\n' });
  const id = await review('tax');
  const popup = await freshPopup(rig);
  await popup.shows('Approved', `#job-${id} .standing.good`);
  expect(await popup.texts(`#job-${other} .standing.quiet, .row:has(#job-${id}) + .follower .standing.quiet`)).toEqual([
    'Was approved',
    'Was approved',
  ]);
  await popup.click(`#job-${id}`);
  await popup.shows('Approved', '.status.good');
  expect(await popup.texts('.rounds .good')).toEqual(['Round 2']);

  await popup.press('Next round');
  await popup.shows('its verdict stands: Approved.', '.notice.good');
  write({ 'a.js': '3;\n' });
  await popup.shows('Round 3', '.occasion');
  await popup.press('Back');
  await popup.shows('Approved, but changed since', '.status.warn');
  expect(await popup.texts('main .good')).toEqual([]);
  expect(await popup.copy('Copy')).toMatch(/stale/i);
  await popup.press('Back');
  await popup.shows('Approved, but changed since', `#job-${id} .standing.warn`);
});

test("a large change's preview lists what is sent, sent in part and not sent, and counts its messages", async () => {
  const repository = rig.sandbox.repository({ 'gone.js': 'gone;\n', 'a-before.js': 'export const moved = 1;\n' });
  repository.git('mv', 'a-before.js', 'a-moved.js');
  repository.git('rm', '-q', 'gone.js');
  const many = Array.from({ length: 420 }, (_, index) => [`src/m${index}.js`, `export const m = ${index};\n`]);
  repository.write({ ...Object.fromEntries(many), 'tests.snap': '"a": "1.0.0",\n'.repeat(2000) });
  const popup = await reviewFormFor(rig, repository.root);
  await popup.shows('To be sent: 423 files');
  await popup.press('Show 123 more');
  const rows = await popup.texts('section .rows li');
  expect([rows.length, ...rows.slice(0, 2)]).toEqual([
    423,
    'a-moved.jswas a-before.jsrenamed+0−0',
    'gone.jsdeleted+0−1',
  ]);
  expect(rows.at(-1)).toMatch(/^tests.snapOnly its first \d+ lines fitnewin part/);
  expect(await popup.text()).not.toContain('Not sent');

  rig.configure({ context_budget: 8000, max_parts: 2 });
  await popup.page.reload();
  await popup.press('Preview what fits');
  await popup.shows('2 messages', 'h3');
  for (const more of await popup.page.$$('.rows button')) await more.evaluate((button: any) => button.click());
  const [sent, unsent] = await popup.page.$$eval('section', (all) =>
    all.map((section) => [...section.querySelectorAll('li .path')].map((path) => path.textContent)),
  );
  await popup.shows(`To be sent: ${sent!.length} files`);
  expect(sent!.length + unsent!.length).toBe(423);
  await popup.press('View message');
  await popup.shows('Message 2 of 2');
  const headings = (await popup.text('.exact')).match(/(?<=^### )\S+(?= \((?:added|deleted|renamed))/gm);
  expect(new Set(headings)).toEqual(new Set(sent));
});

test('a review goes on round by round: a second send shows the running one, and a finding is fixed or dismissed', async () => {
  const FLOATS = { ...BUG, severity: 'P2', line: 4, quote: 'sum + item.price', title: 'Prices are floats' };
  const repository = changedRepository();
  const gate = new Gate();
  rig.site.reply((message) => [gate, requestChanges(BUG, FLOATS)(message)]);
  let popup = await reviewFormFor(rig, repository.root);
  await popup.press('More options');
  await popup.type('#model', 'gpt-5.6-sol');
  await popup.type('#effort', 'high');
  await popup.shows('Round 1 · main');
  await popup.press('Send to ChatGPT');
  await popup.shows('Waiting for the answer');
  await popup.press('Review');
  await popup.press('Show the running review');
  gate.open();
  await popup.shows('Round 1', '.status.warn');

  popup = await openTab(rig, popup);
  await popup.shows(BUG.title);
  const lines = await popup.texts('.findings > :first-child .diff :is(.removed, [aria-current=true])');
  expect(lines).toEqual(['4-  return 0;', `5+  ${BUG.quote}`]);
  repository.write(MENDED);
  await popup.shows('The code has changed since this review');

  rig.site.reply(({ marker }) =>
    fenced({ marker, verdict: 'CHANGES_REQUESTED', findings: [{ ...FLOATS, id: 'F2' }], fixed: ['F1'] }),
  );
  repository.commit();
  await popup.press('Next round');
  await popup.type('#reply', 'F2 is intended.');
  await popup.press('Send to ChatGPT');
  await popup.shows('Round 2', '.status.warn');
  expect(await popup.texts('.rounds button')).toEqual(['Round 1', 'Round 2']);
  expect(await popup.texts('.headline')).toEqual([`P2${FLOATS.title}F2`, `P1${BUG.title}F1`]);
  const [one, two, ...more] = rig.site.messages;
  expect([two!.chatId, more]).toEqual([one!.chatId, []]);
  expect(two!.text).toContain('F2 is intended.');
  for (const message of [one, two]) expect(message).toMatchObject({ model: 'GPT-5.6 Sol', effort: 'High' });

  const run = (...args: string[]) => rig.sandbox.run(args, { cwd: repository.root });
  await popup.press('Dismiss…');
  await popup.type('#reason-F2', 'They are cents.');
  await popup.press('Dismiss F2');
  await popup.shows('Approved', '.status.good');
  const { stdout } = await run('job', 'last');
  expect(stdout).toContain('They are cents.');
  expect(await popup.copy('Copy')).toBe(stdout.trimEnd());
  await popup.press('Jobs');
  await expect.poll(async () => (await popup.texts('.standing'))[0]).toBe('Approved');
  await popup.page.evaluate('history.back()');
  await popup.press('Undo');
  await popup.shows('1 finding');
  expect((await run('dismissals')).stdout).toContain('No finding');

  await popup.press('Jobs');
  await popup.shows('Round 1Changes requested', '.row:has(.origin) + .follower');
});

test('a topic that an agent began goes on from its result, with its scope and paths', async () => {
  const repository = rig.sandbox.repository(START);
  repository.git('switch', '-qc', 'work');
  repository.commit({ ...BUGGY, 'other.js': '1;\n' });
  rig.site.reply(requestChanges(BUG), approveFixed('F1'));
  const command = ['review', '--base', 'main', '--path', '.', '--topic', 'tax'];
  const { id } = (await rig.sandbox.json(command, { cwd: join(repository.root, 'src') })).value;
  repository.write(MENDED);
  const popup = await openJob(rig, id);
  await popup.press('Next round');
  await popup.shows('Round 2 · tax');
  expect(await popup.texts('li:has(.lines) .path')).toEqual(['src/cart.js']);
  await popup.press('Send to ChatGPT');
  await popup.shows('Approved', '.status.good');
  await popup.press('Round 1');
  await popup.shows('fixed since', '.findings');
});

test('after signing in, Try again sends once however often it is asked to, and the warning goes', async () => {
  await rig.reset({ blocker: 'signed-out' });
  const { id } = (await rig.sandbox.json(['ask', 'Why?'], { cwd: changedRepository().root })).value;
  await rig.reset();
  rig.site.reply('Because.');
  const popup = await openJob(rig, id);
  // As from the popup and from a tab at once.
  await popup.press('Try again');
  await Promise.all([1, 2].map(() => popup.call('resume', { id, detach: true })));
  await popup.shows('Because.', '.markdown');
  expect(rig.site.messages).toHaveLength(1);
  await popup.press('Back');
  await expect.poll(popup.focused).toBe(`job-${id}`);
  expect(await popup.texts('.notice')).toEqual([]);
});

test("a linked machine's topic goes on from the popup, also once it is blocked", async () => {
  const far = createSandbox();
  onTestFinished(async () => {
    await rig.sandbox.run(['link', 'remove', 'devbox']);
    far.dispose();
  });
  await rig.sandbox.run(['link', '--save', 'devbox', '--', ...asUser(far)]);
  const repository = far.repository(START);
  const attempt = (divisor: number) => {
    const quote = `return net * (1 + TAX / ${divisor});`;
    repository.write(cart(quote));
    rig.site.reply(requestChanges({ ...BUG, quote, id: 'F1' }));
  };
  for (const divisor of [100, 10, 1000]) {
    attempt(divisor);
    await far.run(['review', '--topic', 'tax'], { cwd: repository.root });
  }
  await expect.poll(async () => (await badge(rig))[0]).toBe('!');
  const popup = await openPopup(rig);
  await popup.shows(`devbox:${repository.root}`);
  await popup.press('Reopen the topic');
  await popup.shows('The topic is open again');
  await popup.press('Round 1');
  await popup.shows('Round 1', '.status');
  attempt(2);
  await popup.press('Next round');
  await popup.press('Send to ChatGPT');
  await popup.shows('Round 4', '.status.warn');
  await popup.press('Dismiss…');
  await popup.type('#reason-F1', 'It is meant.');
  await popup.press('Dismiss F1');
  await popup.shows('Undo');
  expect((await far.run(['dismissals'], { cwd: repository.root })).stdout).toContain('It is meant.');
  await expect.poll(async () => (await badge(rig))[0]).toBe('');
});
