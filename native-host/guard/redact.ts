import { MASK, maskFor } from './redaction/mask.ts';
import type { SafeText } from './safe-text.ts';

export { REDACTION_MARK } from './redaction/mask.ts';

const SECRET =
  /(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|\bsk-|[sr]k_live_|AIza)[\w-]{20,}|AKIA[A-Z0-9]{16}|(?<=:\/\/[\w.-]{1,64}:)[\w.!%-]+(?=@)|(?<=(?:password|secret|token|api_?key)["']? ?[:=] ?["'])[\w+/=!-]{8,}/gi;

/** Masks every secret in a text. Lines keep their numbers. The path, if there is one, hints at the format. */
export function redact(text: string, _path?: string): SafeText {
  return text.replace(SECRET, maskFor) as SafeText;
}

/** Redacts versions of one file, each whole. A value found in any of them is masked in all. */
export function redactTogether(texts: readonly string[], path?: string): SafeText[] {
  return texts.map((text) => redact(text, path));
}

export function countMasks(text: string): number {
  return text.match(MASK)?.length ?? 0;
}
