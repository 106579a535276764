import { createHash } from 'node:crypto';

/** A SHA-256 of JSON values, in hex: for comparing content, and for turning any name into a file name. */
export function digest(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex');
}
