import { afterAll, beforeAll, expect, test } from 'vitest';
import { inExtension } from '../browser/devtools.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { runInTerminal } from '../support/terminal.ts';
import { holdJob } from './records.ts';
import { badge } from './support.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ debug: true });
  // Chrome does not give a notification's text back, so each call is noted on its way there.
  await inExtension(
    rig,
    `{ globalThis.shown = []; const create = chrome.notifications.create;
       chrome.notifications.create = (id, options, ...rest) => (shown.push({ id, ...options }), create(id, options, ...rest)); }`,
  );
});
afterAll(() => rig.stop());

const shown = (): Promise<any[]> => inExtension(rig, 'shown');
const onScreen = async () => Object.keys(await inExtension<object>(rig, 'chrome.notifications.getAll()'));

async function endAfter(seconds: number, outcome: object) {
  const createdAt = new Date(Date.now() - seconds * 1000).toISOString();
  const job = await holdJob(rig.sandbox, { kind: 'review', topic: 'tax', title: 'const secret', createdAt });
  await expect.poll(async () => (await badge(rig))[1]).toContain('Running: 1');
  job.finish({ state: 'completed', verdict: 'changes_requested', ...outcome });
  await expect.poll(async () => (await badge(rig))[1]).not.toContain('Running');
  return job.record.id;
}

test('the end of a long job shows a notification with no code in it, which opens the job', async () => {
  await endAfter(0, {});
  await endAfter(90, { state: 'cancelled' });
  rig.configure({ notifications: false });
  await endAfter(90, {});
  rig.configure({ notifications: true });
  const id = await endAfter(90, { answer: 'The tax is wrong.' });
  expect(await shown()).toMatchObject([
    { id, title: 'Review: Changes requested', message: expect.stringMatching(/^[\w-]+ · tax$/) },
  ]);
  await expect.poll(onScreen).toEqual([id]);

  const opened = rig.browser.puppeteer.waitForTarget((target) => target.url().endsWith(id));
  await inExtension(rig, `chrome.notifications.onClicked.dispatch('${id}')`);
  const page = await (await opened).asPage();
  await expect.poll(() => page.evaluate('document.body.textContent')).toContain('The tax is wrong.');
  await expect.poll(onScreen).toEqual([]);
});

test.each([true, false])(
  'with notifications %s, a job that needs the person shows and rings',
  async (notifications) => {
    rig.configure({ notifications });
    const job = await holdJob(rig.sandbox);
    const { id } = job.record;
    let isHeld = false;
    const waiting = runInTerminal(rig.sandbox, ['job', id, '--wait'], {
      watch: (screen) => void (isHeld = screen.includes(`job ${id} is`)),
    });
    job.update({ state: 'awaiting_approval', stage: 'awaiting_approval' });
    await expect.poll(() => isHeld).toBe(true);
    await expect.poll(async () => (await badge(rig))[0]).toBe('!');
    await expect.poll(onScreen).toEqual(notifications ? [id] : []);
    job.finish({ state: 'completed', answer: 'Done' });
    expect((await waiting).screen.split('\u0007')).toHaveLength(notifications ? 2 : 1);
    await expect.poll(onScreen).toEqual([]);
  },
);
