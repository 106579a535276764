import { Failure } from '../../shared/errors/index.ts';
import { isLaterVersion, PROTOCOL, VERSION } from '../../shared/identity.ts';
import { statePath } from '../system/paths.ts';
import { isListening } from '../system/sockets.ts';
import { peekStored } from '../system/stored.ts';
import { awaitRegistration, type Browser, knownBrowsers } from './registry.ts';
import { tellHost } from './warm.ts';

/** A host that has just died or been replaced is back within this time. */
export const RESTART_MS = 1200;
/** Enough for a new host to start and for the extension to reload. */
const UPGRADE_MS = 8000;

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

/** The profile to use. Throws `not_set_up`, `extension_missing`, `no_browser` or `version_mismatch`. */
export async function requireBrowser(preferred?: string): Promise<Browser> {
  const installed = peekStored<{ version: string }>(statePath('install.json'))?.version;
  if (knownBrowsers().length === 0) throw new Failure(installed ? 'extension_missing' : 'not_set_up');
  const found = await awaitRegistration(() => chooseBrowser(preferred), RESTART_MS);
  if (!found) throw await noBrowser();
  const browser = installed && installed !== found.hostVersion ? await upgrade(found, installed) : found;
  // The extension may be reloading just now.
  const usable = browser.protocol === PROTOCOL ? browser : await awaitBrowser(browser.id, RESTART_MS);
  if (usable) return usable;
  throw new Failure(
    'version_mismatch',
    `This dualbrain is ${VERSION}, but the browser runs extension ${browser.extensionVersion} with host ${browser.hostVersion}.`,
    isLaterVersion(browser.hostVersion, VERSION) ? 'Restart your agent, or use the newer command.' : undefined,
  );
}

/** Waits for one profile to be connected, as it soon is again after its host, extension or browser restarts. */
export function awaitBrowser(id: string, ms: number, signal?: AbortSignal): Promise<Browser | undefined> {
  return awaitRegistration(() => findBrowser(id, ({ protocol }) => protocol === PROTOCOL), ms, signal);
}

async function findBrowser(id: string, test: (browser: Browser) => boolean): Promise<Browser | undefined> {
  return (await listBrowsers()).find((browser) => browser.id === id && test(browser));
}

/** A host that was running when `setup` replaced its files is still the old one. Its successor makes the extension reload. */
async function upgrade(old: Browser, installed: string): Promise<Browser> {
  await tellHost(old, { type: 'restart' });
  const upgraded = (): Promise<Browser | undefined> =>
    findBrowser(
      old.id,
      ({ extensionVersion, hostVersion }) => hostVersion === installed && extensionVersion === installed,
    );
  return (await awaitRegistration(upgraded, UPGRADE_MS)) ?? (await chooseBrowser(old.id)) ?? old;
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
