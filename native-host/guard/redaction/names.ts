import { anyOf, matchAt, pattern, tableOf, words } from './patterns.ts';
import type { Span } from './span.ts';
import { Proof } from './values.ts';

/** Words that are written without spaces around them, or in letters that `\w` does not cover. */
const FOREIGN_PASSWORD = '密码 密碼 口令 パスワード 비밀번호 пароль contraseña';
const FOREIGN_KEY = '密钥 秘钥 私钥 密鑰 金鑰 令牌 凭证 凭据 授权码 トークン シークレット 토큰 токен';

/** Part of every name that might speak of a secret. Most names that hold one are then ruled out. */
export const NAME_KEYWORDS = [
  ...words(`pass pwd pswd secret token key auth cred sig sess salt cookie bearer pepper psk hmac jwt licen mnemonic seed
    senha kennwort wachtwoord ry_code rycode ss_code sscode ${FOREIGN_PASSWORD} ${FOREIGN_KEY}`),
  // These are too short to look for, except where a name ends.
  ...words('pw pat sk ak sid pin').flatMap((word) => [' ', '=', ':', '"', "'"].map((next) => word + next)),
];

/** What a value must show under a name, by the name's last telling word and the word before it. The first fit counts. */
const KINDS: [RegExp, Proof | undefined][] = [
  [
    pattern()`
      (?:^|[ ]) ${anyOf(`public pub publishable site primary foreign sort partition cache idempotency row object
        dedup\\w* storage translation i18n lookup unique index host hashed encrypted page next continuation
        cursor sync cancel\\w* design gpg recv request change update starting pagination s`)} [ ]? (?:key|token)s?$
      | (?:by|com|sur|over|tres|encom|multi|low|high|band)[ ]?pass$ | public[ ]key[ ]token$ | (?:hashed|render|first|second|next)[ ]pass(?:word)?$`,
    undefined,
  ],
  [
    pattern()`
      (?:^|[ ]) ${anyOf(`reset forgot change confirm invalid wrong incorrect missing show hide enter has is use
        require[sd]? allow update existing`)} [ ](?:password|secret)$`,
    Proof.Mixed,
  ],
  [pattern()`(?:pass(?:word|wd|phrase|code|wort)|pwd|pswd|secret|senha|kennwort|wachtwoord|mnemonic)$`, Proof.None],
  [
    pattern()`pass[ ](?:word|phrase)$ | seed[ ]phrase$ | (?:^|wpa[ ]|wifi[ ]|vpn[ ])psk$ | secret[ ]?(?:or[ ])?key$ | authtok$ | (?:redis(?:cli)?[ ]|master)auth$ | mot[ ]?de[ ]?passe$ | \w[ ]?(?:pass|pw)$ | ${anyOf(FOREIGN_PASSWORD)}$`,
    Proof.None,
  ],
  [
    pattern()`
      ${anyOf(`api access private auth app application client consumer master admin account encryption signing shared
        license licence subscription service session hmac aes jwt write deploy refresh bearer bot security secret`)} [ ]? (?:key|token)s?$
      | (?:^|[ ])(?:pass|pw|passwords|psk)$ | [ ]pin$ | ${anyOf(FOREIGN_KEY)}$ | (?:access|recovery)[ ]code$`,
    Proof.Mixed,
  ],
  [/tokens?$|\w keys?$|(?:^| )(?:secrets|credentials?|creds?|auth|authorization|bearer|pat|jwt|pepper)$/, Proof.Random],
  [
    /keys?$|(?:^| )(?:sig|salt|cookie|sk|ak|hmac|licen[cs]e)$|sess(?:ion)?(?: ?id)?$|\w sid$|^sid$|(?:x|webhook) (?:\w+ )?signature$/,
    Proof.Opaque,
  ],
];

/** After the telling word, these say nothing new: `SECRET_KEY_BASE`, `password2`. */
const NEUTRAL = new Set(
  words(`value val str string text plain raw base b hex data bytes prod production dev staging
  test live old new default primary secondary confirm confirmation header json`),
);

