// What the editor does to text after it went in. Each rewrite leaves its own result alone.
import { Fragment, type Mark, type Node } from 'prosemirror-model';
import { Plugin } from 'prosemirror-state';
import { has, schema } from './schema.ts';
import { options } from './setup.ts';

/** Marks what the one group of `pattern` captures, and drops the rest of the match. */
function markMatches(node: Node, pattern: RegExp, markFor: (text: string) => Mark): Node[] {
  return node.text!.split(pattern).flatMap((text, index) => {
    return text ? schema.text(text, index % 2 ? markFor(text).addToSet(node.marks) : node.marks) : [];
  });
}

function autoLink(node: Node): Node[] {
  const spared = options.autoLink === 'never' || (options.autoLink === 'typed' && has(node, 'literal'));
  if (!node.isText || spared || has(node, 'link')) return [node];
  return markMatches(node, /\b((?:https?:\/\/|www\.)\w[^\s<>"'`)\]]*)/, (href) => schema.mark('link', { href }));
}

function embolden(node: Node): Node[] {
  if (!node.isText || !options.typingRules || has(node, 'literal')) return [node];
  return markMatches(node, /\*\*([^*]+)\*\*/, () => schema.mark('strong'));
}

function hardenSpaces(node: Node): Node {
  if (!node.isText || options.spaces !== 'nbsp') return node;
  return schema.text(node.text!.replaceAll('  ', '\u00a0 ').replaceAll(/^ | $/g, '\u00a0'), node.marks);
}

function garble(node: Node): Node {
  const hit = ['everything', has(node, 'literal') ? 'literal' : 'typed'].includes(options.garbles);
  return hit && node.isText ? schema.text(`ж${node.text!.slice(1)}`, node.marks) : node;
}

function rewrite(doc: Node): Fragment {
  const first = doc.firstChild?.firstChild;
  const rewritten = doc.children.map((paragraph) => {
    const garbled = paragraph.children.map((node) => (node === first ? garble(node) : node));
    return paragraph.copy(Fragment.from(garbled.flatMap(autoLink).flatMap(embolden).map(hardenSpaces)));
  });
  const content = Fragment.from(rewritten);
  return content.size > options.maxLength + 2 ? content.cut(0, options.maxLength + 1) : content;
}

export const rewrites = new Plugin({
  appendTransaction(transactions, _, state) {
    if (!transactions.some(({ docChanged }) => docChanged)) return null;
    const content = rewrite(state.doc);
    return content.eq(state.doc.content) ? null : state.tr.replaceWith(0, state.doc.content.size, content);
  },
});
