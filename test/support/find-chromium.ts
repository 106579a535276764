import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import which from 'which';
import { installFromDebian } from './install.ts';

/** Branded Chrome is not among these: it ignores `--load-extension`. */
const PROGRAMS = ['chromium', 'chromium-browser', 'chrome'];
const CACHE = join(import.meta.dirname, '../../node_modules/.cache/browsers');

/** A snap's sandbox hides the native host from the browser. Ubuntu's `chromium-browser` only starts the snap. */
function isUsable(path: string): boolean {
  const { status, stdout } = spawnSync(path, ['--version'], { encoding: 'utf8' });
  return status === 0 && !/\bsnap\b/.test(stdout);
}

function onPath(): string | undefined {
  return PROGRAMS.flatMap((name) => which.sync(name, { nothrow: true }) ?? []).find(isUsable);
}

async function chromeForTesting(): Promise<string> {
  const { Browser, detectBrowserPlatform, getInstalledBrowsers, install, resolveBuildId } =
    await import('@puppeteer/browsers');
  const [installed] = await getInstalledBrowsers({ cacheDir: CACHE });
  if (installed) return installed.executablePath;
  console.error('Downloading Chrome for Testing…');
  try {
    const buildId = await resolveBuildId(Browser.CHROME, detectBrowserPlatform()!, 'stable');
    return (await install({ browser: Browser.CHROME, buildId, cacheDir: CACHE })).executablePath;
  } catch (cause) {
    throw new Error('No Chromium was found, and none could be installed. Install one, or set CHROME_PATH.', { cause });
  }
}

/**
 * Finds Chromium, or installs it. The result goes into CHROME_PATH, so that processes started later,
 * such as parallel test files, do not install it again.
 */
export async function findChromium(): Promise<string> {
  const path =
    process.env.CHROME_PATH || onPath() || (installFromDebian('chromium') && onPath()) || (await chromeForTesting());
  if (!which.sync(path, { nothrow: true })) throw new Error(`CHROME_PATH is ${path}, which is not a program.`);
  process.env.CHROME_PATH = path;
  return path;
}
