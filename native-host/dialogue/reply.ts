// What a model's reply means. Lenient on form, strict on meaning.
import type { Finding, Severity } from '../../shared/job.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { type JsonObject, lastMarkedObject, type Marked } from './marked-json.ts';

/** A finding as the reviewer gave it. For one that is open already, the id is enough. */
export type Claim = Pick<Finding, 'severity' | 'file' | 'line' | 'quote' | 'title' | 'detail'> & { id?: string };

export type Reply = {
  /** The reply without its JSON. */
  prose: string;
  /** Also those of a reply that is otherwise of no use: a defect once named is not forgotten. */
  claims: Claim[];
} & (
  | { type: 'verdict'; approves: boolean }
  | { type: 'evidence'; requests: unknown[] }
  | { type: 'prose' | 'malformed' | 'invalid'; problem: SafeText }
);

export function readReply(text: string, marker: string, open: Finding[] = []): Reply {
  const found = lastMarkedObject(text, marker);
  if (!found)
    return { type: 'prose', problem: safe`it holds no JSON object with its message's marker`, prose: text, claims: [] };
  if (found === 'broken') return { type: 'malformed', problem: safe`its JSON is malformed`, prose: text, claims: [] };

  const { verdict, findings, evidence } = found.object;
  const listed = Array.isArray(findings) ? findings.map((item) => claimOf(item, open)) : undefined;
  const read = { prose: proseAround(text, found), claims: listed?.filter((claim) => claim !== undefined) ?? [] };
  const invalid = (problem: SafeText): Reply => ({ type: 'invalid', problem, ...read });

  // A verdict beside a wish to see more is not final.
  if (Array.isArray(evidence) && evidence.length > 0) return { type: 'evidence', requests: evidence, ...read };
  const word = textOf(verdict).trim().toUpperCase().replace(/[ -]/, '_');
  if (word !== 'APPROVED' && word !== 'CHANGES_REQUESTED')
    return invalid(safe`its "verdict" is neither APPROVED nor CHANGES_REQUESTED`);
  if (!listed) return invalid(safe`its "findings" is not a list`);
  if (listed.includes(undefined)) return invalid(safe`a finding has no "severity" from P0 to P3`);
  return { type: 'verdict', approves: word === 'APPROVED', ...read };
}

function claimOf(item: unknown, open: Finding[]): Claim | undefined {
  const fields = fieldsOf(typeof item === 'string' ? { id: item } : item);
  const id = textOf(fields.id).trim();
  const known = open.find((finding) => finding.id.toLowerCase() === id.toLowerCase());
  const severity = severityOf(fields.severity) ?? known?.severity;
  if (!severity) return undefined;
  const field = (name: 'file' | 'quote' | 'title' | 'detail'): string => textOf(fields[name]) || (known?.[name] ?? '');
  return {
    id: known?.id ?? (id || undefined),
    severity,
    file: field('file'),
    line: lineOf(fields.line) ?? known?.line ?? null,
    quote: field('quote'),
    title: field('title').trim(),
    detail: field('detail').trim(),
  };
}

export function fieldsOf(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null ? (value as JsonObject) : {};
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

function severityOf(value: unknown): Severity | undefined {
  const [only, another] =
    textOf(value)
      .toUpperCase()
      .match(/\bP\d+\b/g) ?? [];
  return only && !another && /^P[0-3]$/.test(only) ? (only as Severity) : undefined;
}

/** The first number of `12`, `"12"`, `"L12"`, `"12-14"` or `[12, 14]`. */
function lineOf(value: unknown): number | undefined {
  return Number(/^\s*L?(\d{1,9})\b/i.exec(textOf(value))?.[1]) || undefined;
}

function proseAround(text: string, { start, end }: Marked): string {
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
