// A model's Markdown as HTML. Its own HTML stays text, a picture becomes a link, and a link leads only to the web.
import MarkdownIt, { type RendererRule, type StateInline } from 'markdown-it';
import { printable } from '../../shared/printable.ts';

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
const { rules } = markdown.renderer;
const { escapeHtml } = markdown.utils;

markdown.validateLink = (url) => /^https?:\/\//i.test(url);
// `setup.py` and `README.md` are files, though they could be sites.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** A link's words are a model's, so its tooltip says where it leads. */
function linkTag(address: unknown): string {
  const url = escapeHtml(String(address));
  return `<a href="${url}" title="${url}" target="_blank" rel="noreferrer">`;
}

rules.link_open = (tokens, index) => linkTag(tokens[index]?.attrGet('href'));
rules.image = (tokens, index) => {
  const [url, words] = [tokens[index]?.attrGet('src'), tokens[index]?.content];
  return `${linkTag(url)}${escapeHtml(words || String(url))}</a>`;
};

/** ChatGPT stresses with asterisks. Underscores are a name's, as in `__init__.py`. */
const stress: RendererRule = (tokens, index, options, _env, renderer) =>
  tokens[index]?.markup.startsWith('_') ? tokens[index].markup : renderer.renderToken(tokens, index, options);
Object.assign(rules, { em_open: stress, em_close: stress, strong_open: stress, strong_close: stress });

const takes =
  (pattern: RegExp, type: string) =>
  (state: StateInline, isSilent: boolean): boolean => {
    pattern.lastIndex = state.pos;
    const [text] = pattern.exec(state.src) ?? [];
    if (!text || state.pos + text.length > state.posMax) return false;
    if (!isSilent) state.push(type, '', 0).content = text;
    state.pos += text.length;
    return true;
  };

// TeX shows as its source, from which Markdown would drop backslashes and asterisks.
markdown.inline.ruler.before('escape', 'tex', takes(/\$\$[^$]+\$\$|\$(?! )[^$`\n]+(?<! )\$(?!\w)/y, 'code_inline'));
// A table's cell has no other way to break a line.
markdown.inline.ruler.before('escape', 'cell_break', takes(/<br>/y, 'hardbreak'));

/** An entity can spell a control character too, so it is the result that is made printable. */
export const markdownToHtml = (text: string): string => printable(markdown.render(text));
