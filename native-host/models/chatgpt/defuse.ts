import { phrase } from '../../../shared/phrases.ts';

export const DEFUSED_NOTE = phrase('links_defused');

const TOLD_TO_MODEL = 'Note: [:], [.] and [@] in addresses above stand for : . and @, and are not in the original.';

/**
 * Breaks up what the editor made into links, since one link has the page escape the whole message.
 * A URL loses its scheme first, and its dots only if the editor links it even so.
 */
export function defuse(message: string, links: string[]): string {
  let text = message;
  for (const link of new Set(links.toSorted((a, b) => b.length - a.length))) {
    const broken = link.includes('://') ? link.replaceAll('://', '[:]//') : link.replaceAll(/(?<!\[)[.@:]/g, '[$&]');
    if (link) text = text.replaceAll(link, () => broken);
  }
  if (text === message || text.includes(TOLD_TO_MODEL)) return text;
  // The line that asks for the marker stays last.
  const lastLine = text.lastIndexOf('\n') + 1;
  return `${text.slice(0, lastLine)}${TOLD_TO_MODEL}\n${text.slice(lastLine)}`;
}
