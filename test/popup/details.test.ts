import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { lines } from '../context/support.ts';
import { asUser } from '../link/support.ts';
import { approve, BUG, BUGGY, requestChanges, START } from '../review/replies.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { createSandbox } from '../support/sandbox.ts';
import { closePopups, controlNamed, freshPopup, openJob, reviewFormFor } from './support.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ debug: true, page: NO_DELAYS });
});
afterEach(async () => {
  await closePopups(rig);
  await rig.reset();
});
afterAll(() => rig.stop());

test('the form notices a first edit, asks nothing twice, and a double click on Next round leads to the reply', async () => {
  const repository = rig.sandbox.repository(START);
  const popup = await reviewFormFor(rig, repository.root);
  await popup.shows('There are no changes here');
  repository.write(BUGGY);
  await popup.shows('To be sent: 1 file');

  rig.site.reply(requestChanges({ ...BUG, detail: 'Look.\n\n'.repeat(60) }));
  await popup.type('#focus', 'The tax.');
  await popup.press('Send to ChatGPT');
  await popup.shows('Changes requested', '.status');
  await popup.page.keyboard.press('PageDown');
  await popup.page.waitForFunction('document.querySelector(".content").scrollTop > 100');

  // Sending has cleared the focus note, which is no reason to send the same code again.
  await popup.press('Review');
  await popup.press('Show the result');

  await popup.page.locator(controlNamed('Next round')).hover();
  await popup.page.mouse.down();
  await popup.page.mouse.up();
  await popup.page.waitForSelector('#reply');
  await popup.page.mouse.down({ clickCount: 2 });
  await popup.page.mouse.up({ clickCount: 2 });
  await popup.page.keyboard.type('It is meant.');
  expect(await popup.page.$eval('#reply', (box: any) => box.value)).toBe('It is meant.');
  expect(rig.site.messages).toHaveLength(1);
});

test('a message that waits for approval says which part it is, what is cut, and where each upload is from', async () => {
  rig.configure({ context_budget: 6000 });
  rig.site.replyAlways(approve);
  const icon = (size: number) => readFileSync(join(import.meta.dirname, `../../extension/icons/icon-${size}.png`));
  const pictures = { 'a/shot.png': icon(16), 'b/shot.png': icon(24), 'logo.png': icon(32) };
  const repository = rig.sandbox.repository({ ...START, ...pictures });
  repository.write({ 'large.txt': lines(300) });
  const files = Object.keys(pictures).flatMap((path) => ['--file', path]);
  const { value: job } = await rig.sandbox.json(['review', ...files, '--detach'], { cwd: repository.root });
  const popup = await openJob(rig, job.id);
  await popup.shows('Part 1 of', '.status');
  await popup.shows('To be sent: 4 files');
  expect((await popup.texts('.rows .path')).slice(0, 4)).toEqual([...Object.keys(pictures), 'large.txt']);
  expect(await popup.texts('.rows .tag')).toContain('in part');
});

test("search finds a status, the end of a long question, and a linked machine's jobs", async () => {
  await rig.sandbox.run(['prune', '--all']);
  const far = createSandbox();
  onTestFinished(async () => {
    await rig.sandbox.run(['link', 'remove', 'devbox']);
    far.dispose();
  });
  await rig.sandbox.run(['link', '--save', 'devbox', '--', ...asUser(far)]);
  const repository = rig.sandbox.repository(START);
  repository.write(BUGGY);
  rig.site.reply(requestChanges(BUG), 'Because.', 'Because.');
  await rig.sandbox.run(['review', 'Tax'], { cwd: repository.root });
  await rig.sandbox.run(['ask', 'Near\nAbout sharding'], { cwd: repository.root });
  await far.run(['ask', 'Far\nAbout sharding'], { cwd: far.repository().root });

  const popup = await freshPopup(rig);
  for (const [words, titles] of [
    ['changes requested', ['Tax']],
    ['devbox', ['Far']],
    ['sharding', ['Near', 'Far']],
  ] as const) {
    await popup.type('#search', words);
    await expect.poll(() => popup.texts('[aria-busy=false] .job .title')).toEqual(titles);
  }
  await popup.click('section .job');
  await popup.shows('devbox:', '.heading');
});
