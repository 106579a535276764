import { existsSync } from 'node:fs';
import { Failure } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { statePath } from '../system/paths.ts';
import { isListening } from '../system/sockets.ts';
import { awaitRegistration, type Browser, knownBrowsers } from './registry.ts';
import { tellHost } from './warm.ts';

/** A host that has just died or been replaced is back within this time. */
const RESTART_MS = 1200;

/** The profiles that are connected now, the default one first. */
export async function listBrowsers(): Promise<Browser[]> {
  const known = knownBrowsers();
  const alive = await Promise.all(known.map((browser) => isListening(browser.address)));
  return known.filter((_, index) => alive[index]);
}

/** The profile that new chats use, if it is connected. `preferred`, such as an earlier chat's profile, comes first. */
export async function chooseBrowser(preferred?: string): Promise<Browser | undefined> {
  const [connected, wanted] = await Promise.all([listBrowsers(), wantedProfile()]);
  const usual = connected.find(({ id }) => id === (wanted ?? id));
  return connected.find(({ id }) => id === preferred) ?? usual;
}

/** The profile to use. Throws `not_set_up`, `extension_missing`, `no_browser` or `version_mismatch`, within 3 s. */
export async function requireBrowser(preferred?: string): Promise<Browser> {
  if (knownBrowsers().length === 0) {
    throw new Failure(existsSync(statePath('install.json')) ? 'extension_missing' : 'not_set_up');
  }
  const browser = await awaitRegistration(() => chooseBrowser(preferred), RESTART_MS);
  if (!browser) throw await noBrowser();
  return isCurrent(browser) ? browser : upgrade(browser);
}

/** Waits for one profile to be connected, as it soon is again after its host, extension or browser restarts. */
export function awaitBrowser(id: string, ms: number, signal?: AbortSignal): Promise<Browser | undefined> {
  const find = async (): Promise<Browser | undefined> =>
    (await listBrowsers()).find((browser) => browser.id === id && isCurrent(browser));
  return awaitRegistration(find, ms, signal);
}

function isCurrent(browser: Browser): boolean {
  return browser.hostVersion === VERSION && browser.extensionVersion === VERSION;
}

/** A host that was running when `setup` replaced its files is still the old one. Its successor makes the extension reload. */
async function upgrade(browser: Browser): Promise<Browser> {
  if (browser.hostVersion !== VERSION) await tellHost(browser, { type: 'restart' });
  const upgraded = await awaitBrowser(browser.id, RESTART_MS);
  if (upgraded) return upgraded;
  throw new Failure(
    'version_mismatch',
    `This dualbrain is ${VERSION}, but the browser runs extension ${browser.extensionVersion} with host ${browser.hostVersion}.`,
  );
}

async function noBrowser(): Promise<Failure> {
  const wanted = await wantedProfile();
  const others = (await listBrowsers()).map(({ id }) => id).join(', ');
  if (!wanted || !others) return new Failure('no_browser');
  return new Failure(
    'no_browser',
    `The browser profile ${wanted} is not connected.`,
    `Start it, or set \`browser_profile\` to one that is: ${others}.`,
  );
}

async function wantedProfile(): Promise<string | undefined> {
  const { settingsFile } = await import('../system/settings.ts');
  return settingsFile.read().browser_profile;
}
