// What stands where a secret could, in forms that no password has by chance. These are left under any name.
import { anyOf, pattern } from './patterns.ts';

/** A column's or a field's type, and a CSS selector. */
const DECLARATION =
  /^(?:n?(?:var)?(?:char|binary)2?|text|string)\(\d{1,5}\)$|^\[?(?:String|ID|Int)!|^#[a-z]+(?:[_-][a-z]+)+$|^#pass[a-z]*$/i;

/** The name of an algorithm, an encoding or a protocol, however its parts are joined. */
const ALGORITHM = pattern('i')`
  ^(?: ${anyOf(`arcfour ripemd aes des(?:ede)? rsa dsa ec(?:dsa|dh)? ed(?:dsa)? x sha md hmac pbkdf pbe hkdf argon(?:2id?|2d)? [bs]crypt
    blake(?:2[bs])? x?chacha poly [hrep]s gcm cbc ecb ctr [co]fb ccm pkcs oaep pss mgf scram cram digest tlsv? sslv?
    o?auth iso utf base curve secp [kr]1 with and (?:no)?padding`)} [\d./_+-]{0,9} ){1,7}$`;

const PLACEHOLDER = /x{6}|X{6}|0{12}|EXAMPLE|REDACTED|\*{5}|^(.)\1*$|^<[\w .:/|-]*>$/;
const REFERENCE = pattern()`
  ^(?: [$\#%{]\{.*\} | \{[a-z_.]+\} | <[%?].*> | [$(]\(.*\) | %\w+% | %\(\w+\)s | \W?\$(?:[A-Z_\d]+|[a-z_]+\d?|env:\w+) )$
  | [$\#%]\{[A-Za-z_][\w.]{1,80} (?:\}|:[-=?+]|[([]["']) | \{\{[ .-]{1,3}\w{3} | \$\(?[A-Z]{2,30}_[A-Z]
  | ^ ${anyOf('arn unix vault op env file secret ref urn classpath ssm aws gcp sha\\d+ md5')} : | ^@Microsoft\. | ^ENC[\[(]
  | ^[a-z+:]{2,30}:\/\/ | ^(?:~|\.\.?)\/[\w./-]+$ | ^[A-Za-z]:[\/\\]\w | ^\/[a-z]{2,12}\/[a-z._-]{3}`;
/** A command, a statement or a pattern. */
const LOGIC = pattern()`
  \$\((?:[a-z]{6,40}|[^)]{0,80}[ ].*)\) | \`[a-z./]{2,40}(?:[ ][^\`]*)?\`
  | \b[a-z][A-Za-z]{3,40}\((?:[a-z]{4,40}|["'][^"']*["'])?\)[;.]
  | \[\^?(?:a-z|A-Z|0-9) | \(\\[dws][)+*]`;
const HASH_OR_DATE = pattern()`
  ^\$(?:2[abxy]?|[156y]|argon2\w+|apr1|scrypt|pbkdf2[\w-]*)\$ | ^\{(?:S?SHA\d*|bcrypt)\} | ^pbkdf2[_:]
  | ^\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]*)?$`;

export function standsIn(value: string): boolean {
  if (value.length <= 60 && ALGORITHM.test(value) && !/^[a-z]+\d{4}$(?<!2048|3072|4096)/i.test(value)) return true;
  return [PLACEHOLDER, REFERENCE, LOGIC, HASH_OR_DATE, DECLARATION].some((form) => form.test(value));
}
