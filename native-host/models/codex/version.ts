import { Failure } from '../../../shared/errors/index.ts';

/** The oldest Codex that passes our tests of its sandbox. */
const OLDEST = '0.170.0';

/** `text` is what Codex says of itself, as in `codex-cli 0.177.4`. */
export function requireVersion(text: string): void {
  const version = /\d+\.\d+\.\d+/.exec(text)?.[0] ?? 'of an unknown version';
  if (/^\d/.test(version) && version.localeCompare(OLDEST, 'en', { numeric: true }) >= 0) return;
  throw new Failure('codex_outdated', `This is Codex ${version}, and dualbrain needs ${OLDEST} or later.`);
}
