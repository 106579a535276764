import type { Node } from 'prosemirror-model';
import { has, plainText } from './schema.ts';
import { options } from './setup.ts';

function markdownOf(node: Node): string {
  if (!node.isText) return '\\\n';
  if (has(node, 'link')) return `[${node.text}](${node.text})`;
  const escaped = node.text!.replaceAll(/[\\`*_#<>&[\]~|]/g, '\\$&').replace(/^ /, '&#x20;');
  return has(node, 'strong') ? `**${escaped}**` : escaped;
}

/** What is sent for a draft, which need not be what the editor shows. */
export function serialize(doc: Node): string {
  const lines = doc.children.map((paragraph) => paragraph.children);
  const formatted = lines.flat().some((node) => has(node, 'link') || has(node, 'strong'));
  const escapes = options.escapeOnSend === 'always' || (options.escapeOnSend === 'when-formatted' && formatted);
  const text = escapes ? lines.map((line) => line.map(markdownOf).join('')).join('\n') : plainText(doc);
  return (options.spaces === 'kept' ? text : text.replaceAll('\u00a0', ' ')).trim();
}
