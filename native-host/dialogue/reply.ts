// What a model's reply means. Lenient on form, strict on meaning: asking again costs a message.
// Findings count wherever they stand in the reply, and it approves only if every conclusion in it does.
import { paragraphs } from '../../shared/text.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { type Claim, claimOf, distinctClaims, isWholeFinding, statementsIn, textOf } from './claims.ts';
import { findObjects, type FoundObject, type JsonObject } from './marked-json.ts';

export type { Claim };

export type ModelReply = {
  text: string;
  /** The reply without its JSON. */
  prose: string;
  /** Also those of a reply that is otherwise of no use. */
  claims: Claim[];
  /** It concludes that changes are needed, in whatever form. */
  objects?: boolean;
} & (
  | { type: 'verdict'; fixed: string[]; withdrawn: string[] }
  | { type: 'evidence'; requests: unknown[] }
  | { type: 'prose' | 'malformed' | 'invalid'; problem: SafeText }
);

type Asked = {
  marker: string;
  /** The messages of the dialogue so far. */
  sent?: string[];
  openIds?: string[];
};

const APPROVING = /^(?:APPROVED?|LGTM)(?: WITH (?:MINOR )?(?:COMMENTS|NITS|SUGGESTIONS))?$/;
const OBJECTING = /^(?:CHANGES? (?:REQUESTED|REQUIRED|NEEDED)|(?:REQUEST(?:ED)?|NEEDS) CHANGES?|REJECT(?:ED)?)$/;

export function parseReply(
  { text, marked }: { text: string; marked?: boolean },
  { marker, sent = [], openIds = [] }: Asked,
): ModelReply {
  const found = findObjects(text, marker);
  const isQuoted = quotationTest(text, sent);
  const last = found.marked ?? (marked ? closingObject(text, found.unmarked, isQuoted) : undefined);
  const others = found.outermost.filter((each) => each !== last);
  // The other attempts at a conclusion: drafts, second thoughts, and those that broke off.
  const drafts = others.filter(
    (each) => each.object.marker === marker || (found.unmarked.includes(each) && !isQuoted(each)),
  );
  const elsewhere = others.flatMap((each) => {
    const { claims } = statementsIn(each.object, openIds);
    if (drafts.includes(each)) return claims;
    const findings = claims.filter(isWholeFinding);
    return findings.length > 0 && isQuoted(each) ? [] : findings;
  });
  const draftObjects = drafts.some(({ object }) => OBJECTING.test(verdictWord(object)));
  const isRated = ({ id = '', severity }: Claim): boolean => severity !== undefined || openIds.includes(id);
  const readable = (claims: Claim[]): Claim[] =>
    distinctClaims(claims.filter((claim) => isRated(claim) || claim.title || claim.detail));

  const unread = { text, prose: text, claims: readable(elsewhere), objects: draftObjects };
  if (!last) return { type: 'prose', problem: safe`it holds no JSON object with its message's marker`, ...unread };
  if (last === 'broken') return { type: 'malformed', problem: safe`its JSON is malformed`, ...unread };

  const {
    marker: _,
    verdict: _verdict,
    findings,
    evidence,
    fixed: _fixed,
    withdrawn: _withdrawn,
    ...rest
  } = last.object;
  const said = statementsIn(last.object, openIds);
  const claims = readable([...elsewhere, ...said.claims]);
  const words = Object.values(rest)
    .flat()
    .filter((value) => typeof value === 'string');
  const read = { text, prose: paragraphs(proseAround(text, last), ...words), claims };

  // A verdict beside a wish to see more is not final.
  if (Array.isArray(evidence) && evidence.length > 0)
    return { type: 'evidence', requests: evidence, objects: draftObjects, ...read };
  const word = verdictWord(last.object);
  const holdsMore = Object.values(rest).some(
    (value) => typeof value === 'object' && Object.keys(value ?? {}).length > 0,
  );
  // Beside a P0 or P1, whatever word is used can only be an objection.
  const isOtherObjection = !holdsMore && said.claims.some(isGrave) && word !== '' && !APPROVING.test(word);
  const lastObjects = OBJECTING.test(word) || isOtherObjection;
  const objects = lastObjects || draftObjects || elsewhere.some(isGrave);
  const invalid = (problem: SafeText): ModelReply => ({ type: 'invalid', problem, objects, ...read });

  if (!lastObjects && !APPROVING.test(word))
    return invalid(safe`its "verdict" is neither APPROVED nor CHANGES_REQUESTED`);
  // One finding may come without the list around it, and a list under another name.
  const isListed = findings
    ? Array.isArray(findings) || claimOf(findings, []).severity
    : said.claims.length > 0 || (!lastObjects && !holdsMore);
  if (!isListed) return invalid(safe`its "findings" is not a list`);
  if (!said.claims.every(isRated)) return invalid(safe`a finding has no "severity" from P0 to P3`);
  const isPlainApproval = ({ object, isWhole }: FoundObject): boolean =>
    isWhole && APPROVING.test(verdictWord(object)) && statementsIn(object, openIds).claims.every(isRated);
  if (!objects && !drafts.every(isPlainApproval)) return invalid(safe`it holds more than one conclusion`);

  const unlessUpheld = (ids: string[]): string[] =>
    [...new Set(ids)].filter((id) => !claims.some((claim) => claim.id === id));
  return {
    type: 'verdict',
    objects,
    fixed: unlessUpheld(said.fixed),
    withdrawn: unlessUpheld(said.withdrawn),
    ...read,
  };
}

const isGrave = ({ severity }: Claim): boolean => severity === 'P0' || severity === 'P1';

function verdictWord({ verdict }: JsonObject): string {
  return textOf(verdict)
    .toUpperCase()
    .replaceAll(/[\s_*.!-]+/g, ' ')
    .trim();
}

type IsQuoted = (found: FoundObject) => boolean;

/** An object that also stands in the code under review may be a quotation. */
function quotationTest(text: string, sent: string[]): IsQuoted {
  const letters = (each: string): string => each.replaceAll(/[^a-z]/gi, '');
  const code = sent.map((message) => letters(message.replaceAll(/^\{"marker": <marker>.*/gm, '')));
  return ({ start, end }) => code.some((message) => message.includes(letters(text.slice(start, end))));
}

/** The marker on the last line vouches for an object that lacks it, but only for the one object that ends the reply. */
function closingObject(text: string, [only, another]: FoundObject[], isQuoted: IsQuoted): FoundObject | undefined {
  if (!only?.isWhole || another || !/^[\s`~]*$/.test(text.slice(only.end))) return undefined;
  const followsAttempt = /["'”](?:verdict|evidence)["'”]\s*:/.test(text.slice(0, only.start));
  return followsAttempt || isQuoted(only) ? undefined : only;
}

function proseAround(text: string, { start, end }: FoundObject): string {
  const [before, after] = [text.slice(0, start).trimEnd(), text.slice(end).trimStart()];
  const lastLine = before.lastIndexOf('\n') + 1;
  const fence = /^ *(`{3,}|~{3,})\w*$/.exec(before.slice(lastLine))?.[1];
  const outside =
    fence && after.startsWith(fence) ? [before.slice(0, lastLine), after.slice(fence.length)] : [before, after];
  return outside
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n');
}
