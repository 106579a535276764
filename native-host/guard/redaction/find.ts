import { findAssignments } from './assignments.ts';
import { findKubernetesSecrets } from './blocks.ts';
import { unescapeLines } from './escapes.ts';
import { findEncodedKeys, findPrivateKeys } from './private-keys.ts';
import { mergeSpans, type Span } from './span.ts';
import { findBySyntax, findCookies } from './syntax.ts';
import { findInInserts, findInTables } from './tables.ts';
import { findVendorTokens } from './vendors.ts';

const FINDERS: ((text: string, spans: Span[], inCode: boolean) => void)[] = [
  findVendorTokens,
  findPrivateKeys,
  findEncodedKeys,
  findAssignments,
  findKubernetesSecrets,
  findBySyntax,
  findCookies,
  findInInserts,
  findInTables,
];

/** Languages in which a word without quotes is a variable, never a value. */
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|pyi?|rb|go|rs|java|kts?|scala|swift|cs|php|[ch](?:pp)?|cc|dart|lua|exs?|p[lm]|vue|svelte)$/i;

/** Where the secrets of a text lie, in order. */
export function findSecrets(text: string, path = ''): Span[] {
  const inCode = SOURCE_FILE.test(path);
  const scan = (reading: string): Span[] => {
    const spans: Span[] = [];
    for (const find of FINDERS) find(reading, spans, inCode);
    return spans;
  };
  const unescaped = unescapeLines(text);
  return mergeSpans(scan(text).concat(unescaped.text ? scan(unescaped.text).map(unescaped.locate) : []));
}
