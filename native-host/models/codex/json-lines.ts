import type { Readable } from 'node:stream';
import { parseJson } from '../../../shared/text.ts';

/** Codex drops a request that holds half of a surrogate pair, as text cut inside an emoji does, and never replies. */
export function toJsonLine(message: object): string {
  const wellFormed = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll(/\p{Surrogate}/gu, '\uFFFD') : value;
  return `${JSON.stringify(message, wellFormed)}\n`;
}

/** Not `readline`: in newer versions of Node that also ends a line at U+2028, which Codex leaves unescaped. */
export function onJsonLines(input: Readable, onMessage: (message: object) => void): void {
  let unfinished = '';
  input.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    // A wrapper script may print lines of its own.
    for (const message of lines.map(parseJson)) if (message) onMessage(message);
  });
}
