import { isUtf8 } from 'node:buffer';
import { redact } from './redact.ts';
import type { SafeText } from './safe-text.ts';

/** A file's text with no BOM and LF line ends, or `undefined` if it is not UTF-8 text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  if (bytes.includes(0) || !isUtf8(bytes)) return undefined;
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}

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
  return text.replaceAll(/[\0-\b\v-\x1f\x7f-\x9f\u2028\u2029\p{Cs}]/gu, (control) =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
  ) as SafeText;
}
