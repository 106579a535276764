import { listBrowsers } from '../browser/browsers.ts';
import { tellHost } from '../browser/warm.ts';

/** Ends each browser's host. Its extension then starts whichever one is installed now, if any is. */
export async function endRunningHosts(): Promise<void> {
  await Promise.all((await listBrowsers()).map((browser) => tellHost(browser, { type: 'restart' })));
}
