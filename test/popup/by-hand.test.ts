import { afterAll, beforeAll, expect, test } from 'vitest';
import { approve, askFor, BUGGY, START } from '../review/replies.ts';
import { allowArchive, tokenIn } from '../support/archive.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { badge, openJob, openPopup, saveUpload } from './support.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ debug: true, settings: { by_hand: true, weekly_pro_limit: 50 } });
});
afterAll(() => rig.stop());

test('with `by_hand` a command waits while a person carries each message and its zip, and no page is opened', async () => {
  const repository = rig.sandbox.repository(START);
  repository.write(BUGGY);
  const run = (...args: string[]) => rig.sandbox.json(args, { cwd: repository.root });
  allowArchive(rig.sandbox.state, repository.root);

  const reviewing = run('review', '--effort', 'pro');
  await expect.poll(async () => (await badge(rig))[0], { timeout: 30_000 }).toBe('!');
  let popup = await openPopup(rig);
  await popup.shows('First set ChatGPT to: pro');
  await popup.shows('In the zip: 2 files');
  const token = tokenIn(await saveUpload(rig, popup));

  const cited = ' :chatgpt-content-reference{index="0"}';
  for (const reply of [askFor({ type: 'read_file', path: 'src/tax.js' }), approve]) {
    if (reply === approve) await popup.shows('The next message · Evidence round 1');
    const marker = (await popup.copy('Copy message')).match(/END-[A-Z0-9]{8}/g)!.at(-1)!;
    await popup.type('#answer', `${token}\n\nFine.${cited}\n\n${reply({ marker })}\n\n${marker}${cited}`);
    await popup.press('Use this answer');
  }
  expect(await reviewing).toMatchObject({ status: 0, value: { verdict: 'approved', answer: 'Fine.', messages: 2 } });
  await popup.press('Back');
  await popup.shows('2 of 50 Pro in 7 days');
  await popup.close();

  const { value: question } = (await run('ask', 'Why?', '--detach')) as any;
  popup = await openJob(rig, question.id);
  await popup.press('Stop');
  await popup.shows('Stopped');
  await run('doctor');
  expect(rig.site.events).toEqual([]);
});
