// How a value stands in its statement, read from the text around it in any language.
import { pattern } from './patterns.ts';
import type { Span } from './span.ts';

export type Placement = {
  /** The word that leads to the value: a key, a flag or what is called. */
  name: string;
  /** What stands between the name and the value. */
  joint: string;
  /** The words of its statement, and of the lines that it is nested in. */
  statement: string;
  /** What leads up to it on its line. */
  lead: string;
  /** The lines that it is nested in. */
  openers: string[];
  /** It is a whole string, setting or word. */
  isWhole: boolean;
  /** It is given to a call, or to a flag of a command. */
  isArgument: boolean;
  /** It comes after another argument, as a password after its user. */
  isLater: boolean;
  /** As in `user:VALUE@host`, or in `host, port, user, VALUE`. */
  hasHost: boolean;
  /** It ends its line, as a variable's value or a command's last word. */
  isSetting: boolean;
};

const REACH = { before: 300, after: 60, lines: 6 };
const OWN_NAME =
  /((?:checksum\/)?[\w.-]{1,60})["'\]]{0,2}(\s{0,9}(?:[:=!]=?=?|=>|\()\s{0,9}[[{]?|[ \t]{1,9}|[/@#])\w?["'`]?$/;
const IN_CALL = /[\w)]\((?:[^()]*,)?\s*\w?["'`](?:[\w.-]{8,40}:)?$/;
const AFTER_FLAG = /\s(?:--?|\/)[A-Za-z][\w-]*[ =:]["']?$/;
const AFTER_ANOTHER = /(?:,\s*(?:\w{1,9}\()?\w?["'`]|\w[:,/]|\s\/ ["'`]?|\s[-/]\w[ :]?["']?|@[\w.]+["']?\W{1,3}["']?)$/;
const AFTER_HOST_AND_USER = pattern()`
  (?: (?:\b(?:url|host|dsn) | \.(?:com|net|org|io|local|internal)["'] | \.\d{1,3}\.\d{1,3}["'] | ["'],[ ]\d{3,5}) ,[ ] ["'][a-z][\w.-]{1,30}["'] ,[ ]["']
    | \.\d{1,3}\.\d{1,3} [ :]\d{2,5} [ :][a-z]\w{1,30} [ :] ) $`;
/** A password may stand on the line after the one that asks for it. */
const PROMPT = /pass(?:word|phrase)(?=[:"') \r]*$)/i;
const ANSWERS = /\b(?:send|write)\w*\W{1,4}$/;

const depthOf = (line: string): number => line.search(/\S|$/);

/** Splits names into their words. */
export const apart = (names: string): string => names.replaceAll(/_|(?<=[a-z\d])(?=[A-Z])/g, ' ');

/** The last secret that was found, and the lines that it is nested in. */
export type Sibling = { end: number; openers: string[] };

export function placementOf(text: string, span: Span, isQuoted: boolean, sibling?: Sibling): Placement {
  const above = text.slice(Math.max(span.start - REACH.before, 0), span.start).split('\n');
  const before = above.pop()!;
  const after = /^[^\n]*/.exec(text.slice(span.end, span.end + REACH.after))![0];
  const isAlone = /^[\s"'`+-]*$/.test(before);
  const lead = `${isAlone && /[,([\\]\s*$/.test(above.at(-1) ?? '') ? above.at(-1) : ''}${before}`.slice(-100);
  const [, name = '', joint = ''] = OWN_NAME.exec(before.slice(-100)) ?? [];
  // A long list's first line is out of reach, so each item hands it on to the next.
  const follows =
    sibling &&
    !isAlone &&
    span.start - sibling.end <= before.length + (above.at(-1)?.length ?? 0) &&
    depthOf(above.at(-1) ?? '') === depthOf(before) &&
    depthOf(before) > 0;
  const openers = follows ? sibling.openers : openingLines(above.slice(-REACH.lines), before, isAlone);
  const prompt = isAlone || ANSWERS.test(before) ? PROMPT.exec(above.slice(-2).join(' ').slice(-40))?.[0] : '';
  return {
    name,
    joint,
    lead,
    openers,
    statement: apart([...openers, prompt, before, after].join(' ').replaceAll(/https?:\/\/\S*/g, '')),
    isWhole:
      isQuoted ||
      (/(?:^|\s|^\s*[\w.-]+[=:])$/.test(before) && /^(?:\s|[,.]?$)/.test(after)) ||
      (/[[(>]$/.test(before) && /^[\])<]/.test(after)),
    isArgument: IN_CALL.test(lead) || AFTER_FLAG.test(lead),
    isLater: AFTER_ANOTHER.test(lead),
    hasHost: (before.endsWith(':') && /^!?@[\w-]+[.:]/.test(after)) || AFTER_HOST_AND_USER.test(lead),
    isSetting:
      !isQuoted && /(?:[A-Z]{3}[=:] ?|\w )$/.test(before) && !/[a-z]{2}[,.] /.test(before) && after.trim() === '',
  };
}

const OPENS_FUNCTION = /\)\s*(?:[{:]|=> \{)\s*$|\b(?:class|func|fun|fn|def)\b/;

/** The lines that open the list, the map or the section of a line, and for a value alone the one that announces it. */
function openingLines(above: string[], line: string, isAlone: boolean): string[] {
  const found: string[] = [];
  let depth = isAlone ? Infinity : depthOf(line);
  for (const each of above.toReversed()) {
    if (!/[([{:|\\]\s*$|^\[\w+\]\s*$/.test(each) || (depthOf(each) >= depth && !/^\[|\\\s*$/.test(each))) continue;
    // A function's or a class's name says little of a value in it.
    if ((!isAlone && OPENS_FUNCTION.test(each)) || found.push(each) === 2) break;
    depth = depthOf(each);
  }
  return found;
}
