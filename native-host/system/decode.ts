// The one place where a file's or a command's bytes become text.
import { isUtf8 } from 'node:buffer';
import { libraries } from './decode-libraries.cjs';

/** `text` has no BOM, and its lines end in LF. `encoding` is missing for UTF-8. */
export type Decoded = { text: string; encoding?: string };

/** With more to choose from, the detector often takes the few accents of a Latin-1 file for another language's. */
const ENCODINGS = `utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 windows-1252 windows-1251 gb18030 big5hkscs cp932
  euc-jis-2004 cp949`.split(/\s+/);

export const isPlainUtf8 = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes);

/** A file's text, or `undefined` if it is not text. */
export function decodeText(bytes: Buffer): string | undefined {
  return decodeTogether([bytes])[0]?.text;
}

/**
 * Decodes versions of one file, each in a way that loses no byte. They share one guess, so that a line which did not
 * change reads the same in all. `declared` is an encoding that git names for the file.
 */
export function decodeTogether(versions: Buffer[], declared?: string): (Decoded | undefined)[] {
  return versions.map((bytes) => {
    if (isPlainUtf8(bytes)) return { text: withLf(new TextDecoder().decode(bytes)) };
    const alike = bytes.includes(0) ? [bytes] : versions.filter((other) => !other.includes(0) && !isUtf8(other));
    for (const encoding of [...(declared ? [declared] : []), ...guesses(alike)]) {
      const text = libraries().iconv.encodingExists(encoding) ? libraries().iconv.decode(bytes, encoding) : undefined;
      if (text !== undefined && !/[\0\ufffd\p{Cs}]/u.test(text)) return { text: withLf(text), encoding };
    }
    return undefined;
  });
}

/** For a command's output, or a file of settings. Stray bytes are replaced, and line ends stay as they are. */
export function decodeLeniently(bytes: Buffer): string {
  const [encoding = 'utf-8'] = isPlainUtf8(bytes) ? [] : guesses([bytes]);
  return encoding === 'utf-8' ? new TextDecoder().decode(bytes) : libraries().iconv.decode(bytes, encoding);
}

/** The likeliest first, and none for a binary. */
function guesses(versions: Buffer[]): string[] {
  const all = Buffer.concat(versions);
  // Code reads as English, and would outweigh a comment in another script.
  const lines = all.includes(0) ? undefined : all.toString('latin1').match(/^(?=.*[\x80-\xff]{2}).*\n?/gm);
  const found = libraries().detectAll(lines?.join('').replaceAll('\x1b', '') ?? all, {
    detectEncodings: ENCODINGS,
    minimumThreshold: 0,
  });
  const names = found.flatMap(({ encoding }) => encoding ?? []);
  // UTF-8 with a stray byte can still be read one byte at a time.
  return names.length > 0 ? [...names, 'ISO-8859-1'] : [];
}

/** A CR among LFs stays, and is shown: to some programs it ends a line, and to others not. */
function withLf(text: string): string {
  const lf = text.replaceAll('\r\n', '\n');
  return lf.lastIndexOf('\n', lf.length - 2) < 0 ? lf.replaceAll('\r', '\n') : lf;
}
