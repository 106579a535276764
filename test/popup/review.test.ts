import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges, START } from '../review/replies.ts';
import { Gate } from '../stand-in/index.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { connectAgent } from '../support/mcp.ts';
import { badge, closePopups, freshPopup, openPopup } from './support.ts';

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

async function reviewFormFor(root: string) {
  await rig.sandbox.run(['project', 'add', root]);
  const popup = await freshPopup(rig);
  await popup.press('Review');
  await popup.type('#workspace', root);
  return popup;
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
    'src/cart.js+2−1',
    'src/client.js1 masked+1−0',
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
  expect(await popup.copy('Copy')).toContain(`Changes requested\n\nP1 src/cart.js:5 ${BUG.title}\n> ${BUG.quote}`);
});

test('an edit after the preview is not sent unseen', async () => {
  const repository = changedRepository();
  const popup = await reviewFormFor(repository.root);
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
  const popup = await reviewFormFor(repository.root);
  const files = () => expect.poll(() => popup.texts('[aria-busy=false] li:has(.lines) .path'));

  await files().toEqual(['loose.js', 'staged.js']);
  await popup.press('Staged');
  await files().toEqual(['staged.js']);
  await popup.press('Branch');
  await files().toEqual(['first.js', 'second.js']);
  await popup.press('Commit');
  await files().toEqual(['second.js']);
  await popup.type('#commit', 'HEAD~1');
  await files().toEqual(['first.js']);
  await popup.type('#commit', '--all');
  await popup.shows('No branch or commit has this name');
  expect(await popup.texts('footer [aria-disabled=true]')).toContain('Send to ChatGPT');
});

test("an agent's message and its evidence each wait for approval, and a rejected one is never sent", async () => {
  const { root } = changedRepository();
  await rig.sandbox.run(['project', 'add', root, '--approve']);
  rig.site.reply(askFor({ type: 'read_file', path: 'src/tax.js' }));
  const agent = await connectAgent(rig.sandbox, { cwd: root });
  const { id } = await agent.call('review');
  await agent.close();
  await expect.poll(() => badge(rig)).toEqual(['!', 'dualbrain\nNeeds you: 1']);
  expect(rig.site.messages).toEqual([]);

  const popup = await freshPopup(rig);
  await popup.page.locator(`#job-${id}`).click();
  await popup.shows('src/cart.js', '.exact');
  const shown = await popup.text('.exact');
  const forged = await popup.call('decide', { id, hash: 'of another message', approved: true });
  expect(forged.error.code).toBe('wrong_state');
  await popup.press('Approve');

  await popup.shows('a fraction, not a percentage', '.exact');
  // The focus was on Approve, and must not now rest on the button for a message that nobody has read.
  await popup.page.keyboard.press('Enter');
  await popup.press('Reject');
  await popup.shows('You rejected the message');
  expect(rig.site.messages.map(({ text }) => text)).toEqual([shown]);
});

test('on a page that dualbrain cannot drive, a person finishes the job by copy and paste', async () => {
  await rig.reset({ blocker: 'signed-out' });
  const { root } = changedRepository(MENDED);
  const { id } = (await rig.sandbox.json(['review'], { cwd: root })).value;
  let popup = await freshPopup(rig);
  await popup.shows('This browser is signed out of ChatGPT. Sign in');
  await popup.page.locator(`#job-${id}`).click();
  const message = await popup.copy('Copy message');
  expect(message).toContain('return net * (1 + TAX);');

  await popup.type('#answer', approve({ marker: 'END-AAAAAAAA' }));
  await popup.press('Use this answer');
  await popup.shows('This is not the whole answer to this message');
  expect((await rig.sandbox.json(['job', id])).value.verdict).toBeNull();

  await popup.type('#answer', `${approve({ marker: markerIn(message) })}\n${markerIn(message)}`);
  await popup.close();
  popup = await openPopup(rig);
  await popup.press('Use this answer');
  await popup.shows('Approved', '.status.good');
  expect((await rig.sandbox.json(['job', id])).value).toMatchObject({ state: 'completed', verdict: 'approved' });
  expect(rig.site.messages).toEqual([]);
});

test('after signing in, Try again finishes the job and the warning goes', async () => {
  await rig.reset({ blocker: 'signed-out' });
  const { id } = (await rig.sandbox.json(['ask', 'Why?'], { cwd: changedRepository().root })).value;
  await rig.reset();
  rig.site.reply('Because.');
  const popup = await freshPopup(rig);
  await popup.page.locator(`#job-${id}`).click();
  await popup.press('Try again');
  await popup.shows('Because.', '.answer');
  await popup.press('Back');
  expect(await popup.focused()).toBe(`job-${id}`);
  expect(await popup.texts('.notice')).toEqual([]);
});
