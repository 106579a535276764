// Credentials that their place gives away, with no name beside them. The value is each pattern's only group.
// Each pattern opens with a literal, which keeps the scan fast.
import { anyOf, pattern } from './patterns.ts';
import { Proof } from './values.ts';

export type Rule = { regex: RegExp; proof: Proof };

const exact = pattern('g');
const anyCase = pattern('gi');
const rule = (proof: Proof, regex: RegExp): Rule => ({ regex, proof });

const IN_QUOTES = /(?<=')[^'\r\n]{1,200}(?=')|(?<=")[^"\r\n]{1,200}(?=")/;
const ARGUMENT = pattern()`["']? ( ${IN_QUOTES} | (?<!["'])[^\s"'\`;|\\-][^\s"'\`;|\\]{0,200} )`;
const AFTER_USER = pattern()`["']? [\w.@\\/$-]{0,60} [:%] ( [^\s"'\`\\]{1,200} )`;

/** An argument of one of some commands. The search ends at the next such command, so that it stays linear. */
function flag(commands: string, lead: RegExp, value = ARGUMENT): RegExp {
  const command = anyOf(commands);
  return exact`\b ${command} \b (?: (?!\b${command}\b) [^\n|;] | \\\r?\n ){0,300}? [ "'] ${lead} ${value}`;
}

/** Commands, what leads up to their password, and its form if that is not a plain argument. */
const COMMAND_RULES: [string, RegExp, RegExp?][] = [
  ['mysql mysqldump mysqladmin mariadb 7z 7za rar unrar', /-p/],
  ['sshpass mongo mongosh mongodump mongorestore login', /-p(?:"?,? ?)/],
  ['redis-cli valkey-cli', /-a(?:"?,? )/],
  ['ldapsearch ldapadd ldapmodify ldapwhoami', /-w /],
  ['sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool', /-P ?/],
  ['openssl', /-[kK] |-pass(?:in|out|word)? pass:/],
  ['ssh-keygen', /-[NP] /],
  ['htpasswd', /-\w{0,3}b\w{0,3} (?:[\w./-]{1,80} ){1,2}(?=\S{1,200}(?:$|[\r\n]))/],
  ['rabbitmqctl', /(?:add_user|change_password) \S{1,40} /],
  ['curl http https smbclient', /(?:-[uUa]|--(?:proxy-)?user|--auth)(?:"?,? |=)?/, AFTER_USER],
  ['sqlplus', /\w{1,30}\//, /([^\s@"']{1,100})/],
];

export const RULES: Rule[] = [
  ...COMMAND_RULES.map(([commands, lead, value]) => rule(Proof.None, flag(commands, lead, value))),
  // echo … | docker login --password-stdin
  rule(
    Proof.None,
    exact`(?:echo|printf)[ ](?:-n[ ])? ["']? (?:\w{1,30}:)? ([^\s"']{1,200}) (?=["']?[ ]?\|[^\n|]{0,100}(?:-stdin|passwd|sudo[ ]-S|--with-token))`,
  ),
  rule(Proof.None, exact`ConvertTo-SecureString[ ](?:-String[ ])? ${ARGUMENT}`),

  // scheme://user:password@host, where the password may hold an unescaped @ or /
  rule(
    Proof.None,
    exact`:\/\/ [^\s:/"'<>]{0,100} : (?!\d{1,5}[/?]) ( (?:[^\s"'\`/]|\/(?!\/)){1,300} ) (?=@[\w$[{%<-])`,
  ),
  // scheme://token@host, which covers a Sentry DSN
  rule(Proof.Random, exact`:\/\/ ([\w.%~+=-]{16,300}) (?=(?::[\w-]{0,20})?@[\w$[{-])`),
  // Go's user:password@tcp(host), and Oracle's thin:user/password@host
  rule(Proof.None, exact`@(?:tcp|unix)\( (?<=\w:([^\s:"'\`]{1,100})@\w{3,4}\()`),
  rule(Proof.None, exact`:(?:thin|oci):\w{1,30}\/ ([^\s@"']{1,100}) (?=@)`),
  rule(Proof.Opaque, exact`[?&] (?:code|Signature|signature|ticket|hmac|appid) = ([\w%+/=.~-]{16,2000})`),

  // Webhooks whose address is the credential.
  rule(Proof.Random, exact`hooks\.slack\.com\/(?:services|workflows|triggers)\/ ([\w/]{20,200})`),
  rule(Proof.Random, exact`\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,30}\/ ([\w-]{20,200})`),
  rule(Proof.Random, exact`\/IncomingWebhook\/ ([\w/-]{20,300})`),
  rule(
    Proof.Random,
    exact`(?:\/bot\/v2\/hook|hooks\.zapier\.com\/hooks\/catch|\/with\/key|hc-ping\.com|\/hooks)\/ ([\w/-]{12,200})`,
  ),
  rule(Proof.Random, exact`webhook\/send\?key= ([\w-]{20,200})`),
  rule(Proof.Random, exact`(?:infura\.io\/(?:ws\/)?v3|alchemy\.com\/v2)\/ ([\w-]{20,200})`),

  // Authorization headers
  rule(
    Proof.Random,
    exact`(?:[Bb]earer|BEARER|SSWS|Splunk|GenieKey|Api-?[Kk]ey|NTLM|Negotiate)[ ]{1,4} ([\w.~+/=%:|-]{12}[\w.~+/=%:|-]*)`,
  ),
  rule(
    Proof.Mixed,
    anyCase`authorization ["'\]]{0,2} [ ]?[:=,]>?[ ]{0,4} ["'\`]? [a-z][\w-]{1,20}[ ] (?!\w{1,20}=["\w]) ([\w.~+/=%:|!@\#$-]{6}[\w.~+/=%:|!@\#$-]*)`,
  ),
  rule(Proof.Random, exact`Basic[ ] ([A-Za-z0-9+/]{10}[A-Za-z0-9+/]*={0,2})`),
  rule(Proof.Random, exact`(?:,[ ]?Signature=|,[ ]?response="|oauth_signature=") ([\w%+/=]{16,300})`),

  // SQL
  rule(Proof.None, anyCase`identified[ ](?:with[ ]\w{1,40}[ ])?by[ ] ['"] (${IN_QUOTES})`),
  rule(Proof.Mixed, exact`IDENTIFIED[ ]BY[ ] (\w[\w\#$!@]{1,60})`),
  rule(
    Proof.None,
    exact`(?:PASSWORD|(?:with|WITH|login|encrypted)[ ]password) (?:[ ]FOR[ ]\S{1,80}[ ]?=)? [ (] ['"] (${IN_QUOTES})`,
  ),

  // Calls that take a user and then a password.
  rule(
    Proof.Mixed,
    exact`
    (?: [aA]uth | [lL]ogin | Credentials? | [aA]uthenticat(?:e|ion) | Connection | _connect | signIn\w{0,24} | PDO | mysqli )
    (?:[ ]?=[ ]?)? \( (?: [^,()\n]{1,120} , \s{0,40} ){1,2}? ["'] (${IN_QUOTES}) (?=["'] (?:\s{0,40}\) | (?<=(?:_connect|mysqli).{1,200}),))`,
  ),

  // .pgpass, and the parts of a private key in JWK and in .NET's XML
  rule(
    Proof.None,
    exact`:(?:[56]43\d|\*): (?<=(?:^|[\s"'+-])[\w.*-]{1,100}:[\d*]{1,4}:) [\w*-]{1,60} : [\w*.@-]{1,60} : ([^\s"']{1,200})`,
  ),
  rule(Proof.Opaque, exact`\b(?:d|p|q|dp|dq|qi|k) ["']? :[ ]?["'] ([\w-]{22}[\w-]*) (?=["'])`),
  rule(Proof.Opaque, exact`<(?:D|P|Q|DP|DQ|InverseQ)> ([A-Za-z0-9+/]{40}[A-Za-z0-9+/=]*)`),
];
