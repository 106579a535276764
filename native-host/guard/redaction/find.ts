import { ASSIGNMENTS } from './assignments.ts';
import { inOnePass, type Search } from './cues.ts';
import { unescapeLines } from './escapes.ts';
import { findKubernetesSecrets } from './kubernetes.ts';
import { findEncodedKeys, findPrivateKeys } from './private-keys.ts';
import { mergeSpans, type Span } from './span.ts';
import { spareWords } from './spared-words.ts';
import { BY_SYNTAX, COOKIES } from './syntax.ts';
import { INSERTS, TABLES } from './tables.ts';
import { findVendorTokens } from './vendors.ts';

const PASSES = [
  findVendorTokens,
  findPrivateKeys,
  findEncodedKeys,
  findKubernetesSecrets,
  inOnePass([ASSIGNMENTS, COOKIES, INSERTS, TABLES, ...BY_SYNTAX]),
];

const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|pyi?|rb|go|rs|java|kts?|scala|swift|cs|php|[ch](?:pp)?|cc|dart|lua|exs?|p[lm]|vue|svelte)$/i;

function scan(text: string, inCode: boolean): Span[] {
  if (text === '') return [];
  const search: Search = { text, inCode, spans: [] };
  for (const pass of PASSES) pass(search);
  return search.spans;
}

/** Where the secrets of a text lie, in order. */
export function findSecrets(text: string, path = ''): Span[] {
  const inCode = SOURCE_FILE.test(path);
  const unescaped = unescapeLines(text);
  return spareWords(text, mergeSpans(scan(text, inCode).concat(scan(unescaped.text, inCode).map(unescaped.locate))));
}
