// The one place where a file's or a command's bytes become text. No encoding is ever guessed.
import { isUtf8 } from 'node:buffer';
import { loadIconv } from './decode-library.cjs';

/** `text` has no BOM. `encoding` is missing for UTF-8. */
export type Decoded = { text: string; encoding?: string };

/** Gives the encoding that a person has declared. It is asked only about bytes that are not UTF-8 and have no BOM. */
export type Declared = () => string | undefined;

/** By the bytes in hexadecimal. UTF-32's comes first, as it starts with UTF-16's. */
const BOMS = { fffe0000: 'UTF-32LE', '0000feff': 'UTF-32BE', fffe: 'UTF-16LE', feff: 'UTF-16BE', efbbbf: 'UTF-8' };

/**
 * A line that does not decode keeps its ASCII, and each other byte becomes a lone surrogate, as with Python's
 * `surrogateescape`. No real text holds those, so redaction can tell such a line, and leaves it out.
 */
const ESCAPED_BYTE = /[\udc00-\udcff]/u;

const UNREADABLE = /[\0\ufffd]/;
/** As a group, so that splitting keeps the line ends. */
const LINE_END = /([\r\n])/;

/** git looks this far for a NUL to tell a binary from text. */
const BINARY_PROBE = 8000;

export const isPlainUtf8 = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes);

export const holdsUndecoded = (text: string): boolean => ESCAPED_BYTE.test(text);

/** For what `decode` gave. */
export const isBinaryText = (text: string): boolean => /\udc00/u.test(text.slice(0, BINARY_PROBE));

/** The library also takes these two, whose output would get past redaction. */
export const isEncoding = (name: string): boolean => !/hex|base.*64/i.test(name) && loadIconv().encodingExists(name);

/** Reads bytes by their BOM, else as UTF-8 if they all are, else as declared, else as UTF-8 where they are. */
export function decode(bytes: Buffer, declared?: Declared): Decoded {
  if (isPlainUtf8(bytes)) return { text: textIn(undefined, bytes) };
  const encoding = encodingOf(bytes, declared);
  return { text: escapeBadLines(textIn(encoding, bytes), bytes), encoding };
}

/** The same, with lines that end in LF. Nothing, if the file is binary. */
export function decodeFile(bytes: Buffer, declared?: Declared): Decoded | undefined {
  const start = bytes.subarray(0, BINARY_PROBE);
  if (start.includes(0) && textIn(encodingOf(start, declared), start).includes('\0')) return undefined;
  const decoded = decode(bytes, declared);
  return { ...decoded, text: withLf(decoded.text) };
}

function encodingOf(bytes: Buffer, declared?: Declared): string | undefined {
  const start = bytes.toString('hex', 0, 4);
  const name = Object.entries(BOMS).find(([bom]) => start.startsWith(bom))?.[1] ?? declared?.();
  return name !== undefined && !/^utf-?8$/i.test(name) && isEncoding(name) ? name : undefined;
}

const textIn = (encoding: string | undefined, bytes: Buffer): string =>
  encoding ? loadIconv().decode(bytes, encoding) : new TextDecoder().decode(bytes);

function escapeBadLines(text: string, bytes: Buffer): string {
  if (!UNREADABLE.test(text)) return text;
  const rawLines = bytes.toString('latin1').split(LINE_END);
  const lines = text.split(LINE_END).map((line, index) => {
    if (!UNREADABLE.test(line)) return line;
    // In UTF-16, letters too hold the byte of a line end, so the raw line may be another one.
    const raw = escapeBytes(rawLines[index] ?? '');
    return holdsUndecoded(raw) ? raw : escapeBytes('\xff');
  });
  return lines.join('');
}

const escapeBytes = (raw: string): string =>
  raw.replaceAll(/[\0\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));

/** A CR among LFs stays, and is shown: to some programs it ends a line, and to others not. */
function withLf(text: string): string {
  const lf = text.replaceAll('\r\n', '\n');
  return lf.lastIndexOf('\n', lf.length - 2) < 0 ? lf.replaceAll('\r', '\n') : lf;
}
