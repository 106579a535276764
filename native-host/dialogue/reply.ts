// What a model's reply means. Lenient on form, strict on meaning: asking again costs a message.
// Findings count wherever they stand in the reply, and it approves only if every conclusion in it does.
import { paragraphs } from '../../shared/text.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { type Claim, claimOf, distinctClaims, isWholeFinding, statementsIn, textOf } from './claims.ts';
import { findObjects, type FoundObject, type JsonObject } from '../models/marked-json.ts';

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

const KNOWN_FIELDS = new Set(['marker', 'verdict', 'findings', 'evidence', 'fixed', 'withdrawn']);
const APPROVING = /^(?:APPROVED?|LGTM)(?: WITH (?:MINOR )?(?:COMMENTS|NITS|SUGGESTIONS))?$/;
const OBJECTING = /^(?:CHANGES? (?:REQUESTED|REQUIRED|NEEDED)|(?:REQUEST(?:ED)?|NEEDS) CHANGES?|REJECT(?:ED)?)$/;

/** The JSON objects of a reply, by what they count for. */
type Attempts = {
  /** The one that concludes the reply. */
  last?: FoundObject | 'broken';
  /** The other attempts at a conclusion: drafts, second thoughts, and those that broke off. */
  drafts: FoundObject[];
  /** The findings that stand outside the last one. */
  elsewhere: Claim[];
};

export function parseReply(answer: { text: string; marked?: boolean }, asked: Asked): ModelReply {
  const { text } = answer;
  const { openIds = [] } = asked;
  const { last, drafts, elsewhere } = findAttempts(answer, asked);
  const hasObjectingDraft = drafts.some(({ object }) => OBJECTING.test(verdictWord(object)));

  const unread = { text, prose: text, claims: readable(elsewhere, openIds), objects: hasObjectingDraft };
  if (!last) return { type: 'prose', problem: safe`it holds no JSON object with its message's marker`, ...unread };
  if (last === 'broken') return { type: 'malformed', problem: safe`its JSON is malformed`, ...unread };

  const { object } = last;
  const said = statementsIn(object, openIds);
  const claims = readable([...elsewhere, ...said.claims], openIds);
  const read = { text, prose: paragraphs(proseAround(text, last), ...remarksIn(object)), claims };

  // A verdict beside a wish to see more is not final.
  if (Array.isArray(object.evidence) && object.evidence.length > 0)
    return { type: 'evidence', requests: object.evidence, objects: hasObjectingDraft, ...read };

  const objects = isObjection(object, said.claims) || hasObjectingDraft || elsewhere.some(isGrave);
  const problem = faultOfVerdict(object, said.claims, openIds);
  if (problem) return { type: 'invalid', problem, objects, ...read };
  if (!objects && !drafts.every((draft) => isPlainApproval(draft, openIds)))
    return { type: 'invalid', problem: safe`it holds more than one conclusion`, objects, ...read };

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

function findAttempts(
  { text, marked }: { text: string; marked?: boolean },
  { marker, sent = [], openIds = [] }: Asked,
): Attempts {
  const found = findObjects(text, marker);
  const isQuoted = quotationTest(text, sent);
  const last = found.marked ?? (marked ? closingObject(text, found.unmarked, isQuoted) : undefined);
  const others = found.outermost.filter((each) => each !== last);
  const drafts = others.filter(
    (each) => each.object.marker === marker || (found.unmarked.includes(each) && !isQuoted(each)),
  );
  const elsewhere = others.flatMap((each) => {
    const { claims } = statementsIn(each.object, openIds);
    if (drafts.includes(each)) return claims;
    const findings = claims.filter(isWholeFinding);
    return findings.length > 0 && isQuoted(each) ? [] : findings;
  });
  return { last, drafts, elsewhere };
}

/** Why this object is no verdict, if it is none. `claims` are its own. */
function faultOfVerdict(object: JsonObject, claims: Claim[], openIds: string[]): SafeText | undefined {
  if (!isObjection(object, claims) && !APPROVING.test(verdictWord(object)))
    return safe`its "verdict" is neither APPROVED nor CHANGES_REQUESTED`;
  if (!listsFindings(object, claims)) return safe`its "findings" is not a list`;
  if (!claims.every((claim) => isRated(claim, openIds))) return safe`a finding has no "severity" from P0 to P3`;
  return undefined;
}

function isObjection(object: JsonObject, claims: Claim[]): boolean {
  const word = verdictWord(object);
  if (OBJECTING.test(word)) return true;
  // Beside a P0 or P1, whatever word is used can only be an objection.
  return word !== '' && !APPROVING.test(word) && claims.some(isGrave) && !holdsUnknownData(object);
}

/** One finding may come without the list around it, and a list under another name. A bare approval needs none. */
function listsFindings(object: JsonObject, claims: Claim[]): boolean {
  const { findings } = object;
  if (findings) return Array.isArray(findings) || claimOf(findings, []).severity !== undefined;
  return claims.length > 0 || (!isObjection(object, claims) && !holdsUnknownData(object));
}

function isPlainApproval({ object, isWhole }: FoundObject, openIds: string[]): boolean {
  const { claims } = statementsIn(object, openIds);
  return isWhole && APPROVING.test(verdictWord(object)) && claims.every((claim) => isRated(claim, openIds));
}

/** The values of the fields that no message asks for. */
function unknownValues(object: JsonObject): unknown[] {
  return Object.entries(object).flatMap(([name, value]) => (KNOWN_FIELDS.has(name) ? [] : [value]));
}

function remarksIn(object: JsonObject): string[] {
  return unknownValues(object)
    .flat()
    .filter((value) => typeof value === 'string');
}

/** A list or an object of unknown meaning may hold objections. */
function holdsUnknownData(object: JsonObject): boolean {
  return unknownValues(object).some((value) => typeof value === 'object' && Object.keys(value ?? {}).length > 0);
}

function readable(claims: Claim[], openIds: string[]): Claim[] {
  return distinctClaims(claims.filter((claim) => isRated(claim, openIds) || claim.title || claim.detail));
}

/** An open finding keeps the severity that it has. */
const isRated = ({ id = '', severity }: Claim, openIds: string[]): boolean =>
  severity !== undefined || openIds.includes(id);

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
