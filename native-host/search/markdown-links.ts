import MarkdownIt from 'markdown-it';
import type { Source } from '../../shared/job.ts';

const markdown = new MarkdownIt();
// An address stays as the answer has it, so that a source can be found in the text.
markdown.normalizeLink = (url) => url;

/** The links of a text by CommonMark's rules, in order. A bare URL is none, and neither is anything in code. */
export function markdownLinks(text: string): Source[] {
  const links: Source[] = [];
  let open: Source | undefined;
  for (const token of markdown.parse(text, {}).flatMap(({ children }) => children ?? [])) {
    if (token.type === 'link_open') links.push((open = { url: String(token.attrGet('href')), title: '' }));
    else if (token.type === 'link_close') open = undefined;
    else if (open) open.title += token.type === 'softbreak' ? ' ' : token.content;
  }
  return links;
}
