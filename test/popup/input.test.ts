// In a real window, with the X server's own mouse and keyboard.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { approve, BUGGY, START } from '../review/replies.ts';
import { Gate } from '../stand-in/index.ts';
import { NO_DELAYS } from '../stand-in/options.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { holdJob } from './records.ts';
import { expectsScreen, type Screen, startScreen } from './screen.ts';
import {
  badge,
  closePopups,
  controlNamed,
  freshPopup,
  openJob,
  openPopup,
  type Popup,
  reviewFormFor,
} from './support.ts';

describe.runIf(expectsScreen)('with real input', () => {
  let rig: Rig;
  let screen: Screen;

  beforeAll(async () => {
    screen = await startScreen();
    rig = await startRig({ debug: true, page: NO_DELAYS, flags: screen.flags });
  });
  afterEach(async () => {
    await closePopups(rig);
    await rig.reset();
  });
  afterAll(async () => {
    await rig.stop();
    screen.stop();
  });

  /**
   * A double click whose second half comes once `hasActed`, which is when it does harm. The X server stamps each event
   * with the time, so on a busy machine this may be two single clicks, and then says so.
   */
  async function doubleClick({ page }: Popup, selector: string, hasActed: string): Promise<boolean> {
    await page.evaluate(
      `window.presses = []; addEventListener('mouseup', ({ timeStamp }) => presses.push(timeStamp), true)`,
    );
    await screen.click(page, selector);
    await page.waitForFunction(hasActed, { polling: 10 });
    await screen.xdotool('click', 1);
    await page.waitForFunction('presses.length === 2');
    return (await page.evaluate('presses[1] - presses[0] < 900')) as boolean;
  }

  test('a double click on Stop stops one job', async () => {
    for (let isDouble = false; !isDouble;) {
      const [second, first] = [await holdJob(rig.sandbox), await sleep(2).then(() => holdJob(rig.sandbox))];
      const popup = await freshPopup(rig);
      // This starts the process that serves calls.
      await popup.call('project choices', {});
      const hasSlid = `document.querySelector('.row .job').id === 'job-${second.record.id}'`;
      isDouble = await doubleClick(popup, `#job-${first.record.id} + .controls button`, hasSlid);
      await popup.call('project choices', {});
      if (isDouble) expect([first, second].map(({ record }) => record.state)).toEqual(['cancelled', 'running']);
      second.finish({});
      await popup.close();
    }
  });

  test("a double click on a project's bin, or a held Enter on a switch, acts once", async () => {
    const projects = async () => (await rig.sandbox.json(['project', 'list'])).value;
    await rig.sandbox.run(['prune', '--all']);
    const popup = await freshPopup(rig);
    for (let isDouble = false; !isDouble;) {
      while ((await projects()).length < 2) await rig.sandbox.run(['project', 'add', rig.sandbox.repository().root]);
      await popup.press('Jobs');
      await popup.press('Projects');
      isDouble = await doubleClick(
        popup,
        '.projects .icon-button',
        `document.querySelectorAll('.projects > li').length === 1`,
      );
    }
    expect(await projects()).toHaveLength(1);

    await popup.page.focus('.switch.approve');
    await popup.page.evaluate(
      `window.repeats = 0; addEventListener('keydown', ({ repeat }) => (repeats += repeat), true)`,
    );
    await screen.xdotool('keydown', 'Return');
    await popup.page.waitForFunction(`repeats > 10 && document.querySelector('.approve[aria-checked=true]')`);
    await screen.xdotool('keyup', 'Return');
    await popup.call('project choices', {});
    expect(await popup.texts('dialog')).toEqual([]);
    expect(await projects()).toMatchObject([{ approve: true }]);
  });

  test('a double click on Send sends one message', async () => {
    const repository = rig.sandbox.repository(START);
    repository.write(BUGGY);
    rig.site.reply(approve);
    const popup = await reviewFormFor(rig, repository.root);
    await screen.pointAt(popup.page, controlNamed('Send to ChatGPT'));
    await screen.xdotool('click', '--repeat', 2, '--delay', 20, 1);
    await popup.shows('Approved', '.status');
    expect((await rig.sandbox.json(['jobs', '--workspace', repository.root])).value).toHaveLength(1);
    expect(rig.site.messages).toHaveLength(1);
  });

  test("Stop does not take Approve's place under the pointer", async () => {
    const { root } = rig.sandbox.repository();
    await rig.sandbox.run(['project', 'add', root, '--approve']);
    rig.site.reply([new Gate()]);
    await rig.sandbox.run(['ask', 'Why?', '--detach'], { cwd: root });
    await expect.poll(async () => (await badge(rig))[0]).toBe('!');
    const popup = await openPopup(rig);
    const spanOf = async (label: string) => {
      const { x, width } = (await (await popup.page.locator(controlNamed(label)).waitHandle()).boundingBox())!;
      return { left: x, right: x + width };
    };
    const reject = await spanOf('Reject');
    await screen.click(popup.page, controlNamed('Approve'));
    expect((await spanOf('Stop')).right).toBeLessThan(reject.left);
  });

  test('after a paste, the main button is in view, uses the paste and sends nothing', async () => {
    await rig.reset({ blocker: 'signed-out' });
    const repository = rig.sandbox.repository(START);
    repository.write(BUGGY);
    const { id } = (await rig.sandbox.json(['review'], { cwd: repository.root })).value;
    await rig.reset();
    const popup = await openJob(rig, id);
    const [marker] = /END-[A-Z0-9]{8}$/.exec(await popup.text('.exact'))!;
    await screen.click(popup.page, '#answer');
    await popup.page.evaluate((text) => navigator.clipboard.writeText(text), `${approve({ marker })}\n${marker}`);
    await screen.xdotool('key', 'ctrl+v');
    await expect.poll(() => popup.texts('footer button')).toEqual(['Use this answer']);
    expect(await (await popup.page.$('.primary'))!.isIntersectingViewport({ threshold: 1 })).toBe(true);
    await screen.click(popup.page, '.primary');
    await popup.shows('Approved', '.status.good');
    expect(rig.site.messages).toEqual([]);
  });

  test('the list of commits stays open while the clock runs, and the field still takes typing', async () => {
    const repository = rig.sandbox.repository(START);
    repository.commit(BUGGY);
    const job = await holdJob(rig.sandbox);
    const popup = await reviewFormFor(rig, repository.root);
    const typed = () => expect.poll(() => popup.page.$eval('#commit', (box: any) => box.value));
    await popup.press('Commit');
    await popup.page.waitForSelector('body:has(#commit-list option) .preview[aria-busy=false]');
    await screen.click(popup.page, '#commit', [0.96, 0.5]);
    job.finish({});
    await sleep(2000);
    await screen.xdotool('key', 'Down', 'Return');
    await typed().toBe(repository.git('rev-parse', '--short', 'HEAD').trim());
    await screen.xdotool('key', 'ctrl+a', 'type', 'HEAD~1');
    await typed().toBe('HEAD~1');
  });
});
