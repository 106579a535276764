import { randomInt } from 'node:crypto';
import { openingMarker } from '../../../shared/marker.ts';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** `END-` and 8 random capitals or digits. It ties a turn on the page to one message, and shows that an answer is whole. */
export function newMarker(): string {
  return `END-${Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')}`;
}

/** How a model may dress a marker up. */
const LINE_START = '^[#>-]* ?';
const dressed = (marker: string): string => `[*_\`]*${marker}[*_\`.。 \\t]*`;

/** Takes both markers off an answer. `marked` says that the end marker came last. */
export function stripMarker(markdown: string, marker: string): { text: string; marked: boolean } {
  return withoutEnd(withoutOpening(markdown, openingMarker(marker)), marker);
}

/** Only the marker goes. Whatever the model wrote before it stays. */
function withoutOpening(markdown: string, opening: string): string {
  const fencedAlone = new RegExp(`^(\`{3,})[\\w-]*\\n${opening}\\n\\1$\\n*`, 'm');
  const line = new RegExp(`${LINE_START}${dressed(opening)}$(?:\\s*\\n)?`, 'gm');
  const inFirstLine = new RegExp(`^\\s*${opening} +`);
  return markdown.replace(fencedAlone, '').replace(line, '').replace(inFirstLine, '');
}

function withoutEnd(markdown: string, marker: string): { text: string; marked: boolean } {
  const lines = markdown.trimEnd().split('\n');
  const fence = /^`{3,}$/.test(lines.at(-1) ?? '') ? lines.pop() : undefined;
  const last = lines.pop() ?? '';
  const found = new RegExp(`(?:${LINE_START}|\\s)${dressed(marker)}$`).exec(last);
  if (!found) return { text: markdown.replace(new RegExp(`\\n+${marker}$`, 'm'), '').trim(), marked: false };

  if (found.index > 0) lines.push(last.slice(0, found.index));
  const text = lines.join('\n').trimEnd();
  if (!fence) return { text, marked: true };
  const fencedAlone = new RegExp(`(?:^|\\n)${fence}[\\w-]*$`).exec(text);
  return { text: fencedAlone ? text.slice(0, fencedAlone.index).trimEnd() : `${text}\n${fence}`, marked: true };
}
