import { ASSIGNMENTS } from './assignments.ts';
import { inOnePass, type Search } from './keywords.ts';
import { unescapeLines } from './escapes.ts';
import { findKubernetesSecrets } from './kubernetes.ts';
import { findEncodedKeys, findPrivateKeys } from './private-keys.ts';
import { RECORDS } from './records.ts';
import { syntaxOf, textFinder } from './source-text.ts';
import { mergeSpans, type Span } from './span.ts';
import { spareWords } from './spared-words.ts';
import { BY_SYNTAX, COOKIES } from './syntax.ts';
import { COPIES, findAccounts, INSERTS, TABLES } from './tables.ts';
import { findUnnamed } from './unnamed.ts';
import { isSecret, Proof } from './values.ts';
import { findVendorTokens } from './vendors.ts';

type Pass = (search: Search) => void;

/** What these find is a secret wherever it stands, and cannot be logic. */
const BY_FORMAT: Pass[] = [findVendorTokens, findPrivateKeys, findEncodedKeys];
const BY_SURROUNDINGS: Pass[] = [
  findKubernetesSecrets,
  inOnePass([ASSIGNMENTS, RECORDS, COOKIES, INSERTS, COPIES, TABLES, ...BY_SYNTAX]),
];

const TRANSLATIONS =
  /(?:^|\/)(?:_?locales?|locali[sz]ations?|i18n|l10n|langs?|languages?|translations?|values-[a-z]{2}[\w-]*)\/|\.(?:pot?|ftl|arb|xli?ff?|strings|resx)$|(?:messages|strings|_[a-z]{2}(?:_[A-Z]{2})?)\.properties$/i;
/** These are full of random text. */
const GENERATED_DATA =
  /(?:\.(?:sum|lock|lockfile|pbxproj|storyboard|xib|sln|svg|pdf|map|asc|keyring|crt|pub)|-lock\.\w+)$/i;
const CREDENTIAL_LIST =
  /(?:passw(?:or)?ds?|secrets?|api.?keys|tokens(?=\.(?:txt|csv))|credentials?|creds|(?:^|[/._-])(?:user(?:s|list)|accounts|logins?|auth|acl))(?:[._-][\w-]{1,12})?$/i;
const PLAIN_TEXT = /(?:^|\/)[^./]+$|\.(?:txt|li?st|secrets|passwd)$/;

/** A text, where its secrets lie, and which part of a span may be masked in it. */
export type Scan = { text: string; spans: Span[]; maskable: (span: Span) => Span[] };

/** `listsCredentials` says that any value may be one, where the path does not. */
export function findSecrets(text: string, path = '', listsCredentials = CREDENTIAL_LIST.test(path)): Scan {
  const syntax = syntaxOf(path, text);
  const hints = {
    inCode: Boolean(syntax),
    isTranslation: TRANSLATIONS.test(path),
    isTable: /\.[ctp]sv$/i.test(path),
    listsCredentials: listsCredentials && !syntax,
  };
  const unescaped = unescapeLines(text);
  function run(passes: Pass[], within: string): Span[] {
    const search: Search = { text: within, ...hints, spans: [] };
    if (within !== '') for (const pass of passes) pass(search);
    return search.spans;
  }
  const find = (passes: Pass[]): Span[] => run(passes, text).concat(run(passes, unescaped.text).map(unescaped.locate));

  const textOf = syntax && textFinder(text, syntax);
  const maskable = (span: Span): Span[] =>
    textOf?.(span).filter(
      ({ start, end }) => end - start === span.end - span.start || isSecret(text.slice(start, end), Proof.Mixed),
    ) ?? [span];
  const passes = [...BY_SURROUNDINGS];
  if (!GENERATED_DATA.test(path)) passes.push(findUnnamed);
  if (hints.listsCredentials && PLAIN_TEXT.test(path)) passes.push(findAccounts);
  const inOrder = find(passes).sort((a, b) => a.start - b.start);
  return { text, spans: spareWords(text, mergeSpans(find(BY_FORMAT).concat(inOrder.flatMap(maskable)))), maskable };
}
