import browser from 'webextension-polyfill';
import type { ErrorCode } from '../../shared/errors/index.ts';
import type { Stage } from '../../shared/stages.ts';
import type english from '../_locales/en/messages.json';

export type MessageKey = keyof typeof english;

export function t(key: MessageKey, ...values: (string | number)[]): string {
  return browser.i18n.getMessage(key, values.map(String));
}

/** `_locales` has no plural rules, so a count of one has a message of its own. */
export function counted(noun: 'file' | 'finding' | 'message' | 'secret', count: number): string {
  return t(count === 1 ? `${noun}One` : `${noun}Many`, count.toLocaleString(t('language')));
}

/** The next step, for the errors that a person meets in the popup. */
export function adviceFor(code: ErrorCode): string | undefined {
  return browser.i18n.getMessage(`error_${code}`) || undefined;
}

export function stageLabel({ code, values = [], about = [] }: Stage): string {
  return [t(`stage_${code}`, ...values), ...about.map(stageLabel)].join(' · ');
}

/** The host speaks English. A phrase of its own is looked up by its words, with `n` for each number. */
export function hostPhrase(phrase: string): string {
  const [, main, aside] = /^(.+) \((.+)\)$/.exec(phrase) ?? [];
  if (main && aside) return `${hostPhrase(main)} · ${hostPhrase(aside)}`;
  const words =
    phrase
      .toLowerCase()
      .replaceAll(/\d+/g, 'n')
      .match(/[a-z]+/g) ?? [];
  return (
    browser.i18n.getMessage(`host_${words.join('_')}`, phrase.match(/\d+/g)?.slice(0, 9) ?? []) || sentence(phrase)
  );
}

/** A path or an identifier at the start keeps its case. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*(?:[ :]|$))/, (letter) => letter.toUpperCase());
}
