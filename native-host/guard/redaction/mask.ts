import { createHmac, randomBytes } from 'node:crypto';
import { createExclusively, readText } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';

export const REDACTION_MARK = '***REDACTED***';
const TAG_LENGTH = 6;
export const MASK = /\*\*\*REDACTED\*\*\*\[[0-9a-f]{6}\]/g;

const keys = new Map<string, string>();

/** The key is the file's whole text, so there is no format that could change. */
function installKey(): string {
  const path = statePath('redaction.key');
  let key = keys.get(path) ?? readText(path);
  if (key === undefined) {
    const fresh = randomBytes(32).toString('hex');
    if (!createExclusively(path, fresh, { durable: true })) return installKey();
    key = fresh;
  }
  keys.set(path, key);
  return key;
}

/** Equal secrets get equal masks, and without this install's key a mask cannot be used to test a guess. */
export function maskFor(secret: string): string {
  return `${REDACTION_MARK}[${createHmac('sha256', installKey()).update(secret).digest('hex').slice(0, TAG_LENGTH)}]`;
}
