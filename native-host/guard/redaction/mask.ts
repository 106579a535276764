import { createHmac, randomBytes } from 'node:crypto';
import { createExclusively } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { FORMAT, readStored } from '../../system/stored.ts';
import type { Span } from './span.ts';

export const REDACTION_MARK = '***REDACTED***';
const TAG_LENGTH = 6;
export const MASK = /\*\*\*REDACTED\*\*\*\[[0-9a-f]{6}\]/g;

const keys = new Map<string, string>();

/** Of processes that find no key at the same moment, one creates it, and all read that one. */
function installKey(): string {
  const path = statePath('redaction-key.json');
  const key = keys.get(path) ?? readStored<{ key: string }>(path)?.key;
  if (key === undefined) {
    createExclusively(path, JSON.stringify({ format: FORMAT, key: randomBytes(32).toString('hex') }), {
      durable: true,
    });
    return installKey();
  }
  keys.set(path, key);
  return key;
}

/** Equal secrets get equal tags, and without this install's key a tag cannot be used to test a guess. */
export function tagFor(secret: string, key = installKey()): string {
  return createHmac('sha256', key).update(secret).digest('hex').slice(0, TAG_LENGTH);
}

const maskFor = (secret: string, key: string): string => `${REDACTION_MARK}[${tagFor(secret, key)}]`;

/** Past this many on a line, secrets share the tag of the rest of the line: it shows a change as well, for one HMAC. */
const OWN_TAGS_PER_LINE = 1000;

/** Replaces spans, which are in order and apart. */
export function applyMasks(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  const key = installKey();
  const parts: string[] = [];
  let copied = 0;
  let lineEnd = -1;
  let onLine = 0;
  let mask = '';
  for (const { start, end } of spans) {
    if (start > lineEnd) {
      lineEnd = text.indexOf('\n', start);
      if (lineEnd < 0) lineEnd = text.length;
      onLine = 0;
    }
    if (onLine <= OWN_TAGS_PER_LINE) mask = maskFor(text.slice(start, onLine < OWN_TAGS_PER_LINE ? end : lineEnd), key);
    onLine++;
    parts.push(text.slice(copied, start), mask);
    copied = end;
  }
  return parts.join('') + text.slice(copied);
}
