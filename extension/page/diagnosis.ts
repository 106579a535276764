// What `doctor` asks of the page.
import type { ProbeResult } from '../../shared/page-messages.ts';
import { type Page, shown } from './page.ts';
import { childrenOf } from './tree.ts';

/** Attributes whose values are the page's vocabulary. Any other value could be a name, an id or a person's words. */
const VOCABULARY =
  /^(?:role|type|contenteditable|data-(?:testid|turn|state|type|d-component|markdown-[\w-]*(?:style|tone)|markdown-copy|talvt-turn-state|message-author-role|composer-placement|selected-reasoning-effort)|aria-(?:checked|disabled|expanded|hidden|haspopup|busy))$/;
const MAX_LINES = 3000;

export function probe({ selectors, editor, isEditorInferred }: Page): ProbeResult[] {
  return Object.entries(selectors).map(([name, selector]) => {
    const required = name === 'editor';
    return {
      name,
      selector,
      required,
      matches: required ? Number(Boolean(editor) && !isEditorInferred) : shown(selectors, selector).length,
    };
  });
}

/** The page's elements, one a line, with no text and no ids. */
export function outline(): string {
  const lines: string[] = [];
  const visit = (element: Element, depth: number): void => {
    if (lines.length >= MAX_LINES || element.matches('script, style, link')) return;
    lines.push(`${' '.repeat(depth)}${[element.localName, ...[...element.attributes].map(describe)].join(' ')}`);
    if (element.localName !== 'svg')
      for (const child of childrenOf(element)) if (child instanceof Element) visit(child, depth + 1);
  };
  visit(document.body, 0);
  return lines.join('\n');
}

function describe({ name, value }: Attr): string {
  const withoutNumbers = (word: string): string => word.replaceAll(/[\w-]*\d[\w-]*/g, '#');
  if (name === 'class')
    return `class="${value
      .split(/\s+/)
      .filter((word) => /^[a-z_-]+$/i.test(word))
      .join(' ')}"`;
  return VOCABULARY.test(name) && /^[\w-]{1,60}$/.test(value) ? `${name}="${withoutNumbers(value)}"` : name;
}
