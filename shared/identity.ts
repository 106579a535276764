/** The name under which browsers look up the native host. */
export const HOST_NAME = 'com.dualbrain.host';

/** Derived from `key` in manifests/extension.json, so it is the same wherever the extension is loaded from. */
export const EXTENSION_ID = 'kjchkklfklacgdjblgclabadpdnbcpma';

/** The package's version. The build writes it into both the host and the extension. */
export { version as VERSION } from '../package.json';

/**
 * What the hops must agree on. Raise it when a message to or from the extension changes so that the other side of an
 * earlier release would misread it.
 */
export const PROTOCOL = 'dualbrain/3';

export const isLaterVersion = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) > 0;
