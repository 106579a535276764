// Credentials that their place gives away, with no name beside them.
import { WRAPPER } from './literals.ts';
import { anyOf, pattern, words } from './patterns.ts';
import { DICEWARE, Proof } from './values.ts';

/** `regex` is tried where one of the keywords ends. Its only group is the value, and nothing is consumed after that. */
export type SyntaxRule = { keywords: string[]; proof: Proof; regex: RegExp };

const then = pattern('y');
const anyCase = pattern('iy');
const rule = (keywords: string, proof: Proof, regex: RegExp): SyntaxRule => ({
  keywords: words(keywords),
  proof,
  regex,
});

const IN_QUOTES = /(?<=')[^'\r\n]{1,200}(?=')|(?<=")[^"\r\n]{1,200}(?=")/;
const ARGUMENT = pattern()`["']? ( ${IN_QUOTES} | (?<!["'])[^\s"'\`;|\\-][^\s"'\`;|\\]{0,200} )`;
const AFTER_USER = pattern()`["']? [\w.@\\/$-]{0,60} [:%] ( ${DICEWARE}(?=["']) | [^\s"'\`\\]{1,200} )`;
const HEADER_VALUE = /[\w.~+/=%:|!@#$-]+/;

/** An argument of one of some commands. The search ends at the next such command, so that it stays linear. */
function command(names: string, lead: RegExp, value = ARGUMENT): SyntaxRule {
  const name = pattern()`\b ${anyOf(names)}`;
  const between = pattern()`(?: (?!${name}\b) [^\n|;] | \\\r?\n ){0,300}?`;
  return rule(names, Proof.None, then`(?<=${name}) (?:\.exe)? (?=[ "']) ${between} [ "'] ${lead} ${value}`);
}

const COMMANDS = [
  command('mysql mysqldump mysqladmin mariadb 7z 7za rar unrar', /-p/),
  command('sshpass mongo mongosh mongodump mongorestore twine login', /-p"?,? ?/),
  command('redis-cli valkey-cli', /-a"?,? /),
  command('ldapsearch ldapadd ldapmodify ldapwhoami', /-w /),
  command('sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool', /-P ?/),
  command('openssl', /-[kK] |-pass(?:in|out|word)? pass:/),
  command('ssh-keygen', /-[NP] /),
  command('htpasswd', /-\w{0,3}b\w{0,3} (?:[\w./-]{1,80} ){1,2}(?=\S{1,200}(?:$|[\r\n]))/),
  command('rabbitmqctl', /(?:add_user|change_password) \S{1,40} /),
  command('curl http https smbclient', /(?:-[uUa]|--(?:proxy-)?user|--auth)(?:"?,? |=)?/, AFTER_USER),
  command('sqlplus sqlldr expdp impdp rman', /\w{1,30}\//, /([^\s@"']{1,100})/),
  command('secret secrets', /--body |-b |--from-literal[= ]["']?(?!user|host)[\w.-]{1,60}=/),
  command('net', /\/user:\S{1,60} (?![/*])/),
  rule('auth pass', Proof.Mixed, then`(?<=\bAUTH|>[ ]PASS) "?[ ]"? ([^\s"'\\]{1,200}) (?="?(?:[\r\n]|$))`),
  rule('convertto-securestring', Proof.None, then`[ ] (?:-String[ ])? ${ARGUMENT}`),
  // echo … | docker login --password-stdin
  rule(
    'echo printf',
    Proof.None,
    then`[ ] (?:-n[ ])? ["']? (?:\w{1,30}:)? ([^\s"']{1,200})
      (?=["']? [ ]? \| [^\n|]{0,100} (?:-stdin|passwd|sudo[ ]-S|--with-token))`,
  ),
];

/** The host that a request goes to must stay visible, whatever its path holds. */
const HOST_AND_PATH = /@[\w-]{1,60}\.[\w.:-]{2,60}[/?#\\]/;

const ADDRESSES = [
  // scheme://user:password@host, where the password may hold an unescaped @ or /
  rule(
    '://',
    Proof.None,
    then`[^\s:/"'<>]{0,100} : (?!\d{1,5}[/?](?:[a-z_]{2}|@|\w{0,40}[/=.])) ((?:(?!${HOST_AND_PATH})[^\s"'\`/]|\/(?!\/)){1,300}) (?=@[\w$[{%<-])`,
  ),
  // scheme://token@host, which covers a Sentry DSN
  rule('://', Proof.Random, then`([\w.%~+=-]{16,300}) (?=(?::[\w-]{0,40})?@[\w$[{-])`),
  // Oracle's user/password@host
  rule(':thin: :oci: connect', Proof.None, then`(?:[ ]|\(["'])? \w{1,30} \/ ([^\s@"']{1,100}) (?=@)`),
  // Go's user:password@tcp(host)
  rule('@tcp( @unix(', Proof.None, then`(?<=\w:([^\s:"'\`]{1,100})@\w{3,4}\()`),
  rule('code= signature= ticket= appid= jsessionid=', Proof.Opaque, then`(?<=[?&;]\w{4,10}=) ([\w%+/=.~-]{16,2000})`),
  // Webhooks and endpoints whose address is the credential.
  rule('hooks.slack.com/', Proof.Random, then`[a-z]{1,12} \/ ([\w/]{20,200})`),
  rule('/webhooks/', Proof.Random, then`\d{1,30} \/ ([\w-]{20,200})`),
  rule(
    '/incomingwebhook/ /v2/hook/ /hooks/catch/ /hooks/ /with/key/ hc-ping.com/ /send?key= infura.io/v3/ alchemy.com/v2/',
    Proof.Random,
    then`([\w-]{6}[\w/-]{6,300})`,
  ),
];

const HEADERS = [
  rule(
    'bearer basic ssws splunk geniekey ntlm negotiate',
    Proof.Random,
    then`[ ]{1,4} (?:["'][ ]?\+[ ]?["'])? (${HEADER_VALUE})`,
  ),
  rule(
    'authorization',
    Proof.Mixed,
    anyCase`["'\]]{0,2} [ ]? [:=,] >? [ ]{0,4} ["'\`]? [a-z][\w-]{1,20} [ ] (?!\w{1,20}=["\w]) (${HEADER_VALUE})`,
  ),
  rule('signature= response=', Proof.Random, then`(?<=(?:,[ ]?|oauth_)\w{8,9}=) "? ([\w%+/=]{16,300})`),
];

const SQL = [
  rule('identified', Proof.None, anyCase`[ ] (?:with[ ]\w{1,40}[ ])? by[ ] ['"] (${IN_QUOTES})`),
  rule('identified', Proof.Mixed, anyCase`(?<=\b(?:user|to)[ ]\S{1,60}\s{1,20}\w{10}) [ ]by[ ] (\w[\w\#$!@]{1,60})`),
  rule(
    'password',
    Proof.None,
    then`(?<=\bPASSWORD|(?:with|WITH|login|encrypted)[ ]password) (?:[ ]FOR[ ]\S{1,80}[ ]?=)? [ (] ['"] (${IN_QUOTES})`,
  ),
];

const SKIPPED = /(?:[^,(){}\n]|\([^()\n]{0,80}\)|\{[^{}\n]{0,200}\}){1,120},\s{0,40}/;
const FIELD = /passw(?:or)?d|\b(?:pass|pwd)\b/;
const STRING = pattern()`${WRAPPER} ["'] (${IN_QUOTES})`;

/** The place of these arguments says that they are secret, so they need not look like a password. */
const CALLS = [
  // The last one, after a user or a network.
  rule(
    `auth login logon signin credential credentials credentials::new authenticate authentication authenticationtoken basic
      connection password pdo wifi.begin wlan.connect`,
    Proof.Mixed,
    then`(?:[ ]?=[ ]?)? \( \s{0,40} ${SKIPPED}{1,2}? ${STRING} (?=["'] (?:\.\w{1,12}\(\))? \s{0,40} \))`,
  ),
  // The one after a database's usual user.
  rule(
    `root" root' admin" admin' user" user' "sa" 'sa' postgres" postgres'`,
    Proof.Mixed,
    anyCase`(?=,) (?<=(?:new[ ][\w.\\]{1,40}|connect)\([^()[\]{}]{1,200}) ,\s{0,40} ${STRING} (?<=[^\s:/]{8}) (?=["'])`,
  ),
  // What is typed into a password's field.
  rule(
    '.type( .fill( .sendkeys( .send_keys( .setvalue( .settext( .typetext(',
    Proof.Mixed,
    anyCase`(?: (?<=${FIELD}[^\s;.]{0,30}\.\w{4,9}\() | [^,\n]{0,60}?${FIELD}[^,\n]{0,30},[ ] ) ${STRING} (?=["']\))`,
  ),
  // A key, which comes second.
  rule(
    'jwt.sign jwt.verify jwt.encode jwt.decode jwt::encode createhmac',
    Proof.None,
    then`\( \s{0,40} ${SKIPPED} ${STRING}`,
  ),
];

const OTHERS = [
  // These keys are so short that some read as words by chance.
  rule(
    'akia abia asia ltai akid npg_',
    Proof.None,
    then`(?<=(?<![A-Za-z0-9/]|\w\+)(?=(A[KB]IA[A-Z0-9]{16}|ASIA(?=[A-Z]{0,11}\d)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,20}|AKID[A-Za-z0-9]{13,20}|npg_[A-Za-z0-9]{12})(?![A-Za-z0-9])).{4}) [A-Za-z0-9]+`,
  ),
  // auth: "user:password"
  rule(
    'auth credentials creds userpwd',
    Proof.Mixed,
    then`["']? [ ]?[:=,][ ]? ["']? [\w.@-]{1,60} : ([^\s"'\`,;:/\\]{1,200})`,
  ),
  // A plain `key` takes its meaning from its section.
  rule(
    'jwt jwtsettings encryption signing',
    Proof.Mixed,
    anyCase`"?: [ ]?\{? \s{1,40} (?:"?\w{1,30}"?:[ ][^\n{}]{1,80}\n[ ]{1,40}){0,4}? "?key"?:[ ] ["']? (${IN_QUOTES} | [^\s"']{1,200}(?=[\r\n]|$))`,
  ),
  // A user of Redis, of pgbouncer, and of a mail relay
  {
    keywords: [' >'],
    proof: Proof.None,
    regex: then`(?<=(?:^|\n|\s)(?:user|SETUSER|setuser)[ ]\S{1,60}[ ](?:\S{1,60}[ ]){0,9}>) (?<=[ ]on[ ].{0,200}) ([^\s"']{1,200})`,
  },
  {
    keywords: ['" "'],
    proof: Proof.None,
    regex: then`(?<=(?:^|\n)[+-]?"[\w.@-]{1,60}"[ ]") ([^"\s]{1,200}) (?="(?:[ ]"")?[ ]{0,9}(?:[\r\n]|$))`,
  },
  rule(
    ':25 :465 :587 :2525 :submission .com] .net] .org] .com .net .org',
    Proof.None,
    then`[ \t]{1,40} (?<=(?:^|\n)[+-]?\[?[\w-]{1,60}\.[\w.-]{2,80}\]?(?::\w{2,10})?[ \t]{1,40}) [\w.@+-]{1,80} : ([^\r\n]{1,200})`,
  ),
  // A user of a JAAS login module
  rule('user_', Proof.None, then`(?=[\w-]{1,60}=") (?<=LoginModule[ ][^;]{1,1000}) [\w-]{1,60} =" (${IN_QUOTES})`),
  // The scheme of a password that is not hashed
  rule('{noop} {plain} {cleartext}', Proof.None, then`([^\s"'\`,:<]{1,200})`),
  // ODBC's braces
  rule('password={ pwd={', Proof.Mixed, then`([^\s{}]{1,200}) (?=\};)`),
  // A line of .pgpass
  rule(':5432: :5433: :6432: :*:', Proof.None, then`[\w*-]{1,60} : [\w*.@-]{1,60} : ([^\s"']{1,200})`),
  // The private parts of a key in JWK and in .NET's XML
  rule('"d" "p" "q" "dp" "dq" "qi" "k"', Proof.Opaque, then`[ ]?:[ ]?" ([\w-]{22}[\w-]*) (?=")`),
  rule('<d> <p> <q> <dp> <dq> <inverseq>', Proof.Opaque, then`(?<=[DPQ]>) ([A-Za-z0-9+/]{40}[A-Za-z0-9+/=]*)`),
];

export const RULES: SyntaxRule[] = [...COMMANDS, ...ADDRESSES, ...HEADERS, ...SQL, ...CALLS, ...OTHERS];
