// Checks that a reviewer's replacement for its quoted lines can be applied as it stands.
import type { Finding } from '../../../shared/job.ts';
import { redact, REDACTION_MARK } from '../../guard/redact.ts';
import type { Location, ReviewedCode } from './locate.ts';

export type Suggested = Pick<Finding, 'suggestion' | 'replaces'>;

const NONE: Suggested = { suggestion: undefined, replaces: undefined };

const linesIn = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);
const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** The quote must be whole lines of the file at the finding's place. Only their indentation may be missing. */
export function checkSuggestion(
  quote: string,
  replacement: string | undefined,
  { file, line, verified, removed }: Location,
  code: ReviewedCode,
): Suggested {
  const { after, newLineMap } = code.files.get(file) ?? {};
  // Models fill a field that they have no use for with an empty text, so that never means a deletion.
  // A notebook's cells and wrapped lines are not the file's own lines.
  if (!replacement?.trim() || !verified || removed || line === null || !after || newLineMap) return NONE;
  // Applying it would write a mask over a secret, or publish a secret.
  if ([quote, redact(replacement)].some((text) => text.includes(REDACTION_MARK))) return NONE;

  const [lines, quoted] = [linesIn(after), linesIn(quote)];
  for (let from = line; from > Math.max(line - quoted.length, 0); from--) {
    const original = lines.slice(from - 1, from - 1 + quoted.length);
    const restore = indentations(quoted, original).find((each) => isSame(each(quoted), original));
    if (!restore) continue;
    const given = linesIn(replacement);
    const isIndented = indentOf(given[0]) === indentOf(original[0]);
    const suggested = isIndented ? given : restore(given);
    if (isSame(suggested, original)) return NONE;
    return { suggestion: suggested.join('\n'), replaces: { from, to: from + quoted.length - 1 } };
  }
  return NONE;
}

const isSame = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((line, index) => line.trimEnd() === b[index]?.trimEnd());

/** Ways to put back the indentation that a quote lacks: on every line, or on the first alone. */
function indentations(quoted: string[], original: string[]): ((lines: string[]) => string[])[] {
  const lacking = indentOf(original[0]).slice(indentOf(quoted[0]).length);
  const everyLine = (lines: string[]): string[] => lines.map((line) => (line.trim() === '' ? line : lacking + line));
  const firstLine = (lines: string[]): string[] => lines.map((line, index) => (index === 0 ? lacking + line : line));
  if (quoted.length > 1) return [everyLine, firstLine];
  // One line does not show which way was meant. Later lines that stand left of it can only be relative to it.
  const isRelative = (lines: string[]): boolean =>
    lines.slice(1).some((line) => line.trim() !== '' && !line.startsWith(lacking));
  return [(lines) => (isRelative(lines) ? everyLine(lines) : firstLine(lines))];
}
