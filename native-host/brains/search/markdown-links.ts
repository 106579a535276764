import { fromMarkdown } from 'mdast-util-from-markdown';
import type { Source } from '../../../shared/job.ts';

type Root = ReturnType<typeof fromMarkdown>;
type Node = Root | Root['children'][number];

/** The links of a text by CommonMark's rules, in order. A bare URL is none, and neither is anything in code. */
export function markdownLinks(markdown: string): Source[] {
  const nodes = descendants(fromMarkdown(markdown));
  // The first definition of a label counts.
  const targets = new Map(
    nodes.toReversed().flatMap((node) => (node.type === 'definition' ? [[node.identifier, node.url]] : [])),
  );
  return nodes.flatMap((node) => {
    const url = node.type === 'link' ? node.url : node.type === 'linkReference' && targets.get(node.identifier);
    return url ? [{ url, title: plainText(node) }] : [];
  });
}

function descendants(node: Node): Node[] {
  return 'children' in node ? [node, ...node.children.flatMap(descendants)] : [node];
}

function plainText(node: Node): string {
  return descendants(node)
    .map((each) => ('value' in each ? each.value : ''))
    .join('');
}
