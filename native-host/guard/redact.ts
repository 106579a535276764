import type { Wording } from '../../shared/phrases.ts';
import { knownSecrets } from './known-secrets.ts';
import { addEchoes, indexSecrets } from './redaction/echoes.ts';
import { findSecrets } from './redaction/find.ts';
import { applyMasks, MASK } from './redaction/mask.ts';
import { mergeSpans, type Span } from './redaction/span.ts';
import { withoutUndecoded } from './redaction/undecoded.ts';
import type { SafeText } from './safe-text.ts';

export { REDACTION_MARK } from './redaction/mask.ts';

/** This many secrets of a text are also looked for elsewhere. */
const MAX_ECHOED = 10_000;

/** Masks every secret in a text. Lines keep their numbers. The path, if there is one, hints at the format. */
export function redact(text: string, path?: string): SafeText {
  return redactTogether([text], path)[0]!;
}

/** Redacts versions of one file, each whole. A value found in any of them is masked in all. */
export function redactTogether(texts: readonly string[], path?: string): SafeText[] {
  return locateSecrets(texts, path).map(
    (spans, index) => withoutUndecoded(texts[index]!, applyMasks(texts[index]!, spans)) as SafeText,
  );
}

/** For each text, what `redactTogether` masks in it. */
export function locateSecrets(texts: readonly string[], path?: string): Span[][] {
  const scans = texts.map((text) => findSecrets(text, path));
  const found = scans.flatMap(({ text, spans }) =>
    spans.slice(0, MAX_ECHOED).map(({ start, end }) => text.slice(start, end)),
  );
  for (const index of [indexSecrets(found), knownSecrets()]) {
    if (index) for (const scan of scans) addEchoes(scan, index);
  }
  return scans.map(({ spans }) => mergeSpans(spans));
}

export function countMasks(text: string): number {
  return text.match(MASK)?.length ?? 0;
}

/** A phrase's values may be a file's name. */
export function redactWording(wording: Wording): Wording {
  return typeof wording === 'string' ? redact(wording) : { ...wording, values: wording.values.map(redactWording) };
}
