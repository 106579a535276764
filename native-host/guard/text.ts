import { redact } from './redact.ts';
import type { SafeText } from './safe-text.ts';

/** A file name or a command on one line: redacted, and quoted if it could be misread or pass for a header. */
export function safeName(name: string): SafeText {
  const redacted = redact(name);
  const plain = /^(?![\s#~>"])[^\p{Cc}\p{Cf}\p{Zl}\p{Zp}`]+(?<!\s)$/u.test(redacted);
  if (plain) return redacted;
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(redacted).replaceAll(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}`]/gu, (found) =>
    found.split('').map(escape).join(''),
  ) as SafeText;
}

/**
 * Swaps control characters for their pictures, such as ␍, one for one. An editor would drop them or take them for
 * line breaks, and a terminal would obey them. Half a character, which a cut can leave, goes too.
 */
export function showControls(text: SafeText): SafeText {
  return text.replaceAll(/[\0-\b\v-\x1f\x7f-\x9f\u2028\u2029\p{Cs}]/gu, (control) => {
    const code = control.charCodeAt(0);
    // The upper ones have no pictures. Braille's patterns keep them apart.
    return code > 0x9f ? '\ufffd' : String.fromCharCode(code + (code < 0x20 ? 0x2400 : 0x2800));
  }) as SafeText;
}
