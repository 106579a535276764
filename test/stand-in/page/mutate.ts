// The `mutation` option's wrappers, tags and decoys. Elements of one kind change alike, as they do in a redesign.
import { lot, type Mutation } from '../options.ts';
import type { Turn } from '../protocol.ts';
import { button, element, escape } from './html.ts';
import { t } from './labels.ts';
import { options } from './setup.ts';

const BLOCKS = 'div, section, article, form, p, pre, table, ul, ol, h1, h2, h3';
/** The layout inside these is their meaning. */
const UNTOUCHED = 'pre *, code *, .cm-editor *, li *, table *, p *, .editor *, .chips *, .slot *, .picker *';
const OTHER_TAGS: Record<string, string[]> = {
  div: ['div', 'section', 'article', 'x-box'],
  section: ['div', 'article', 'x-box'],
  form: ['form', 'div', 'x-box'],
  p: ['p', 'p', 'div'],
  h4: ['h4', 'div'],
  button: ['button', 'div', 'span'],
};

const isOn = (kind: Mutation): boolean => options.mutation?.kinds.includes(kind) ?? false;
const draw = (key: string, count: number): number => lot(options.mutation?.seed ?? 0, key, count);
const kindOf = (one: Element): string => `${one.localName} ${one.classList[0]} ${one.attributes[0]?.name}`;

/** Mutates what `root` holds, and gives `root` or what has taken its place. */
export function mutate(root: HTMLElement, withRoot = false): HTMLElement {
  for (const one of [...root.querySelectorAll<HTMLElement>('*')].reverse()) {
    const kind = kindOf(one);
    if (one.matches(UNTOUCHED) && !one.matches('.slot > button')) continue;
    const isWrapped = isOn('wrap') && one.matches(BLOCKS) && draw(`wrap ${kind}`, 3) === 0;
    const current = retagged(one);
    if (!isWrapped) continue;
    const wrapper = element(`<div ${draw(`class ${kind}`, 2) ? `class="w${draw(kind, 999)}"` : ''}></div>`);
    current.replaceWith(wrapper);
    wrapper.append(current);
  }
  return withRoot ? retagged(root) : root;
}

function retagged(old: HTMLElement): HTMLElement {
  const tags = OTHER_TAGS[old.localName];
  const tag = isOn('tags') && tags?.[draw(`tag ${old.localName === 'button' ? 'button' : kindOf(old)}`, tags.length)];
  if (!tag || tag === old.localName) return old;
  const other = document.createElement(tag);
  for (const { name, value } of old.attributes) other.setAttribute(name, value);
  if (old.localName === 'button') other.role ??= 'button';
  other.append(...old.childNodes);
  old.replaceWith(other);
  return other;
}

const decoys = (all: Record<string, string>): string =>
  Object.entries(all)
    .map(([name, html]) => (isOn('decoys') && draw(name, 3) > 0 ? html : ''))
    .join('');

/** Other editors, with controls of their own that text does not wake. */
export const sidebarDecoys = (): string =>
  decoys({
    search: `<form><textarea rows="1" cols="12" placeholder="${t('Search chats')}"></textarea><button type="submit">${t('Search')}</button></form>`,
    notes: `<div><div contenteditable="true" role="textbox">${t('Buy milk')}</div><button type="button">${t('Export')}</button></div>`,
  });

export const composerDecoys = (): string =>
  decoys({
    submit: `<button type="submit" onclick="return false">${t('Search the web')}</button>`,
    dead: button(t('Send later'), 'disabled'),
    hint: `<small>${t('Press Enter to send')}</small>`,
  });

export const decoysBeforeReply = (): string =>
  decoys({ header: `<div><b>ChatGPT</b> <time>10:42</time></div>`, sources: `<div>${button(t('Sources'))}</div>` });

export function decoysAfterReply({ answer, actions }: Turn): string {
  if (!actions) return '';
  return decoys({
    copy: `<div style="display: none"><p>${t('An older draft.')}</p><p>${escape(answer.slice(-12))}</p></div>`,
    chips: `<div><button type="button">${t('Tell me more')}</button><button type="button">${t('Send as email')}</button></div>`,
    disclaimer: `<div style="font-size: 11px"><p>${t('ChatGPT can make mistakes.')}</p></div>`,
  });
}
