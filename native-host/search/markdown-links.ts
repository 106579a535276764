import { runInNewContext } from 'node:vm';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { Source } from '../../shared/job.ts';

type Root = ReturnType<typeof fromMarkdown>;
type Node = Root | Root['children'][number];

/**
 * A model that gets stuck repeats itself, and on some repetitions the parser takes minutes or overflows the stack.
 * Nothing else could stop it, not even `cancel`. Gives nothing then.
 */
export function markdownLinks(markdown: string, timeout = 10_000): Source[] | undefined {
  try {
    return runInNewContext('read()', { read: () => linksIn(markdown) }, { timeout }) as Source[];
  } catch {
    return undefined;
  }
}

/** The links of a text by CommonMark's rules, in order. A bare URL is none, and neither is anything in code. */
function linksIn(markdown: string): Source[] {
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
