// What one JSON object of a reply says about findings. Every finding in it counts, under whatever name it stands.
import type { Finding, Severity } from '../../shared/job.ts';
import { paragraphs } from '../../shared/text.ts';
import type { JsonObject } from '../models/marked-json.ts';

/** A finding as the reviewer gave it. For one that is open already the id is enough, so any field may be empty. */
export type Claim = Pick<Finding, 'file' | 'line' | 'quote' | 'title' | 'detail'> & {
  id?: string;
  severity?: Severity;
  /** Code for the quoted lines, not yet checked. Under the name `suggestion`, models write advice in prose. */
  replacement?: string;
};

type Closing = 'fixed' | 'withdrawn';
type Statements = { claims: Claim[] } & Record<Closing, string[]>;

const LONGEST_PATH = 1024;

const SEVERITIES: Record<Severity, RegExp> = {
  P0: /^(?:critical|blocker)$/,
  P1: /^(?:high|major|serious|important|error)$/,
  P2: /^(?:medium|moderate|warning)$/,
  P3: /^(?:low|minor|nit|nitpick|trivial|info|note|suggestion)$/,
};

/** The only words that close a finding, as the name of a list or as a finding's status. */
const CLOSINGS = new Map<string, Closing>([
  ['fixed', 'fixed'],
  ['resolved', 'fixed'],
  ['withdrawn', 'withdrawn'],
]);

export function statementsIn(object: JsonObject, openIds: string[]): Statements {
  const said: Statements = { claims: [], fixed: [], withdrawn: [] };
  const itself = claimOf(object, openIds);
  if (isWholeFinding(itself)) said.claims.push(itself);

  for (const [name, value] of Object.entries(object)) {
    const isFindings = name === 'findings';
    const listClosing = closingOf(name);
    const items = isFindings && Array.isArray(value) ? (value as unknown[]) : findingsUnder(name, value, openIds);
    for (const item of items) {
      const claim = claimOf(item, openIds);
      const { id = '' } = claim;
      const { status } = fieldsOf(item);
      const closing = status === undefined ? listClosing : closingOf(textOf(status));
      if (!openIds.includes(id)) {
        if (!listClosing || !closing) said.claims.push(claim);
      } else if (!closing) {
        said.claims.push(claim);
      } else if (isFindings || listClosing) {
        said[closing].push(id);
      }
    }
  }
  return said;
}

/** It can be told for a finding by its shape alone, unlike a log line with a severity and a message. */
export function isWholeFinding({ severity, title, file, detail }: Claim): boolean {
  return severity !== undefined && (title !== '' || (file !== '' && detail !== ''));
}

/** Everything below a field that looks like a finding or names an open one. */
function findingsUnder(name: string, value: unknown, openIds: string[]): unknown[] {
  if (openId(name, openIds)) return [{ status: textOf(value), ...fieldsOf(value), id: name }];
  if (typeof value === 'string') return onlyIds(value, openIds);
  if (Array.isArray(value))
    return value.flatMap((item) =>
      typeof item === 'string' ? idsInItem(name, item, openIds) : findingsUnder(name, item, openIds),
    );
  const { id = '', severity, title, file } = claimOf(fieldsOf(value), openIds);
  if (severity || openIds.includes(id) || (title && file)) return [value];
  return Object.entries(fieldsOf(value)).flatMap(([key, inner]) => findingsUnder(key, inner, openIds));
}

/** The ids in "F1" or "F1, F2". A sentence gives none. */
function onlyIds(text: string, openIds: string[]): string[] {
  const words = text.trim().split(/[\s,]+/);
  return words.every((word) => openId(word, openIds)) ? words : [];
}

/** "F1: still divides by zero" upholds F1, but "F1 (partly)" does not close it. */
function idsInItem(list: string, item: string, openIds: string[]): string[] {
  const ids = onlyIds(item, openIds);
  if (ids.length > 0 || closingOf(list)) return ids;
  return onlyIds(/^\W*(\w*)/.exec(item)?.[1] ?? '', openIds);
}

const closingOf = (word: string): Closing | undefined => CLOSINGS.get(word.trim().toLowerCase());

const openId = (id: string, openIds: string[]): string | undefined =>
  openIds.find((open) => open.toLowerCase() === id.trim().toLowerCase());

/** Drops each claim that another one says in full, as when a draft is repeated or a finding broke off. */
export function distinctClaims(claims: Claim[]): Claim[] {
  const unique = [...new Map(claims.map((claim) => [JSON.stringify(claim), claim])).values()];
  const covers = (whole: Claim, part: Claim): boolean =>
    (Object.keys(part) as (keyof Claim)[]).every((field) => !part[field] || part[field] === whole[field]);
  return unique.filter((claim) => !unique.some((other) => other !== claim && covers(other, claim)));
}

export function claimOf(item: unknown, openIds: string[]): Claim {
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
    ...(typeof fields.replacement === 'string' && { replacement: fields.replacement }),
  };
}

function fieldsOf(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null ? (value as JsonObject) : {};
}

export function textOf(value: unknown): string {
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
