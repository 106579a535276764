import { signal } from '@preact/signals';
import type { ProCount } from '../../shared/job.ts';
import { t } from './i18n.ts';

const AGES: [unit: Intl.RelativeTimeFormatUnit, seconds: number][] = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
];

const relative = new Intl.RelativeTimeFormat(t('language'), { style: 'narrow' });

/** Whatever reads it is drawn anew each second. */
const now = signal(Date.now());
setInterval(() => (now.value = Date.now()), 1000);

const secondsBetween = (from: string, to?: string): number =>
  Math.max(0, Math.floor(((to ? Date.parse(to) : now.value) - Date.parse(from)) / 1000));

/** As a clock shows it: 0:07, 12:40, 1:05:00. */
export function elapsed(from: string, to?: string): string {
  const seconds = secondsBetween(from, to);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts
    .map((part) => String(part).padStart(2, '0'))
    .join(':')
    .replace(/^(00:)?0?/, '');
}

export function ago(time: string): string {
  const seconds = secondsBetween(time);
  const [unit, length] = AGES.find(([, least]) => seconds >= least) ?? [];
  return unit && length ? relative.format(-Math.floor(seconds / length), unit) : t('justNow');
}

export const bytesIn = (...texts: string[]): number => new Blob(texts).size;

export function kilobytes(bytes: number): string {
  return `${(bytes / 1000).toLocaleString(t('language'), { maximumFractionDigits: bytes < 100_000 ? 1 : 0 })} kB`;
}

export const joined = (...parts: unknown[]): string => parts.filter(Boolean).join(' · ');

export const listed = (names: string[]): string => new Intl.ListFormat(t('language')).format(names);

/** Nothing, for someone who does not use Pro. */
export function proThisWeek(count: ProCount | undefined): string | undefined {
  const { sent = 0, limit = null } = count ?? {};
  if (limit !== null) return t('proOfLimit', sent, limit);
  return sent > 0 ? t('proThisWeek', sent) : undefined;
}

/** A project's folder, with as many of the folders above it as tell it from the others. */
export function projectName(root: string, others: string[]): string {
  const tail = (path: string, length: number): string => path.split(/[\\/]/).slice(-length).join('/');
  for (let length = 1; ; length++) {
    const name = tail(root, length);
    const isWhole = name === tail(root, length + 1);
    if (isWhole || !others.some((other) => other !== root && tail(other, length) === name)) return name;
  }
}

export const onMachine = (machine: string | undefined, path: string): string => (machine ? `${machine}:${path}` : path);
