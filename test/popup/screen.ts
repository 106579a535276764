// A real window on a virtual screen, and a mouse and keyboard that the X server drives. A debugger's events skip what
// the browser itself does with input: counting clicks, repeating keys, and opening its own lists.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import type { Page } from 'puppeteer-core';
import which from 'which';

const isInstalled = ['Xvfb', 'xdotool'].every((name) => which.sync(name, { nothrow: true }));

/** As root the tests install both programs, so a missing one is a failure there, and no reason to skip. */
export const expectsScreen = process.platform === 'linux' && (isInstalled || process.getuid?.() === 0);

export type Screen = Awaited<ReturnType<typeof startScreen>>;

export async function startScreen() {
  if (!isInstalled) throw new Error('These tests need Xvfb and xdotool, which could not be installed. Install both.');
  // It takes the first free display, and writes its number to descriptor 3.
  const server = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1280x900x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const stop = () => void server.kill();
  process.once('exit', stop);
  const display = `:${String((await once(server.stdio[3]!, 'data'))[0]).trim()}`;
  const xdotool = (...args: (string | number)[]) =>
    promisify(execFile)('xdotool', args.map(String), { env: { PATH: process.env.PATH, DISPLAY: display } });

  /** Moves the pointer to a point of the element, given as shares of its width and height. */
  async function pointAt(page: Page, selector: string, [across, down] = [0.5, 0.5]) {
    const element = await page.locator(selector).waitHandle();
    await element.evaluate((each) => each.scrollIntoView({ block: 'nearest' }));
    const { x, y, width, height } = (await element.boundingBox())!;
    const [left, top] = (await page.evaluate('[screenX, screenY + outerHeight - innerHeight]')) as number[];
    const point = [left! + x + width * across!, top! + y + height * down!].map(Math.round);
    // As a hand does, it comes from elsewhere.
    await xdotool('mousemove', point[0]! - 10, point[1]!, 'mousemove', ...point);
    await page.waitForFunction((each) => each.matches(':hover'), {}, element);
  }

  return {
    display,
    flags: ['--ozone-platform=x11', `--display=${display}`, '--window-position=0,0'],
    xdotool,
    pointAt,
    async click(page: Page, selector: string, at?: [number, number]) {
      await pointAt(page, selector, at);
      await xdotool('click', 1);
    },
    stop,
  };
}
