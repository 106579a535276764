import { Marked, type RendererObject, type Tokens } from 'marked';
import { codeBlock } from './code-blocks.ts';
import { button, escape, when } from './html.ts';
import { t } from './labels.ts';
import { richText, tracked } from './rich-text.ts';
import { isClassic, isDil } from './setup.ts';

/** HTML in a message shows as text. */
const plain: RendererObject = { html: ({ text, block }) => (block ? `<p>${escape(text)}</p>` : escape(text)) };

const classic: RendererObject = {
  // marked adds a line break to code that ends with a blank line.
  code: ({ text, lang }) => codeBlock(text.replace(/\n$/, ''), lang ?? ''),
  link({ href, tokens }) {
    return `<a href="${escape(tracked(href))}" target="_blank" rel="noopener">${this.parser.parseInline(tokens)}</a>`;
  },
};

const shell: RendererObject = {
  codespan: ({ text }) => `<span data-markdown-copy="inline-code" class="InlineCode-x7Gq2a">${escape(text)}</span>`,
};

const dil: RendererObject = {
  link(token) {
    return `<span data-d-component="popover-trigger" role="presentation">${classic.link!.call(this, token)}</span>`;
  },
  paragraph({ tokens }) {
    return `<div data-d-component="text">${this.parser.parseInline(tokens)}</div>`;
  },
  heading({ tokens, depth }) {
    const tag = `h${depth}`;
    return `<${tag} data-d-component="title">${this.parser.parseInline(tokens)}</${tag}>`;
  },
  hr: () => '<div data-d-component="divider"></div>',
  strong({ tokens }) {
    return `<span data-d-default-strong="">${this.parser.parseInline(tokens)}</span>`;
  },
  em({ tokens }) {
    return `<span data-d-font-style="italic">${this.parser.parseInline(tokens)}</span>`;
  },
  del({ tokens }) {
    return `<span data-d-text-decoration="line-through">${this.parser.parseInline(tokens)}</span>`;
  },
  checkbox: ({ checked }) => `<button type="button" role="checkbox" aria-checked="${checked}"></button>`,
  listitem({ tokens, task }) {
    const content = this.parser.parse(tokens);
    const labelled = task ? content.replace(/(?<=<\/button>)[^]*/, '<label>$&</label>') : content;
    return `<li><div><div data-d-list-item-content="">${labelled}</div></div></li>`;
  },
  text(token) {
    if ('tokens' in token && token.tokens) return false;
    const withEntities = escape(token.text).replaceAll(/&amp;(?=#?\w+;)/g, '&');
    return withEntities.replaceAll(/\S+\s*/g, '<span data-d-stream-word="">$&</span>');
  },
  table({ header, rows }) {
    const cell = ({ tokens, align }: Tokens.TableCell) =>
      `<td data-d-component="table-cell" data-d-align="${{ left: 'start', center: 'center', right: 'end' }[align ?? 'left']}"><div data-d-component="text">${this.parser.parseInline(tokens)}</div></td>`;
    const body = [header, ...rows].map((row) => `<tr data-d-component="table-row">${row.map(cell).join('')}</tr>`);
    const tools = `<div data-markdown-copy="exclude">${button(t('Copy table'))}<span>${t('Table')}</span></div>`;
    return `<div data-d-component="box"><table data-d-component="table"><tbody>${body.join('')}</tbody></table>${tools}</div>`;
  },
};

const questions = new Marked({ renderer: plain, breaks: true });
const layers = [plain, classic, ...(isClassic ? [] : [shell]), ...(isDil ? [dil] : [])];
const answers = new Marked(...layers.map((renderer) => ({ renderer })), { extensions: richText(renderAnswer) });

export function renderAnswer(markdown: string): string {
  return when(markdown, answers.parse(markdown, { async: false }));
}

export function renderQuestion(markdown: string): string {
  return questions.parse(markdown, { async: false });
}
