export type Fingerprint = { length: number; hash: number };

/** The form in which a message is sent and compared: LF line ends and trimmed ends. */
export function canonical(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n').trim();
}

/** 32-bit FNV-1a over UTF-16 units. No-break spaces count as spaces, since editors read indents back that way. */
export function fingerprint(text: string): Fingerprint {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    hash = Math.imul(hash ^ (unit === 0xa0 ? 0x20 : unit), 0x01000193);
  }
  return { length: text.length, hash: hash >>> 0 };
}

export function sameFingerprint(a: Fingerprint, b: Fingerprint): boolean {
  return a.length === b.length && a.hash === b.hash;
}
