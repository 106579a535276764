import browser from 'webextension-polyfill';
import type { ErrorCode } from '../../shared/errors/index.ts';
import { english, type Wording } from '../../shared/phrases.ts';
import type { Stage } from '../../shared/stages.ts';
import type messages from '../_locales/en/messages.json';

export type MessageKey = keyof typeof messages;

const language = browser.i18n.getMessage('language');

export function t(key: MessageKey, ...values: (string | number)[]): string {
  const texts = values.map((value) =>
    typeof value === 'number' && value > 999 ? value.toLocaleString(language) : `${value}`,
  );
  return browser.i18n.getMessage(key, texts);
}

/** `_locales` has no plural rules, so a count of one has a message of its own. */
export function counted(noun: 'file' | 'finding' | 'message' | 'secret', count: number): string {
  return t(count === 1 ? `${noun}One` : `${noun}Many`, count);
}

/** The next step, in the popup's own terms. */
export function adviceFor(code: ErrorCode): string | undefined {
  return browser.i18n.getMessage(`error_${code}`) || undefined;
}

export function stageLabel({ code, values = [], about = [] }: Stage): string {
  return [t(`stage_${code}`, ...values), ...about.map(stageLabel)].join(' · ');
}

/** The English locale has only the phrases that the popup words otherwise than a terminal. */
export function inWords(wording: Wording): string {
  if (typeof wording === 'string') return wording;
  const values = wording.values.map(inWords);
  return browser.i18n.getMessage(`phrase_${wording.code}`, values) || english({ ...wording, values });
}

/** An English phrase that stands by itself starts with a capital. A translation may start with a branch's name. */
export function worded(wording: Wording): string {
  const words = inWords(wording);
  return typeof wording === 'string' || language !== 'en'
    ? words
    : words.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}
