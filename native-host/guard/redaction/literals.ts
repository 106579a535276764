import { isNoise } from './look-alikes.ts';
import { endOf, matchAt, pattern } from './patterns.ts';
import { DICEWARE, isDiceware } from './values.ts';

export type Literal = { value: string; start: number; end: number; quoted: boolean };

/** Calls and prefixes that only wrap a string, unlike `getenv("NAME")` or `translate("label")`. */
export const WRAPPER = pattern()`
  (?: (?:new[ ])? (?: \[\]byte | Some | String(?:::from)? | \w{0,12}Secret(?:Str|String|::new)? | Buffer\.from | str | bytes
    | aws\.String | sensitive | Encoding\.\w{4,7}\.GetBytes | TextEncoder\(\)\.encode ) \( ){0,2} (?: [bruLN@] | u8 | rb | br | r\# )?`;

const QUOTED = pattern('y')`
  ${WRAPPER} (?: """ | ''' | (?=["'\`“‘「]) )
  (?: (?<=""") ([^"\r\n]*) """ | (?<=''') ([^'\r\n]*) '''
    | " ( [^"\\\r\n]* (?:\\.[^"\\\r\n]*){0,99} ) " | ' ( [^'\\\r\n]* (?:(?:\\.|'')[^'\\\r\n]*){0,99} ) '
    | \` ([^\`\r\n]*) \` | [“‘「] ([^“‘「”’」\r\n]*) [”’」] )`;

export function readQuoted(text: string, position: number): Literal | undefined {
  const match = matchAt(QUOTED, text, position);
  if (!match) return undefined;
  const closer = match[1] !== undefined || match[2] !== undefined ? 3 : 1;
  const value = match[1] ?? match[2] ?? match[3] ?? match[4] ?? match[5] ?? match[6]!;
  const start = endOf(match) - closer - value.length;
  return endsAnotherString(text, start - 1, value) ? undefined : { value, start, end: endOf(match), quoted: true };
}

/** In `"password=" + a + "&"` the quote after the name closes a string, and what follows it is code. */
function endsAnotherString(text: string, quote: number, value: string): boolean {
  if (!/^[\s+,;:.&%)\]}]/.test(value) || /^[\w+/]{24}[\w+/]*=*$/.test(value)) return false;
  const before = text.slice(Math.max(0, quote - 120), quote);
  return before.slice(before.lastIndexOf('\n') + 1).split(text[quote]!).length % 2 === 0;
}

/** A value ends at the next pair or command, though a password may hold the same punctuation. */
const NEXT_ITEM =
  /[;&,|](?:["'{[]|[A-Za-z_$][\w.-]{1,30}[=:]|[&|]?[a-z./]{2,30}(?:[ (\r\n]|$))|&amp;|\\[nrt"']|<\/|\/>|\*\//;
/** An address is no secret, but its parameters may be. */
const PARAMETER = /[?#][a-z_]{3,30}=/;
const BARE = pattern('y')`(?: (?!${NEXT_ITEM}|${PARAMETER}) [^\s"'\`\x00-\x1f\u2000-\uffff] ){1,200} [\w+/=.%-]*`;
const IN_QUERY = pattern(
  'y',
)`(?: (?!${NEXT_ITEM}|${PARAMETER}) [^\s"'\`&#<>\\)\x00-\x1f\u2000-\uffff] ){1,200} [\w+/=.%~:-]*`;
const IN_CONNECTION_STRING = /[^\s"'`;\x00-\x1f\u2000-\uffff]+/y;
/** A generated key is one value, whatever punctuation it holds, unless a command may follow it. */
const WHOLE_WORD = /[\w!@#$%^&*()=+-]{32,200}(?= *(?:[\r\n]|$))/y;
/** Words are one value only if nothing but a comment or the end of an element or a cell follows them. */
export const BARE_PHRASE = pattern('y')`${DICEWARE} (?= [ ]{0,40} (?:[\r\n]|$|<\/|[ ][\#;|]) )`;

/** Reads a value without quotes. `opener` is the character before its name. */
export function readBare(text: string, position: number, opener = ''): Literal | undefined {
  const regex = opener === '?' || opener === '&' ? IN_QUERY : opener === ';' ? IN_CONNECTION_STRING : BARE;
  const word = regex === BARE ? matchAt(WHOLE_WORD, text, position)?.[0] : undefined;
  if (word && isNoise(word)) return { value: word, start: position, end: position + word.length, quoted: false };
  const phrase = matchAt(BARE_PHRASE, text, position)?.[0];
  const run = phrase && isDiceware(phrase) ? phrase : matchAt(regex, text, position)?.[0];
  if (!run) return undefined;
  // The prefix of a token that documentation leaves out.
  if (run.includes('-...') || run.includes('_...')) return undefined;
  let length = run.length;
  while (length > 0 && ',;.:)]}>\\'.includes(run[length - 1]!) && !closesBracket(run, length)) length--;
  return { value: run.slice(0, length), start: position, end: position + run.length, quoted: false };
}

function closesBracket(run: string, length: number): boolean {
  const opening = '([{<'[')]}>'.indexOf(run[length - 1]!)];
  return opening !== undefined && run.includes(opening);
}
