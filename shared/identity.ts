/** The name under which browsers look up the native host. */
export const HOST_NAME = 'com.dualbrain.host';

/** Derived from `key` in manifests/extension.json, so it is the same wherever the extension is loaded from. */
export const EXTENSION_ID = 'kjchkklfklacgdjblgclabadpdnbcpma';

/** The package's version. The build writes it into both the host and the extension. */
export { version as VERSION } from '../package.json';
