import type { PageOptions } from '../options.ts';
import { button, element, escape, when } from './html.ts';
import { t } from './labels.ts';
import { isDil, options } from './setup.ts';
import { after } from './timing.ts';

const LINE_HEIGHT = 20;
const DISPLAY_NAMES: Record<string, string> = {
  typescript: 'TypeScript',
  javascript: 'JavaScript',
  python: 'Python',
  json: 'JSON',
  bash: 'Bash',
  cpp: 'C++',
  csharp: 'C#',
};

const highlight = (code: string): string =>
  code.replaceAll(/(\w+)|\W+/g, (token, word) => (word ? `<span class="tok">${token}</span>` : escape(token)));

function header(language: string, attributes = ''): string {
  const name = language ? (DISPLAY_NAMES[language] ?? escape(language)) : t('Plain text');
  const controls = `${button(t('Copy'))}<button type="button" aria-label="${t('Run code')}">${t('Run')}</button>`;
  return `<div class="flex select-none" ${attributes}><div class="font-medium">${name}</div><div>${controls}</div></div>`;
}

/** The lines of each block that is too long to be mounted whole. */
const longBlocks: string[][] = [];

function mountedLines(lines: string[], first: number): string {
  const gap = (count: number) => when(count > 0, `<div class="cm-gap" style="height: ${count * LINE_HEIGHT}px"></div>`);
  const shown = lines.slice(first, first + options.codeLines).map(highlight);
  const body =
    options.codeShape === 'pre-codemirror'
      ? shown.map((line) => `<span>${line}</span>`).join('<br>')
      : shown.map((line) => `<div class="cm-line">${line || '<br>'}</div>`).join('');
  return gap(first) + body + gap(lines.length - first - shown.length);
}

function codeMirror(code: string, attributes: string): string {
  const lines = code.split('\n');
  const key = lines.length > options.codeLines ? `data-view="${longBlocks.push(lines) - 1}"` : '';
  return `<div class="cm-editor"><div class="cm-scroller"><div class="cm-content" ${key} ${attributes}>${mountedLines(lines, 0)}</div></div></div>`;
}

/** As CodeMirror does, mounts the lines that have scrolled into view and unmounts the others. */
export function followScroll(): void {
  for (const content of document.querySelectorAll<HTMLElement>('.cm-content[data-view]')) {
    const lines = longBlocks[Number(content.dataset.view)]!;
    const above = Math.floor(-content.getBoundingClientRect().top / LINE_HEIGHT);
    content.innerHTML = mountedLines(lines, Math.max(0, Math.min(above, lines.length - options.codeLines)));
  }
}

const EXCLUDED = 'data-markdown-copy="exclude"';
const plainCode = (code: string) => `<code class="whitespace-pre" style="display: block">${highlight(code)}</code>`;

const SHAPES: Record<PageOptions['codeShape'], (code: string, language: string) => string> = {
  pre: (code, language) =>
    `<pre><div>${header(language)}<div><code class="${when(language, `language-${escape(language)}`)}">${highlight(code)}\n</code></div></div></pre>`,
  'pre-codemirror': (code, language) => `<pre><div>${header(language)}${codeMirror(code, '')}</div></pre>`,
  'div-code': (code, language) =>
    `<div data-markdown-copy="code-block">${header(language, EXCLUDED)}<div>${plainCode(code)}</div></div>`,
  'div-codemirror': (code, language) => {
    const editor = `contenteditable="true" role="textbox" aria-multiline="true" ${when(language, `data-language="${escape(language)}"`)}`;
    return `<div data-markdown-copy="code-block">${header(language, EXCLUDED)}${codeMirror(code, editor)}</div>`;
  },
  widget: (code, language) =>
    `<div data-client-defined-widget="code_block"><div data-chatgpt-copy-code="${escape(options.padsCopy ? `\n${code}\n` : code)}">${header(language, EXCLUDED)}${codeMirror(code, 'contenteditable="true" role="textbox"')}</div></div>`,
  source: (code, language) =>
    `<div data-code-block="true">${header(language)}<div data-code-block-source="">${plainCode(code)}</div></div>`,
  'div-lines': (code, language) => {
    const lines = code.split('\n').map((line) => `<div>${highlight(line)}</div>`);
    return `<div data-code-block="true">${header(language)}<code class="whitespace-pre">${lines.join('')}</code></div>`;
  },
};

const PREVIEWS: Record<string, (code: string) => string> = {
  // Only the labels are in the page, inside the drawing.
  mermaid(code) {
    const labels = [...code.matchAll(/\[(.+?)\]/g)].map(([, label]) => `<text>${escape(label!)}</text>`);
    const preview = `<div data-chatgpt-mermaid-preview=""><div data-code-block-preview-pane="mermaid"><div data-mermaid-render-status="ready">
      <svg role="img"><style>.node { fill: white }</style>${labels.join('')}</svg></div></div></div>`;
    return isDil
      ? `<div data-client-defined-widget="code_block">${header('mermaid', EXCLUDED)}${preview}</div>`
      : preview;
  },
  latex: (code) => `<div data-code-block="true" data-markdown-copy-text="${escape(code)}">${header('latex')}
    <div data-code-block-preview=""><aside role="alert">${t('This formula cannot be drawn')}</aside></div>
    <div data-code-block-source=""></div></div>`,
};

let viewLoaded = options.codeMountMs === 0;

/** Loads the code view when the first block needs it, and then asks for a redraw. */
function loadView(): void {
  after(options.codeMountMs, () => {
    viewLoaded = true;
    dispatchEvent(new Event('redraw'));
  });
}

export function codeBlock(code: string, language: string): string {
  if (options.previews && PREVIEWS[language]) return PREVIEWS[language](code);
  const html = SHAPES[options.codeShape](code, language);
  if (viewLoaded) return html;
  loadView();
  const block = element(html);
  block.querySelector('.cm-editor, code')!.remove();
  return block.outerHTML;
}
