import nodePath from 'node:path';
import { isWithin } from '../system/paths.ts';

/** An alternate stream, a device, or a name that Windows would read as another by dropping its last dot or space. */
const WINDOWS_ALIAS = /:|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(?:\.|$)/i;

/**
 * `path` as seen from `top`, with `/` between its names, or `undefined` if it leads out. It goes by names alone, and
 * changes none of them. A relative `path` starts at `top`.
 */
export function relativePath(top: string, path: string, rules: nodePath.PlatformPath = nodePath): string | undefined {
  const windows = rules.sep === '\\';
  // `C:foo` starts at that drive's current folder, wherever that is.
  if (path.includes('\0') || (windows && /^[a-z]:(?![\\/])/i.test(path))) return undefined;
  const absolute = rules.resolve(top, path);
  if (!isWithin(top, absolute, rules)) return undefined;
  const names = rules.relative(top, absolute).split(rules.sep);
  return windows && names.some((name) => WINDOWS_ALIAS.test(name)) ? undefined : names.join('/');
}