/** After the telling word, these say that the value is about a secret: `tokenUrl`, `password_hash`. */
const ABOUT = new Set(
  words(`id ids name names file path dir url uri endpoint host hash hashed digest checksum sha md
  fingerprint thumbprint type kind length len size count field label title prompt message error hint placeholder ref
  arn prefix pattern regex policy version algorithm alg address mint contract alias user username public pub
  expiry expires ttl timeout format chars alphabet charset code codes selector class icon encode decode through
  mgr manager handler encoder validator provider input form`),
);

const MAX_SUFFIXES = 5;

/** `isVague`: an unknown word follows the telling one. */
type Meaning = { proof?: Proof; isVague?: boolean; tells?: boolean };

function classify(name: string): Meaning {
  const parts = name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .replace(/\d+/g, '')
    .split(/[ _.-]+/)
    .filter(Boolean);
  let vague = false;
  for (let suffixes = 0; suffixes <= MAX_SUFFIXES && parts.length > 0; suffixes++) {
    const ending = parts.slice(-3).join(' ');
    const kind = KINDS.find(([regex]) => regex.test(ending));
    if (kind) return { proof: vague && kind[1] !== undefined ? raise(kind[1]) : kind[1], isVague: vague, tells: true };
    const suffix = parts.pop()!;
    if (ABOUT.has(suffix)) return { tells: !vague };
    if (!NEUTRAL.has(suffix)) vague = true;
  }
  return {};
}

/** An unknown suffix, as in `PASSWORD_ALICE` or `keyUsage`, asks for one degree more. */
function raise(proof: Proof): Proof {
  return Math.min(proof + 1, Proof.Opaque) as Proof;
}

const known = new Map<string, Meaning>();

function meaningOf(name: string): Meaning {
  if (known.size > 10_000) known.clear();
  if (!known.has(name)) known.set(name, classify(name));
  return known.get(name)!;
}

/** How much a value must show to count as a secret under this name, in any case style. Nothing if it never does. */
export const proofFor = (name: string): Proof | undefined => meaningOf(name).proof;

export const isVague = (name: string): boolean => meaningOf(name).isVague ?? false;

/** Whether a name says that its value is no secret, as `cache_key` and `tokenUrl` do. */
export function isHarmless(name: string): boolean {
  const { proof, tells = false } = meaningOf(name);
  return tells && proof === undefined;
}

/** A name that speaks of a secret, and where it stands. */
export type SecretName = { text: string; start: number; end: number; proof: Proof };

const inName = tableOf(/[\w.-]/);
/** In `a ? "password" : "text"` the colon joins nothing. */
const IN_CONDITIONAL = /(?<= \? ["'])/y;
const WORD_BEFORE = /(?<=\b((?:api|access|secret|private|license|account|public|primary|foreign|cache) ))/iy;

/** Reads the whole name, given its tail from a keyword on. */
export function readName(text: string, tail: Span): SecretName | undefined {
  if (tail.end - tail.start > 80) return undefined;
  let { start } = tail;
  while (start > 0 && tail.start - start < 40 && inName[text.charCodeAt(start - 1)]) start--;
  if (text[start - 3] === '?' && matchAt(IN_CONDITIONAL, text, start)) return undefined;
  if (text[start - 1] === '/' && text.endsWith('checksum/', start)) return undefined;
  const name = text.slice(start, tail.end);
  const qualifier = text[start - 1] === ' ' ? (matchAt(WORD_BEFORE, text, start)?.[1] ?? '') : '';
  const proof = proofFor(qualifier + name);
  return proof === undefined ? undefined : { text: name, start, end: tail.end, proof };
}

const DIRECTIVE = /(?<=(?:\b(?:ENV|ARG|SetEnv|setx?|login (?!and |or )\S{1,40})|#define)\s{1,20})/y;

/** Whether a name is a flag or a keyword of some tool, which a value follows after a mere space. */
export function isDirective(text: string, name: SecretName): boolean {
  return (
    /^--|^-\w*pass|^(?:requirepass|masterauth|bindpw|rootpw)$/.test(name.text) ||
    matchAt(DIRECTIVE, text, name.start) !== null
  );
}
