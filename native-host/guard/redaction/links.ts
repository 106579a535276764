import { pattern } from './patterns.ts';
import { Proof } from './values.ts';

/** One way in which a language joins a name to its value. Each pattern starts where the name ends. */
export type Link = {
  regex: RegExp;
  /** The least proof that a quoted value needs. */
  quoted: Proof;
  /** The same for a value without quotes. Without it, such a value is code. */
  bare?: Proof;
};

const link = pattern('y');
const SPACE = /[ \t]{0,60}/;
const BREAK = /\s{0,80}/;
const CLOSE = /["'`”]?[\])]{0,2}\*{0,2}/;
const TYPE = /\??:[ ]?[&\w][\w .<>[\]|&'?]{0,40}?|[ ](?:As[ ])?(?:\[\]byte|[sS]tring|text)|\[\w{0,20}\]/;
const OPERATOR = /[=!]==?|=>|[:?+]?=|(?:\|\||\?\?)=|<-|->(?= )|[:：＝]/;
const FIRST_ARGUMENT = /(?<=(?:[({]\s{0,40}["']|["']-|\w ["']|&[\w.]{1,40}, ")[\w.:#-]{1,80}["'] {0,9},)/;
const SAME_THING =
  /(?<!(?:(?:\bi|_i|I)[dD]\b|[hH]ash|[sS][hH][aA]\d|[dD]igest|[fF]ingerprint|[cC]ommit|[pP]ublic).{0,20})/;
const FILLER = /[\w :.)<>[\]&?!]{0,32}/;
const TAKES_VALUE = /useState|ref|signal|Field|crypt|md5|MD5|sha\d{1,3}|hash(?:Sync|pw|Password)?|encode|secret|of/;
const SETS_OR_DEFAULTS = /define|(?<!errors)\.put|[gsS]etenv|[gs]etProperty|environ\.get|\benv|ENV\.fetch/;
const VALUE_FIELD = /["']?(?:android:)?(?:[vV]alue|content|default(?:Value)?|ParameterValue)["']?/;

export const LINKS: Link[] = [
  // password: string = "…"
  { regex: link`${TYPE} ${SPACE} = ${BREAK}`, quoted: Proof.None },
  // user, password = "ann", "…"
  { regex: link`(?=[ ]) (?<=\w,[ ][\w.]{1,40}) [ ]:?=[ ] (?:"[^"\n]{0,80}"|'[^'\n]{0,80}') ,[ ]`, quoted: Proof.Mixed },
  // ${PASSWORD:-…}
  { regex: link`:[-=] (?=[^\s}]{1,200}\})`, quoted: Proof.None, bare: Proof.None },
  // password = …, "password": …, **Password:** …
  {
    regex: link`${CLOSE} ${SPACE} ${OPERATOR} (?:\*\*[ ] | [ ](?:&\w{1,40}|!!str)[ ])? ${SPACE}`,
    quoted: Proof.None,
    bare: Proof.None,
  },
  // The same, with the value on the next line.
  { regex: link`${CLOSE} ${SPACE} ${OPERATOR} ${SPACE} [(\\]? \r?\n [+-]? ${SPACE}`, quoted: Proof.Mixed },
  // string Password { get; set; } = "…", password by lazy { "…" }, string password{"…"}, setPassword("…")
  {
    regex: link`[ ]\{[ ]get;[\w ;]{0,20}\}[ ]=[ ] | [ ]by[ ]lazy[ ]\{[ ] | \{(?=") | \( (?<=(?:[sS]et|[wW]ith)\w{0,20}Password\()`,
    quoted: Proof.None,
  },
  // password = useState("…"), and other calls that take a value rather than the name of one.
  {
    regex: link`(?:${TYPE}|\])? [ ]?[:=][ ]? (?:await[ ])? (?:\w{1,20}\.){0,3} ${TAKES_VALUE} \( (?:default[ ]?=[ ]?)?`,
    quoted: Proof.Mixed,
  },
  // env.PASSWORD ?? "…"
  { regex: link`${CLOSE} ${SPACE} (?:\|\||\?\?|\?:|or\b|\.unwrap_or\(|\.orElse\() ${BREAK}`, quoted: Proof.None },
  // name: PASSWORD, value: …, in Kubernetes, JSON and XML attributes.
  {
    regex: link`["']? ,? (?:(?:\r?\n [ ]{0,60}\#[^\n]{0,120})? \r?\n [^\n]{0,80}? [ \t] | \s{1,80}) ${VALUE_FIELD} ${SPACE} [:=] ${SPACE} | ", (?:"type":"\w{1,20}",)? ${VALUE_FIELD} :`,
    quoted: Proof.None,
    bare: Proof.None,
  },
  // variable "password" { default = "…" }
  { regex: link`" [ ] \{ [^{}]{0,200}? \bdefault ${SPACE} = ${SPACE}`, quoted: Proof.None },
  // <password>…</password>, and <key>Password</key><string>…</string>
  {
    regex: link`
      (?: <\/\w{1,12}> ${BREAK} <(?:string|value) | ["']? (?:[ ][\w:]{1,20}="[^"<>]{0,40}"){0,3} ) > ${BREAK}
      (?:<value>)? (?:<!\[CDATA\[)? (?=[^<>\s]{1,2000}\s{0,80}(?:<\/|(?<=\]\])>))`,
    quoted: Proof.None,
    bare: Proof.None,
  },
  // getenv("PASSWORD", "…"), define("PASSWORD", "…")
  { regex: link`["'] , (?<=${SETS_OR_DEFAULTS}\([ ]?["'][\w.]{1,80}["'],) [ ]?`, quoted: Proof.None },
  // The same for any other call, and password.equals("…")
  {
    regex: link`["'] ${SPACE} , ${FIRST_ARGUMENT} ${BREAK} (?:default[ ]?=[ ]?)? | \( ${BREAK} (?=\w{0,2}["'\`])`,
    quoted: Proof.Mixed,
  },
  // {password, "…"}
  { regex: link`,[ ] (?<=\{\w{1,40},[ ]) (?:<<)?`, quoted: Proof.Mixed },
  // …, "API_KEY", "…", which a list of names looks like too.
  { regex: link`["'] ,[ ]? (?:"(?="))?`, quoted: Proof.Opaque },
  // The password is …
  {
    regex: link`
      [ ] (?:for[ ][\w. -]{1,30}?[ ])? (?:is|was|to|set[ ]to) (?:[ ]now)? :? [ ]
      | [ ]? (?:就?是|为|為|设置?[为成]|改[为成]|は) [:：]? [ ]? | (?<=[\u3000-\uffff])`,
    quoted: Proof.Mixed,
    bare: Proof.Mixed,
  },
  // | password | … |, but not a template's filter.
  { regex: link`${CLOSE} [ ]{1,60} [|│] [ ]{1,60} (?![^\n{]{0,80}\}\})`, quoted: Proof.Mixed, bare: Proof.Mixed },
  // --password …, #define PASSWORD "…", requirepass …. What follows $PASSWORD is another argument.
  {
    regex: link`["']? [ \t] (?<!\$\w{1,40}["']?.) ${SPACE} (?![=: \t-] | [@:]?[a-z][\w.-]{0,30}=[^=\s]) (?:\\\r?\n${SPACE})? | \r?\n ${SPACE} -[ ]`,
    quoted: Proof.None,
    bare: Proof.Mixed,
  },
  // Password generated for root: …
  {
    regex: link`[ ] (?:[\d(]|is|was|for|of|used|value) [\w@.() -]{0,50} :[ ] ${SAME_THING} | （`,
    quoted: Proof.Random,
    bare: Proof.Random,
  },
  // apiKey = decode("…"), and whatever else leads on to a string that can be nothing but a key.
  { regex: link`[ ]?[:=(] ${FILLER} (?:[(={] ${FILLER}){0,2} (?=["'][^\s"']{16}) ${SAME_THING}`, quoted: Proof.Opaque },
];
