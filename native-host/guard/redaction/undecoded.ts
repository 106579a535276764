// No rule can read a line that did not decode, so it may hold any secret. It is left out only after the rest was
// masked, as its ASCII may still tell of a secret elsewhere: it may be the header of a table, say.
import { holdsUndecoded } from '../../system/decode.ts';
import { tagFor } from './mask.ts';

const LEFT_OUT = 'a line in an unknown encoding is left out';
const ADDED_OR_REMOVED = new RegExp(`^[+-]\\[${LEFT_OUT}, hash \\w+\\]$`, 'm');

export const changesUndecodedLine = (diff: string): boolean => ADDED_OR_REMOVED.test(diff);

/** The hash lets a diff show that such a line has changed. */
export function withoutUndecoded(original: string, masked: string): string {
  if (!holdsUndecoded(original)) return masked;
  const maskedLines = masked.split('\n');
  return original
    .split('\n')
    .map((line, index) =>
      holdsUndecoded(line) ? `[${LEFT_OUT}, hash ${tagFor(JSON.stringify(line))}]` : maskedLines[index],
    )
    .join('\n');
}
