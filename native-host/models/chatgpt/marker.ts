import { randomInt } from 'node:crypto';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** `END-` and 8 random capitals or digits. It ties a turn on the page to one message, and shows that an answer is whole. */
export function newMarker(): string {
  return `END-${Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')}`;
}

/** Takes the marker off an answer. `marked` says that it came last, though a model may dress it up or fence it. */
export function stripMarker(markdown: string, marker: string): { text: string; marked: boolean } {
  const lines = markdown.trimEnd().split('\n');
  const fence = /^`{3,}$/.test(lines.at(-1) ?? '') ? lines.pop() : undefined;
  const last = lines.pop() ?? '';
  const found = new RegExp(`(?:^[#>-]* ?|\\s)[*_\`]*${marker}[*_\`.。\\s]*$`).exec(last);
  if (!found) return { text: markdown.replace(new RegExp(`\\n+${marker}$`, 'm'), '').trim(), marked: false };

  if (found.index > 0) lines.push(last.slice(0, found.index));
  const text = lines.join('\n').trimEnd();
  if (!fence) return { text, marked: true };
  const fencedAlone = new RegExp(`(?:^|\\n)${fence}[\\w-]*$`).exec(text);
  return { text: fencedAlone ? text.slice(0, fencedAlone.index).trimEnd() : `${text}\n${fence}`, marked: true };
}
