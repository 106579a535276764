// The zip format. Files are compressed one by one, so that an unchanged one can be taken from the cache as it is.
import { crc32, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import { countMasks } from '../../guard/redact.ts';
import type { SafeText } from '../../guard/safe-text.ts';

/** A redacted text, compressed. `size` and `crc` are those of the text. */
export type Deflated = { data: Uint8Array; size: number; crc: number; masks: number };

const DEFLATE = 8;
/** Level 4 takes half as long again, and makes source code only 5% smaller. */
const LEVEL = 2;
/** With one time for all files, equal content gives an equal zip. */
const MODIFIED = new Date(2000, 0, 1);

export function deflate(text: SafeText): Deflated {
  const bytes = Buffer.from(text);
  // The result is a view of a larger buffer, which a copy lets go of.
  const data = new Uint8Array(deflateRawSync(bytes, { level: LEVEL }));
  return { data, size: bytes.length, crc: crc32(bytes), masks: countMasks(text) };
}

/** The bytes that a file adds to a zip. Its name stands in two headers. */
export const sizeInZip = (name: string, { data }: Deflated): number => data.length + 2 * Buffer.byteLength(name) + 92;

export function writeZip(files: [name: string, content: Deflated][]): Buffer {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [filename, { data, size, crc }] of files) {
    const file: ZipInputFile = { filename, size, crc, compression: DEFLATE, mtime: MODIFIED };
    zip.add(file);
    file.ondata?.(null, data as Uint8Array<ArrayBuffer>, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}
