import type { WorkerToHost } from '../../shared/tab-messages.ts';
import { connect } from '../system/sockets.ts';
import { type Browser, knownBrowsers, knownLinks } from './registry.ts';

/**
 * Has a new chat's tab start loading while the worker starts. It never throws, and an unclaimed tab closes itself.
 * Every host and link is told, and works out whether it is the one in use, since reading the settings here would cost the time won.
 */
export function warmBrowser(): void {
  const tellAll = async (): Promise<unknown> =>
    Promise.all([...knownBrowsers(), ...knownLinks()].map((browser) => tellHost(browser, { type: 'warm' })));
  tellAll().catch(() => {});
}

/** The same for an earlier chat, in the profile that has it. */
export function warmChat({ profile, url }: { profile: string; url: string | null }): void {
  const browser = knownBrowsers().find(({ id }) => id === profile);
  if (browser && url) tellHost(browser, { type: 'warm', chatUrl: url }).catch(() => {});
}

export async function tellHost(browser: Pick<Browser, 'address'>, message: WorkerToHost): Promise<void> {
  const channel = await connect<never, WorkerToHost>(browser.address);
  channel?.send(message);
  channel?.close();
}
