import browser from 'webextension-polyfill';
import { isLaterVersion } from '../../shared/identity.ts';

/** `setup` replaces the extension's files along with the host's. A newer host so means that newer files wait on disk. */
export async function reloadIfOutdated(hostVersion: string): Promise<void> {
  if (!isLaterVersion(hostVersion, browser.runtime.getManifest().version)) return;
  // An extension that was loaded from another folder stays old, and must not reload for ever.
  const { reloadedFor } = await browser.storage.local.get('reloadedFor');
  if (reloadedFor === hostVersion) return;
  await browser.storage.local.set({ reloadedFor: hostVersion });
  browser.runtime.reload();
}
