// What a model's reply means. Lenient on form, strict on meaning: asking again costs a message.
import type { Finding, Severity } from '../../shared/job.ts';
import { paragraphs } from '../../shared/text.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { findObjects, type FoundObject, type JsonObject } from './marked-json.ts';

/** A finding as the reviewer gave it. For one that is open already the id is enough, so any field may be empty. */
export type Claim = Pick<Finding, 'file' | 'line' | 'quote' | 'title' | 'detail'> & {
  id?: string;
  severity?: Severity;
};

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

const LONGEST_PATH = 1024;

const APPROVING = /^(?:APPROVED?|LGTM)(?: WITH (?:MINOR )?(?:COMMENTS|NITS|SUGGESTIONS))?$/;
const OBJECTING = /^(?:CHANGES? (?:REQUESTED|REQUIRED|NEEDED)|(?:REQUEST(?:ED)?|NEEDS) CHANGES?|REJECT(?:ED)?)$/;

const SEVERITIES: Record<Severity, RegExp> = {
  P0: /^(?:critical|blocker)$/,
  P1: /^(?:high|major|serious|important|error)$/,
  P2: /^(?:medium|moderate|warning)$/,
  P3: /^(?:low|minor|nit|nitpick|trivial|info|note|suggestion)$/,
};

export function parseReply(
  { text, marked }: { text: string; marked?: boolean },
  { marker, sent = [], openIds = [] }: Asked,
): ModelReply {
  const { marked: own, unmarked } = findObjects(text, marker);
  const found = own ?? (marked ? closingObject(text, unmarked, sent) : undefined);
  const unread = { text, prose: text, claims: [] };
  if (!found) return { type: 'prose', problem: safe`it holds no JSON object with its message's marker`, ...unread };
  if (found === 'broken') return { type: 'malformed', problem: safe`its JSON is malformed`, ...unread };

  const { marker: _, verdict, findings: given, evidence, fixed, withdrawn, ...others } = found.object;
  const word = textOf(verdict)
    .toUpperCase()
    .replaceAll(/[\s_*.!-]+/g, ' ')
    .trim();
  // One finding may come without the list around it.
  const findings = claimOf(given, []).severity ? [given] : given;
  // Findings and words under a name of the model's own count too.
  const strays = Object.entries(others)
    .flatMap(([name, value]) =>
      Array.isArray(value) && !/fixed|resolved|closed/i.test(name) ? [value as unknown[]] : [],
    )
    .filter((items) => items.some((item) => claimOf(item, []).severity))
    .flat();
  const items = [...(Array.isArray(findings) ? (findings as unknown[]) : []), ...strays];
  const idOf = (item: unknown): string | undefined => openId(textOf(fieldsOf(item).id ?? item), openIds);
  const closed = items.filter((item) => idOf(item) && /^(?:fixed|resolved)$/i.test(textOf(fieldsOf(item).status)));
  const listed = items.filter((item) => !closed.includes(item)).map((item) => claimOf(item, openIds));
  const isRated = ({ id = '', severity }: Claim): boolean => severity !== undefined || openIds.includes(id);
  const read = {
    text,
    prose: paragraphs(proseAround(text, found), ...Object.values(others).filter((value) => typeof value === 'string')),
    claims: listed.filter((claim) => isRated(claim) || claim.title || claim.detail),
  };

  // A verdict beside a wish to see more is not final.
  if (Array.isArray(evidence) && evidence.length > 0) return { type: 'evidence', requests: evidence, ...read };
  const holdsMore = Object.values(others).some(
    (value) => typeof value === 'object' && Object.keys(value ?? {}).length > 0,
  );
  // Beside a P0 or P1, whatever word is used can only be an objection.
  const isGrave = !holdsMore && listed.some(({ severity }) => severity === 'P0' || severity === 'P1');
  const objects = OBJECTING.test(word) || (isGrave && word !== '' && !APPROVING.test(word));
  const invalid = (problem: SafeText): ModelReply => ({ type: 'invalid', problem, objects, ...read });
  if (!objects && !APPROVING.test(word)) return invalid(safe`its "verdict" is neither APPROVED nor CHANGES_REQUESTED`);
  const isListed = Array.isArray(findings) || (!findings && (strays.length > 0 || (!objects && !holdsMore)));
  if (!isListed) return invalid(safe`its "findings" is not a list`);
  if (!listed.every(isRated)) return invalid(safe`a finding has no "severity" from P0 to P3`);
  const ids = [fixed, closed].flat().flatMap((item) => idOf(item) ?? []);
  return {
    type: 'verdict',
    objects,
    fixed: ids,
    withdrawn: [withdrawn].flat().flatMap((item) => idOf(item) ?? []),
    ...read,
  };
}

/**
 * The marker on the last line vouches for an object that lacks it, but only for the one object that ends the reply.
 * One that also stands in the code under review may be a quotation.
 */
function closingObject(text: string, unmarked: FoundObject[], sent: string[]): FoundObject | undefined {
  const [only] = unmarked;
  if (!only || !/^[\s`~]*$/.test(text.slice(only.end))) return undefined;
  const letters = (each: string): string => each.replaceAll(/[^a-z]/gi, '');
  const own = letters(text.slice(only.start, only.end));
  const before = /["'”](?:verdict|evidence)["'”]\s*:/.test(text.slice(0, only.start));
  const code = sent.map((message) => letters(message.replaceAll(/^\{"marker": <marker>.*/gm, '')));
  return before || unmarked.length > 1 || code.some((message) => message.includes(own)) ? undefined : only;
}

const openId = (id: string, openIds: string[]): string | undefined =>
  openIds.find((open) => open.toLowerCase() === id.trim().toLowerCase());

function claimOf(item: unknown, openIds: string[]): Claim {
  const fields = fieldsOf(typeof item === 'string' ? { id: item } : item);
  const id = textOf(fields.id).trim();
  const words = [fields.detail, fields.description, fields.message, fields.explanation, fields.fix, fields.suggestion];
  return {
    id: openId(id, openIds) ?? (id || undefined),
    severity: severityOf(fields.severity ?? fields.priority),
    file: textOf(fields.file ?? fields.path).slice(0, LONGEST_PATH),
    line: lineOf(fields.line) ?? null,
    quote: textOf(fields.quote),
    title: textOf(fields.title ?? fields.issue ?? fields.problem ?? fields.summary).trim(),
    detail: paragraphs(...words.map((each) => textOf(each).trim())),
  };
}

function fieldsOf(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null ? (value as JsonObject) : {};
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

function severityOf(value: unknown): Severity | undefined {
  const text = textOf(value).trim();
  const [only, another] = text.toUpperCase().match(/\bP\d+\b/g) ?? [];
  if (only) return !another && only in SEVERITIES ? (only as Severity) : undefined;
  return (Object.keys(SEVERITIES) as Severity[]).find((severity) => SEVERITIES[severity].test(text.toLowerCase()));
}

/** The first number of `12`, `"12"`, `"L12"`, `"12-14"` or `[12, 14]`. */
function lineOf(value: unknown): number | undefined {
  return Number(/^\s*L?(\d{1,9})\b/i.exec(textOf(value))?.[1]) || undefined;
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
