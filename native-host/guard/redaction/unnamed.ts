// A value with no telling name, such as an argument of a call or a command, may still look like a credential. The
// less it does, the more the words of its statement must speak of one.
import type { Search } from './keywords.ts';
import { isLookAlike } from './look-alikes.ts';
import { isHarmless } from './names.ts';
import { endOf, matchAt, pattern, tableOf, words } from './patterns.ts';
import { apart, type Placement, placementOf, type Sibling } from './placement.ts';
import { type ValueShape, shapeOf, valueIn } from './shapes.ts';
import { spanOf } from './span.ts';
import { DICEWARE } from './values.ts';

/** Each shape holds one of these, and most code does not. */
const UNEVEN = pattern('g')`\d | [a-z][A-Z][a-z]?[A-Z] | ["']${DICEWARE}["']`;
const inWord = tableOf(/[!#-&(-_a-~]/);
const SHORTEST = 8;
/** Past this, only a word for a secret tells a key from encoded data. */
const LONG = 200;
const LONGEST = 4000;

export function findUnnamed(search: Search): void {
  const { text, inCode } = search;
  let last: Sibling | undefined;
  for (let end = 0, hit; (hit = matchAt(UNEVEN, text, end));) {
    const quotes = Number(isQuote(hit[0][0]));
    let start = hit.index + quotes;
    end = endOf(hit) - quotes;
    while (inWord[text.charCodeAt(start - 1)]) start--;
    while (inWord[text.charCodeAt(end)]) end++;
    if (end - start < SHORTEST || end - start > LONGEST) continue;
    const isQuoted = isQuote(text[start - 1]) && isQuote(text[end]);
    const word = text.slice(start, end);
    // The second is the rest of a colour code, which the reading without escapes does not have.
    if (NO_VALUE.test(word) || text[start - 1] === '\x1b' || text[end] === '\x1b') continue;
    if (isQuoted || !inCode || !IN_PROGRAM.test(word)) last = judge(search, start, word, isQuoted, last);
  }
}

const isQuote = (character = ''): boolean => character === '"' || character === "'" || character === '`';
/** Numbers, addresses, paths and public keys. */
const NO_VALUE =
  /^[^A-Za-z]*$|^0x\w{1,16}\W*$|:\/\/|\]\(|^\.{0,2}\/[a-z]{3}\w*\/|^AAAA|^sha\d|\barn:|^~~|^--+_|\\x[\da-fA-F]{2}|(?:%[\dA-F]{2}){2}|GHSA-/;
const IN_PROGRAM = /[a-z]{2}\d*[([]|->|::|[;{]$/;
/** A map's key, and a line in a block of encoded data. */
const AFTER_NO_VALUE = /["']:|(?<=[\w+/]{56})(?:" \+|\\n)?\r?\n\W{0,40}[A-Za-z\d+/]{24}/y;
const BEFORE_NO_VALUE = /(?<=\bimport |[\w+/]{56}(?:" \+|\\n)?\r?\n\W{0,40})/y;

function judge(search: Search, start: number, word: string, isQuoted: boolean, last?: Sibling): Sibling | undefined {
  const { text, inCode, listsCredentials, spans } = search;
  const [offset, value] = valueIn(word, isQuoted);
  const shape = value.length >= SHORTEST ? shapeOf(value) : undefined;
  if (!shape) {
    // An id and its key.
    const key = value.lastIndexOf(':') + 1;
    return key > 0 && word.length <= LONG ? judge(search, start + offset + key, value.slice(key), false, last) : last;
  }
  const span = spanOf(start + offset, value);
  if (matchAt(AFTER_NO_VALUE, text, span.end) || matchAt(BEFORE_NO_VALUE, text, span.start)) return last;
  const place = placementOf(text, span, isQuoted, last);
  // A comment names variables and types.
  if (inCode && shape === 'weak' && !isQuoted && !place.isLater) return last;
  const head = value.slice(0, LONG);
  if (!isCredential(value, shape, place, listsCredentials) || isLookAlike(head)) return last;
  spans.push(span);
  return { end: span.end, openers: place.openers };
}

/** One that starts with `\w*` may end a longer word. It is looked for without that, which is much faster. */
function anyWord({ raw }: TemplateStringsArray): RegExp {
  const sources = words(raw.join()).map((word) => (word.startsWith('\\w*') ? word.slice(3) : `\\b${word}`));
  return new RegExp(`(?:${sources.join('|')})\\b`, 'i');
}

const PASSWORD_WORD = anyWord`\w*pass(?:word|wd|phrase)s? \w*pw pwd psk pass(?=\W?[=:]) (?<=[/-])pass secure\s?string`;
const SECRET_WORD = anyWord`secrets? salt credentials? creds \w*crypt hmac\w* jwts? sign(?:e[dr]|ing)? cookie\s(?:store|parser)
  (?:private|security)\skey webhook(?=\s?[=:])`;
const SIGN_IN_WORD = anyWord`\w*log\s?(?:in|on)s? sign\s?in \w*auth authenticat\w+ authorization \w*connect
  get\s?connection accounts? superuser net\suser? basic sudo ssh wi\s?fi key\s?(?:store|chain) pfx
  snmp\w* r[ow]community (?:tacacs|radius)-server isakmp`;
/** These are also said of much that is no secret, so they speak only for a value that tells more itself. */
const SERVICE_WORD = anyWord`\w*users? username bind pool \w*admin root \w*sql\w* db database dsn smtp imap \w?ftp ldap localhost
  \w*@\w+\.\w+ to\schar\sarray \w*connection(?=(?:\sFactory)?\()`;
const KEY_WORD = anyWord`\w*keys? \w*tokens? bearer cipher(?:iv)? fernet t?otp wallet`;
const NO_SECRET = anyWord`\w?ids? uuid guid hash(?:es)? sha \w*(?:sha\d|md5)\w* h1 challenge sub subject digest\w* checksum
  commit rev(?:ision)? etag nonce opaque fingerprint thumbprint public pub integrity trace gpg pgp keyid
  serial websocket ciphertext encrypted git(?=\s(?!config))`;
/** After a user's name, `-p` and `/p` give the password. */
const AFTER_USER = /\s(?:--?|\/)r?u(?:ser(?:name)?)?[ :=]\S{1,60} [-/]r?p\b/i;
const UUID_WORD = /auth|login|\btoken|(?:\w |--)key|api.?key/i;
/** Such an id is not the value, but stands before its key. */
const ID_AND_KEY = /client id|(?:account|app|application|api|key) s?id,/i;
const CHECKS = anyWord`assert\w* expect\w* should\w* to\sbe equals?`;
/** Data in a test or a table, rather than something for a service. */
const CONVERTS = anyWord`\w*decode\w* parse\w* from \w*hex\w* b(?:ase)?64\w* atob test\w* data print\w*
  write\w* add append`;
const TALKS = anyWord`\w*errors? \w*exception fail\w* log(?:ger)? warn\w* debug it describe message msg label title
  description help class name t`;
/** A client is made with it, or a library is set up. */
const SETS_UP = /(?:=|\bnew) [\w. ]+\(|\.(?:init|setup|configure)/;

function isCredential(value: string, shape: ValueShape, place: Placement, inList: boolean): boolean {
  const { name, joint, statement, isWhole, isArgument, isLater, hasHost, isSetting } = place;
  const says = (...anyOfThese: RegExp[]): boolean => anyOfThese.some((word) => word.test(statement));
  const isCalled = joint.includes('(');
  if (!isCalled && NO_SECRET.test(apart(name))) return false;
  if (shape === 'password')
    return isWhole || isLater || inList || says(PASSWORD_WORD, SECRET_WORD, SIGN_IN_WORD, SERVICE_WORD, KEY_WORD);
  if (shape === 'words') {
    const isGiven = isArgument || isLater || joint.trim() === '';
    const lead = apart(place.lead);
    return isGiven && (PASSWORD_WORD.test(lead) || SECRET_WORD.test(lead)) && !says(TALKS, CHECKS);
  }
  if (hasHost) return true;
  if (!isCalled && isHarmless(name) && !isLater) return false;
  // A list's items have keys too, and an account has an id.
  if (shape === 'uuid')
    return !says(CHECKS, NO_SECRET) && (says(PASSWORD_WORD, SECRET_WORD, UUID_WORD) || /^-\w$/.test(name));
  // A style's name, such as `grid-cols-12`, often stands beside a password's field.
  if (shape === 'weak' && value.includes('-') && says(/\bclass(?: Name)?=/)) return false;
  if (inList || says(PASSWORD_WORD) || (/^-?r?p$/i.test(name) && says(AFTER_USER))) return true;
  if (shape === 'weak') {
    if (/^(?:login|email|account)$/i.test(name) && !isLater) return false;
    // A sentence about signing in names products too, such as Office365.
    if (!isLater && !isArgument && joint.trim() === '' && value.length < 10) return false;
    return says(SECRET_WORD, SIGN_IN_WORD) || /^(?:admin|root)$/.test(name) || (isLater && says(SERVICE_WORD));
  }
  if (says(CHECKS)) return false;
  if (value.length > LONG) return says(SECRET_WORD, KEY_WORD) && !says(NO_SECRET);
  if (says(SECRET_WORD)) return true;
  if (says(NO_SECRET) && !ID_AND_KEY.test(statement)) return false;
  if (says(SIGN_IN_WORD, KEY_WORD) || /(?:private|api)$/i.test(name)) return true;
  if (isArgument && !says(CONVERTS) && (shape === 'random' || /^-\w$/.test(name) || SETS_UP.test(statement)))
    return true;
  return shape === 'random' && (isSetting || /[=!]=/.test(joint) || says(SERVICE_WORD));
}
