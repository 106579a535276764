import { Schema, type Mark, type Node } from 'prosemirror-model';
import { options } from './setup.ts';

const LINK_ADDRESS = options.linkTag === 'a' ? 'href' : 'text-link-href';

export const schema = new Schema({
  nodes: {
    doc: { content: 'paragraph+' },
    paragraph: { content: 'inline*', parseDOM: [{ tag: 'p' }], toDOM: () => ['p', 0] },
    text: { group: 'inline' },
    lineBreak: { group: 'inline', inline: true, leafText: () => '\n', parseDOM: [{ tag: 'br' }], toDOM: () => ['br'] },
  },
  marks: {
    literal: {
      parseDOM: options.literalMark ? [{ tag: 'span[data-prompt-literal-paste]' }] : [],
      toDOM: () => ['span', { 'data-prompt-literal-paste': '' }, 0],
    },
    link: {
      attrs: { href: {} },
      inclusive: false,
      parseDOM: [{ tag: `[${LINK_ADDRESS}]`, getAttrs: (link) => ({ href: link.getAttribute(LINK_ADDRESS) }) }],
      toDOM: ({ attrs }) => [options.linkTag, { [LINK_ADDRESS]: attrs.href }, 0],
    },
    strong: { parseDOM: [{ tag: 'strong' }, { tag: 'b' }], toDOM: () => ['strong', 0] },
  },
});

export const has = (node: Node, mark: string): boolean => node.marks.some(({ type }) => type.name === mark);

export const plainText = (doc: Node): string => doc.textBetween(0, doc.content.size, '\n');

/** One paragraph for each line. */
export function paragraphs(text: string, marks: Mark[] = []): Node[] {
  return text.split(/\r?\n/).map((line) => schema.node('paragraph', null, line ? schema.text(line, marks) : []));
}
