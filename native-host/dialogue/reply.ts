// What a model's reply means. Lenient on form, strict on meaning: asking again costs a message.
import type { Finding, Severity } from '../../shared/job.ts';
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
} & (
  | { type: 'verdict'; approves: boolean; fixed: string[] }
  | { type: 'evidence'; requests: unknown[] }
  | { type: 'prose' | 'malformed' | 'invalid'; problem: SafeText }
);

type Asked = {
  marker: string;
  /** The messages of the dialogue so far. */
  sent?: string[];
  openIds?: string[];
};

const APPROVING = /^(?:APPROVED?|LGTM)$/;
const OBJECTING = /^(?:CHANGES? (?:REQUESTED|REQUIRED|NEEDED)|(?:REQUEST(?:ED)?|NEEDS) CHANGES?|REJECT(?:ED)?)$/;

const SEVERITIES: Record<Severity, RegExp> = {
  P0: /^(?:critical|blocker)$/,
  P1: /^(?:high|major|serious)$/,
  P2: /^(?:medium|moderate)$/,
  P3: /^(?:low|minor|nit|trivial|info)$/,
};

export function parseReply(
  { text, marked }: { text: string; marked?: boolean },
  { marker, sent = [], openIds = [] }: Asked,
): ModelReply {
  const objects = findObjects(text, marker);
  const found = objects.marked ?? (marked ? closingObject(text, objects.unmarked, sent) : undefined);
  const unread = { text, prose: text, claims: [] };
  if (!found) return { type: 'prose', problem: safe`it holds no JSON object with its message's marker`, ...unread };
  if (found === 'broken') return { type: 'malformed', problem: safe`its JSON is malformed`, ...unread };

  const { verdict, findings, evidence, fixed, ...others } = found.object;
  // A list under another name may be the findings.
  const given =
    findings ??
    (Object.values(others).some((value) => typeof value === 'object' && Object.keys(value ?? {}).length > 0)
      ? undefined
      : []);
  const listed = Array.isArray(given) ? given.map((item) => claimOf(item, openIds)) : undefined;
  const read = { text, prose: proseAround(text, found), claims: listed?.filter((claim) => claim !== undefined) ?? [] };
  const invalid = (problem: SafeText): ModelReply => ({ type: 'invalid', problem, ...read });

  // A verdict beside a wish to see more is not final.
  if (Array.isArray(evidence) && evidence.length > 0) return { type: 'evidence', requests: evidence, ...read };
  const word = textOf(verdict).trim().toUpperCase().replace(/[_-]/, ' ');
  const approves = APPROVING.test(word);
  if (!approves && !OBJECTING.test(word)) return invalid(safe`its "verdict" is neither APPROVED nor CHANGES_REQUESTED`);
  if (!listed || (!approves && !findings)) return invalid(safe`its "findings" is not a list`);
  if (listed.includes(undefined)) return invalid(safe`a finding has no "severity" from P0 to P3`);
  const ids = [fixed].flat().flatMap((item) => openId(textOf(fieldsOf(item).id ?? item), openIds) ?? []);
  return { type: 'verdict', approves, fixed: ids, ...read };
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

function claimOf(item: unknown, openIds: string[]): Claim | undefined {
  const fields = fieldsOf(typeof item === 'string' ? { id: item } : item);
  const id = textOf(fields.id).trim();
  const claim = {
    id: openId(id, openIds) ?? (id || undefined),
    severity: severityOf(fields.severity ?? fields.priority),
    file: textOf(fields.file ?? fields.path),
    line: lineOf(fields.line) ?? null,
    quote: textOf(fields.quote),
    title: textOf(fields.title).trim(),
    detail: textOf(fields.detail ?? fields.description).trim(),
  };
  return claim.severity || openId(id, openIds) ? claim : undefined;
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
