// Small pieces that several views use.
import { CHATGPT } from '../../../shared/chat-url.ts';
import type { ErrorInfo } from '../../../shared/errors/index.ts';
import type { NotShown } from '../../../shared/job.ts';
import { isBusy } from '../actions.ts';
import { type Child, h, type View } from '../dom.ts';
import { adviceFor, hostPhrase, t } from '../i18n.ts';
import type { Tone } from '../job-status.ts';
import { redraw } from '../screen.ts';

const COPIED_MS = 1500;
const MAX_ROWS = 300;
const MASK = /(\*{3}REDACTED\*{3}\[[0-9a-f]+\])/;

export const icon = (name: string): View => h(`span.icon.${name}`, { ariaHidden: 'true' });

type ButtonOptions = { style?: 'primary'; place?: string; isOff?: boolean };

/** While its call runs it is only marked as disabled, since a disabled button would lose the focus. */
export function button(label: string, run: () => unknown, { style, place, isOff }: ButtonOptions = {}): View {
  const isBlocked = Boolean(isOff || (place && isBusy(place)));
  // A double click must not reach the button that takes this one's place.
  const onclick = ({ detail }: MouseEvent): void => {
    if (!isBlocked && detail < 2) run();
  };
  return h(`button.button.${style ?? 'usual'}`, { type: 'button', ariaDisabled: String(isBlocked), onclick }, label);
}

export function iconButton(name: string, label: string, onclick: () => void): View {
  return h('button.icon-button', { type: 'button', title: label, ariaLabel: label, onclick }, icon(name));
}

let copied: string | undefined;

export function copyButton(label: string, text: () => string, style?: 'primary'): View {
  const show = (which?: string): void => ((copied = which), redraw());
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text());
    show(label);
    setTimeout(show, COPIED_MS);
  };
  return button(copied === label ? t('copied') : label, copy, { style });
}

/** Anything but a web address stays text. */
export function webLink(url: string, ...content: Child[]): View {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) return h('span', {}, ...content);
  return h('a', { href: url, target: '_blank', rel: 'noreferrer' }, ...content);
}

export function chatLink(url: string | null, label: string, look: 'button' | 'icon-button' = 'button'): Child {
  if (url === null || URL.parse(url)?.origin !== CHATGPT) return false;
  const props = { href: url, target: '_blank', rel: 'noreferrer', title: label, ariaLabel: label };
  return h(`a.${look}`, props, look === 'button' && label, icon('external'));
}

/** dualbrain's own words, in which backticks mark a command. */
export function prose(text: string): Child[] {
  return text.split('`').map((part, index) => (index % 2 === 1 ? h('code', {}, part) : part));
}

export function notice(tone: Tone, ...content: Child[]): View {
  return h(
    `div.notice.${tone}`,
    { role: tone === 'bad' ? 'alert' : 'status' },
    icon('alert'),
    h('div', {}, ...content),
  );
}

export function errorNotice(error: ErrorInfo | null | undefined, tone: Tone = 'bad'): Child {
  if (!error) return false;
  const advice = adviceFor(error.code);
  const original = h('p', {}, ...prose(error.message));
  if (!advice) return notice(tone, original);
  return notice(tone, h('p', {}, ...prose(advice)), h('details', {}, h('summary', {}, t('details')), original));
}

export function section(title: string, ...content: Child[]): View {
  return h('section', {}, h('h3', {}, title), ...content);
}

/** A titled list, or nothing for no items. */
export function rows<Item>(title: string, items: Item[], row: (item: Item) => Child[]): Child {
  const shown = items.slice(0, MAX_ROWS).map((item) => h('li', {}, ...row(item)));
  const more = items.length > MAX_ROWS && h('li.hint', {}, t('andMore', items.length - MAX_ROWS));
  return items.length > 0 && section(title, h('ul.rows', {}, ...shown, more));
}

/** A line break in a name must not pass for a second entry. */
export const fileName = (path: string): View => h('span.path', {}, path.replaceAll('\n', '\\n'));

export function notShownRows(title: string, notShown: NotShown[]): Child {
  return rows(title, notShown, ({ path, reason }) => [fileName(path), h('span.hint', {}, hostPhrase(reason))]);
}

/** In blocks of lines, so that only those in view are laid out. A megabyte at once takes seconds. */
export function longText(text: string, show = (block: string): Child[] => [block]): View[] {
  return (text.match(/(?:[^\n]*\n|[^\n]+){1,100}/g) ?? []).map((block) => h('span.block', {}, ...show(block)));
}

/** A message as it is sent, with each masked secret marked. */
export function exactText(text: string): View {
  const marked = (block: string): Child[] =>
    block.split(MASK).map((piece, index) => (index % 2 === 1 ? h('mark', {}, piece) : piece));
  return h('pre.exact', {}, ...longText(text, marked));
}

export function emptyState(picture: View, title: string, text: string, ...content: Child[]): View {
  return h('div.empty', {}, picture, h('h2', {}, title), h('p', {}, ...prose(text)), ...content);
}

export const loading = (label: string): View => h('p.loading', { role: 'status' }, icon('spinner'), label);

/** A view's frame: content that scrolls, above buttons that stay. */
export function page(key: string, content: Child[], buttons: Child[] = []): View {
  return h('main', { key }, h('div.content', {}, ...content), buttons.some(Boolean) && h('footer', {}, ...buttons));
}

export function backBar(title: string, onBack: () => void): View {
  return h('div.back', {}, iconButton('left', t('back'), onBack), h('span', {}, title));
}
