// What an answer can hold besides Markdown: `\(TeX\)`, `\[TeX\]`, `[[cite Name|URL]]`, `[[file NAME]]`,
// `[[made NAME]]` and a `:::writing` … `:::` block.
import type { TokenizerAndRendererExtension } from 'marked';
import { button, escape, when } from './html.ts';
import { t } from './labels.ts';
import { isClassic, isDil, options } from './setup.ts';

export function tracked(href: string): string {
  if (!URL.canParse(href)) return href;
  const [address = '', fragment] = href.split('#');
  return `${address}${address.includes('?') ? '&' : '?'}utm_source=chatgpt.com${when(fragment, `#${fragment}`)}`;
}

function formula(tex: string, display: boolean): string {
  const glyphs = escape(tex.replaceAll(/\\[a-z]+|[\\_^{}\s]/gi, ''));
  const annotated = options.texSource === 'annotation';
  const annotation = when(annotated, `<annotation encoding="application/x-tex">${escape(tex)}</annotation>`);
  const mathml = `<span class="katex-mathml"><math><semantics><mrow><mi>${glyphs}</mi></mrow>${annotation}</semantics></math></span>`;
  const katex = `<span class="katex">${mathml}<span class="katex-html" aria-hidden="true">${glyphs}</span></span>`;
  const source = when(!annotated, `data-math-source="${escape(tex)}"`);
  const tag = display ? 'div' : 'span';
  if (isDil) return `<${tag} data-d-component="math" ${when(display, 'data-d-block=""')} ${source}>${katex}</${tag}>`;
  return `<span ${when(display, 'class="katex-display" style="display: block"')} ${source}>${katex}</span>`;
}

function citation(name: string, url: string): string {
  const face = `<span>${escape(name)}</span><span>+1</span>`;
  if (isDil)
    return `<span data-d-component="popover-trigger" role="button"><span data-d-component="badge">${face}</span></span>`;
  const link = `href="${escape(tracked(url))}" target="_blank" rel="noopener"`;
  return isClassic
    ? `<span data-testid="webpage-citation-pill"><a ${link}>${face}</a></span>`
    : `<a data-testid="chatgpt-citation" ${link}>${face}</a>`;
}

function writingBlock(source: string, html: string): string {
  const hooks = isClassic
    ? 'data-testid="writing-block-container"'
    : `data-testid="chatgpt-writing-block" data-markdown-copy-text="${escape(source)}"`;
  const tools = `<div><button type="button">${t('Edit')}</button>${button(t('Copy'))}</div>`;
  return `<div ${hooks}>${tools}<div class="ProseMirror" contenteditable="true" role="textbox">${html}</div></div>`;
}

function extension(
  name: string,
  level: 'block' | 'inline',
  opening: string,
  pattern: RegExp,
  render: (...groups: string[]) => string,
): TokenizerAndRendererExtension {
  return {
    name,
    level,
    start: (source) => source.indexOf(opening),
    tokenizer(source) {
      const match = pattern.exec(source);
      return match ? { type: name, raw: match[0], groups: match.slice(1) } : undefined;
    },
    renderer: (token) => render(...token.groups),
  };
}

export function richText(render: (markdown: string) => string): TokenizerAndRendererExtension[] {
  return [
    extension('displayTex', 'block', '\n\\[\n', /^\\\[\n([^]+?)\n\\\](?:\n|$)/, (tex) => formula(tex, true)),
    extension('inlineTex', 'inline', '\\(', /^\\\((.+?)\\\)/, (tex) => formula(tex, false)),
    extension('citation', 'inline', '[[cite ', /^\[\[cite (.+?)\|(.+?)\]\]/, citation),
    extension('file', 'inline', '[[file ', /^\[\[file (.+?)\]\]/, (name) =>
      isDil ? `<span role="link">${escape(name)}</span>` : `<button type="button">${escape(name)}</button>`,
    ),
    extension(
      'made',
      'inline',
      '[[made ',
      /^\[\[made (.+?)\]\]/,
      (name) =>
        `<span data-file-reference="" role="button" data-markdown-copy-text="${escape(name)}">${escape(name)}</span>`,
    ),
    extension('writing', 'block', '\n:::writing', /^:::writing\n([^]+?)\n:::(?:\n|$)/, (source) =>
      writingBlock(source, render(source)),
    ),
  ];
}
