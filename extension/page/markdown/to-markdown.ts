import TurndownService from 'turndown';
import { textNodes } from '../tree.ts';
import type { Selectors } from '../selectors.ts';
import type { CodeBlocks } from './code.ts';
import { escapeMarkdown, link } from './inline.ts';
import { FINISHED, simplify } from './simplify.ts';

const ALIGNMENTS: Record<string, string> = { left: ':---', center: ':---:', right: '---:', end: '---:' };

export function toMarkdown(selectors: Selectors, roots: Node[], code: CodeBlocks): string {
  const body = simplify(selectors, roots, code);
  keepSoftBreaks(body);
  return createConverter().turndown(body);
}

function createConverter(): TurndownService {
  const converter = new TurndownService({ headingStyle: 'atx', hr: '---', emDelimiter: '*' });
  converter.escape = escapeMarkdown;
  return converter
    .addRule('link', { filter: 'a', replacement: (text, node) => linkOrText(text, node.getAttribute('href')) })
    .addRule('strikethrough', { filter: ['del', 's'], replacement: (text) => `~~${text}~~` })
    .addRule('item', { filter: 'li', replacement: listItem })
    .addRule('table', { filter: 'table', replacement: (_, node) => table(converter, node) })
    .addRule('softBreak', { filter: (node) => node.hasAttribute('data-soft'), replacement: () => '\n' })
    .addRule('finished', {
      filter: (node) => node.hasAttribute(FINISHED),
      replacement(_, node) {
        const markdown = node.getAttribute(FINISHED) ?? '';
        return node.localName === 'div' ? `\n\n${markdown}\n\n` : markdown;
      },
    });
}

function linkOrText(text: string, href: string | null): string {
  return href ? link(text, href) : text;
}

/** The converter would join a paragraph's lines with spaces. */
function keepSoftBreaks(body: HTMLElement): void {
  for (const node of textNodes(body, (element) => element.localName === 'table')) {
    const lines = node.data.split(/(?<=\S) *\n\s*(?=\S)/);
    if (lines.length === 1) continue;
    const softBreak = body.ownerDocument.createElement('br');
    softBreak.dataset.soft = '';
    node.replaceWith(...lines.flatMap((line) => [softBreak.cloneNode(), line]).slice(1));
  }
}

function listItem(content: string, item: HTMLElement): string {
  const list = item.parentElement;
  const number = (): number => Number(list?.getAttribute('start') ?? 1) + [...(list?.children ?? [])].indexOf(item);
  const bullet = list?.localName === 'ol' ? `${number()}. ` : '- ';
  const body = content.replaceAll(/^\n+|\n+$/g, '').replaceAll(/\n(?=[^\n])/g, `\n${' '.repeat(bullet.length)}`);
  return `${bullet}${body}\n`;
}

/** The first row is the header, also where the page draws it with plain cells. */
function table(converter: TurndownService, element: HTMLElement): string {
  const rows = [...element.querySelectorAll('tr')].map((row) => [...row.querySelectorAll('td')]);
  const cell = (one: HTMLElement): string =>
    converter
      .turndown(one)
      .replaceAll('|', '\\|')
      .replaceAll(/\s*\n\s*/g, '<br>');
  const rule = (rows[0] ?? []).map((one) => ALIGNMENTS[one.getAttribute('align') ?? ''] ?? '---');
  const lines = rows.map((row) => row.map(cell)).toSpliced(1, 0, rule);
  const caption = element.querySelector('caption');
  return `\n\n${caption ? `${cell(caption)}\n\n` : ''}${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n\n`;
}
