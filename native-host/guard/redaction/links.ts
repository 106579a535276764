import { pattern } from './patterns.ts';
import { DICEWARE, Proof } from './values.ts';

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
const TAKES_VALUE = /useState|ref|signal|Field|crypt|md5|MD5|sha\d{1,3}|hash(?:Sync|pw|Password)?|encode|secret|of/;
const SETS_OR_DEFAULTS = /define|(?<!errors)\.put|[gsS]etenv|[gs]etProperty|environ\.get|\benv|ENV\.fetch/;
/** The name is a flag, or has at most a tool's command or settings before it on its line. */
const LEADS_LINE = pattern()`(?<= [\s"'[][-/][\w-]{1,60} | (?: (?:^|\n)[+\#>-]?[ \t]{0,40} | \b(?:ENV|ARG|SetEnv|setx?|define|(?:login|machine)[ ](?!and[ ]|or[ ])\S{1,40}|\w{1,30}[_-]\w{1,30})[ \t]{1,20} ) [\w.-]{1,80} )`;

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
    regex: link`[ ]\{[ ]get;[\w ;]{0,20}\}[ ]=[ ] | [ ]by[ ]lazy[ ]\{[ ] | \{(?=") | \( (?<=(?:(?:[sS]et|[wW]ith)\w{0,20}P|(?:set_|\.)p)assword\()`,
    quoted: Proof.None,
  },
  // password = useState("…"), and other calls that take a value rather than the name of one.
  {
    regex: link`(?:${TYPE}|\])? [ ]?[:=][ ]? (?:await[ ])? (?:\w{1,20}\.){0,3} ${TAKES_VALUE} \( (?:default[ ]?=[ ]?)?`,
    quoted: Proof.Mixed,
  },
  // password = read(…) ?? "…", and password: string().default("…")
  {
    regex: link`${CLOSE} [ ]?[:=][ ] [\w.$]{1,60} (?:[([][^()[\]\n]{0,60}[)\]][\w.]{0,30}){0,4} (?:[ ](?:\|\||\?\?|or)[ ] | (?<=\.default)\()`,
    quoted: Proof.Mixed,
  },
  // env.PASSWORD ?? "…"
  { regex: link`${CLOSE} ${SPACE} (?:\|\||\?\?|\?:|or\b|\.unwrap_or\(|\.orElse\() ${BREAK}`, quoted: Proof.None },
  // <password>…</password>, and <key>Password</key><string>…</string>
  {
    regex: link`
      (?: <\/\w{1,12}> ${BREAK} <(?:string|value) | ["']? (?:[ ][\w:]{1,20}="[^"<>]{0,40}"){0,3} ) > ${BREAK}
      (?:<value>)? (?:<!\[CDATA\[)? (?=(?:[^<>\s]{1,2000}|${DICEWARE})\s{0,80}(?:<\/|(?<=\]\])>))`,
    quoted: Proof.None,
    bare: Proof.None,
  },
  // getenv("PASSWORD", "…"), define("PASSWORD", "…")
  { regex: link`["'] , (?<=${SETS_OR_DEFAULTS}\([ ]?["'][\w.]{1,80}["'],) [ ]?`, quoted: Proof.None },
  // The same for any other call, and password.equals("…")
  {
    regex: link`["'] ${SPACE} , ${FIRST_ARGUMENT} ${BREAK} (?:default[ ]?=[ ]?)? | \( (?<!(?:get|load|find|read)\w{0,30}\() ${BREAK} (?=\w{0,2}["'\`])`,
    quoted: Proof.Mixed,
  },
  // set :password, "…", let(:password) { "…" }, and {password, <<"…">>}
  { regex: link`(?:,[ ](?:<<)?|\)[ ]\{[ ]) (?<=(?:[ (]:|\{)\w{1,60}\W{2,4})`, quoted: Proof.Mixed },
  // The password is …
  {
    regex: link`
      [ ] (?:for[ ][\w. -]{1,30}?[ ])? (?:is|was|to|set[ ]to) (?:[ ]now)? :? [ ]
      | [ ]? (?:就?是|为|為|设置?[为成]|改[为成]|は) [:：]? [ ]? | (?<=[\u3000-\uffff])`,
    quoted: Proof.Mixed,
    bare: Proof.Mixed,
  },
  // | password | … |, but not a pipe or a template's filter.
  {
    regex: link`${CLOSE} [ ]{1,60} [|│] (?<=[|│][\w \`*-]{1,120}.) [ ]{1,60} (?=(?:\S{1,200}|${DICEWARE})[ ]{1,60}[|│])`,
    quoted: Proof.Mixed,
    bare: Proof.Mixed,
  },
  // #define PASSWORD "…". What follows $PASSWORD is another argument.
  { regex: link`["']? [ \t] (?<!\$\w{1,40}["']?.) ${SPACE}`, quoted: Proof.None },
  // --password …, requirepass …. In a sentence, a mere space joins nothing.
  {
    regex: link`
      (?= [ \t"'\r\n] ) ${LEADS_LINE} (?: ["']? [ \t] ${SPACE} (?![=: \t-] | [@:]?[a-z][\w.-]{0,30}=[^=\s])
      (?: (?<=-\w{1,40}[ ]) \\\r?\n${SPACE})? | \r?\n ${SPACE} -[ ] )`,
    quoted: Proof.None,
    bare: Proof.Mixed,
  },
  // A temporary password is generated for root: …
  { regex: link`(?<=assword) [ ] (?:is|was|for) [\w@.() -]{0,50} :[ ]`, quoted: Proof.Random, bare: Proof.Random },
];
