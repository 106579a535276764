// The names that a tool could know the page by, and renaming them in its script and style.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lot, type PageOptions } from '../options.ts';

const PAGE = join(import.meta.dirname, '../page');
const source = readdirSync(PAGE)
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(join(PAGE, name), 'utf8'))
  .join();

const CLASSES_AND_VALUES =
  `ProseMirror prompt-textarea send-button stop-button copy-turn-action-button good-response-turn-action-button
  conversation-turn- loading-shimmer size-token-button-composer bg-composer-primary turn-action-controls assistant-message
  group/activity-header group/composer-attachment sr-only cm-editor cm-content cm-line inline-code code-block code_block
  InlineCode-x7Gq2a __composer-pill text-link-href`.split(/\s+/);

/** Every `data-` attribute but the stand-in's own, and the telling classes, ids and values. */
export const HOOKS = [
  ...new Set(source.match(/\bdata-(?!view\b|nova)[a-z][a-z-]*[a-z]/g)),
  ...CLASSES_AND_VALUES,
  'markdown prose',
];

/** A new name that says nothing. */
export function scrambled(hook: string, seed = 0): string {
  const letters = Array.from({ length: 6 }, (_, index) => 'bcdfghjkmnpqvwxz'[lot(seed, hook + index, 16)]);
  return `${hook.startsWith('data-') ? 'data-' : ''}${letters.join('')}`;
}

export function renamesOf({ renames, mutation }: PageOptions): Record<string, string> {
  const { seed = 0, kinds = [] } = mutation ?? {};
  const isDrawn = (hook: string) => kinds.includes('rename-all') || (kinds.includes('rename') && lot(seed, hook, 2));
  return { ...Object.fromEntries(HOOKS.filter(isDrawn).map((hook) => [hook, scrambled(hook, seed)])), ...renames };
}

export function renamed(text: string, renames: Iterable<[string, string]>): string {
  return [...renames].reduce((result, [from, to]) => {
    const whole = new RegExp(`(?<![\\w-])${from}${from.endsWith('-') ? '' : '(?![\\w-])'}`, 'g');
    return result.replaceAll(whole, to);
  }, text);
}
