import { t } from './i18n.ts';

const AGES: [unit: Intl.RelativeTimeFormatUnit, seconds: number][] = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
];

const relative = new Intl.RelativeTimeFormat(t('language'), { style: 'narrow' });

const secondsBetween = (from: string, to?: string): number =>
  Math.max(0, Math.floor(((to ? Date.parse(to) : Date.now()) - Date.parse(from)) / 1000));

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

export function sizeOf(texts: string[]): string {
  const kilobytes = new Blob(texts).size / 1000;
  return `${kilobytes.toLocaleString(t('language'), { maximumFractionDigits: kilobytes < 100 ? 1 : 0 })} kB`;
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).at(-1) || path;
}
