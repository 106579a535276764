import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readText } from '../../native-host/system/files.ts';
import { approve, askFor, BUGGY, START } from '../review/replies.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { badge, openJob, openPopup } from './support.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ debug: true, settings: { by_hand: true, weekly_pro_limit: 50 } });
});
afterAll(() => rig.stop());

test('with `by_hand` a command waits while a person carries each message and its zip, and no page is opened', async () => {
  const repository = rig.sandbox.repository(START);
  repository.write(BUGGY);
  const run = (...args: string[]) => rig.sandbox.json(args, { cwd: repository.root });
  const projects = { format: 3, projects: { [repository.root]: { archive: true } } };
  writeFileSync(join(rig.sandbox.state, 'projects.json'), JSON.stringify(projects));
  const downloadPath = join(rig.sandbox.dir, 'downloads');
  const session = await rig.browser.puppeteer.target().createCDPSession();
  await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });

  const reviewing = run('review', '--effort', 'pro');
  await expect.poll(async () => (await badge(rig))[0], { timeout: 30_000 }).toBe('!');
  let popup = await openPopup(rig);
  await popup.shows('First set ChatGPT to: pro');
  await popup.press('Save');
  const zip = join(downloadPath, await popup.text('.to-save .path'));
  await expect.poll(() => readText(zip) && readFileSync(zip, 'latin1').slice(0, 2)).toBe('PK');

  for (const reply of [askFor({ type: 'read_file', path: 'src/tax.js' }), approve]) {
    if (reply === approve) await popup.shows('The next message · Evidence round 1');
    const marker = (await popup.copy('Copy message')).match(/END-[A-Z0-9]{8}/g)!.at(-1)!;
    await popup.type('#answer', `${reply({ marker })}\n\n${marker}`);
    await popup.press('Use this answer');
  }
  expect(await reviewing).toMatchObject({ status: 0, value: { verdict: 'approved', messages: 2 } });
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
