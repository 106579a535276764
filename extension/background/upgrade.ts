import browser from 'webextension-polyfill';

/** `setup` replaces the extension's files along with the host's. A newer host so means that newer files wait on disk. */
export async function reloadIfOutdated(hostVersion: string): Promise<void> {
  const { version } = browser.runtime.getManifest();
  if (hostVersion.localeCompare(version, 'en', { numeric: true }) <= 0) return;
  // An extension that was loaded from another folder stays old, and must not reload for ever.
  const { reloadedFor } = await browser.storage.local.get('reloadedFor');
  if (reloadedFor === hostVersion) return;
  await browser.storage.local.set({ reloadedFor: hostVersion });
  browser.runtime.reload();
}
