import type { SafeText } from './safe-text.ts';

/**
 * Only for text read back from dualbrain's own storage (a snapshot, a job's saved messages), which was redacted
 * before it was stored. Anything else goes through `redact`.
 */
export function restoreSafe(text: string): SafeText {
  return text as SafeText;
}
