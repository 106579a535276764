// The secrets that nothing else looks like: a known vendor's token, and a private key. Redaction masks far more.
import type { Search } from './redaction/keywords.ts';
import { anyOf } from './redaction/patterns.ts';
import { findPrivateKeys } from './redaction/private-keys.ts';
import { LONG_PREFIXES, PREFIXES, SHAPES } from './redaction/vendor-formats.ts';
import { findVendorTokens } from './redaction/vendors.ts';

export type SureSecret = { kind: 'token' | 'private_key'; start: number; value: string };

const prefixes = anyOf(Object.values({ ...PREFIXES, ...LONG_PREFIXES }).join(' '));
/** The other shapes say that some text is a token, but not that it opens anything. */
const shapes = Object.entries(SHAPES).flatMap(([vendor, { source }]) => (/^(?:Any|JWT)/.test(vendor) ? [] : source));
const OF_VENDOR = new RegExp(`^(?:${[prefixes, ...shapes].join('|')})`);

/** In the order of the text. A private key gives one for each of its lines. */
export function sureSecretsIn(text: string): SureSecret[] {
  function run(kind: SureSecret['kind'], find: (search: Search) => void): SureSecret[] {
    const search = { text, inCode: false, isTranslation: false, isTable: false, listsCredentials: false, spans: [] };
    find(search);
    return search.spans.map(({ start, end }) => ({ kind, start, value: text.slice(start, end) }));
  }
  const tokens = run('token', findVendorTokens).filter(({ value }) => OF_VENDOR.test(value));
  return [...tokens, ...run('private_key', findPrivateKeys)].sort((a, b) => a.start - b.start);
}
