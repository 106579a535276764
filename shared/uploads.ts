// The files that are uploaded as they are, since they have no text to redact.

const TYPES: [name: RegExp, mediaType: string, start: RegExp][] = [
  [/\.png$/i, 'image/png', /^\x89PNG/],
  [/\.jpe?g$/i, 'image/jpeg', /^\xff\xd8\xff/],
  [/\.gif$/i, 'image/gif', /^GIF8/],
  [/\.webp$/i, 'image/webp', /^RIFF.{4}WEBP/s],
  [/\.pdf$/i, 'application/pdf', /^%PDF-/],
];

export const isUploadName = (name: string): boolean => TYPES.some(([pattern]) => pattern.test(name));

/** It takes both the name and the content, so that text cannot pass redaction by being renamed. */
export function uploadTypeOf(name: string, bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return isUploadName(name) ? TYPES.find(([, , signature]) => signature.test(start))?.[1] : undefined;
}

/** No file of the user's is ever uploaded as this type, so it marks the redacted archive that dualbrain makes. */
export const ARCHIVE_TYPE = 'application/zip';

export const isArchive = ({ mediaType }: { mediaType: string }): boolean => mediaType === ARCHIVE_TYPE;
