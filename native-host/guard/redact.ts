import { addEchoes } from './redaction/echoes.ts';
import { findSecrets } from './redaction/find.ts';
import { applyMasks, MASK } from './redaction/mask.ts';
import { mergeSpans } from './redaction/span.ts';
import type { SafeText } from './safe-text.ts';

export { REDACTION_MARK } from './redaction/mask.ts';

/** Masks every secret in a text. Lines keep their numbers. The path, if there is one, hints at the format. */
export function redact(text: string, path?: string): SafeText {
  return redactTogether([text], path)[0]!;
}

/** Redacts versions of one file, each whole. A value found in any of them is masked in all. */
export function redactTogether(texts: readonly string[], path?: string): SafeText[] {
  const scans = texts.map((text) => ({ text, spans: findSecrets(text, path) }));
  addEchoes(scans);
  return scans.map(({ text, spans }) => applyMasks(text, mergeSpans(spans)) as SafeText);
}

export function countMasks(text: string): number {
  return text.match(MASK)?.length ?? 0;
}
