// A command may print a withheld file: `cat .env`, `git diff`, or a test that fails on a private fixture.
import { redactTogether } from '../guard/redact.ts';
import { joinSafe, safe, safeLines, type SafeText } from '../guard/safe-text.ts';
import type { WithheldTexts } from '../context/snapshot/withheld-texts.ts';

const LEFT_OUT = safe`[text of a withheld file is left out]`;

/** Less than this stands in any output by chance. */
const SHORTEST = 8;
/** A line, or a part of a long one, which may have been printed only in part. */
const PIECE = new RegExp(`\\S.{${SHORTEST - 2},62}\\S`, 'g');
/** Files of credentials are small. */
const MAX_REDACTED = 16 * 1024;

const DIFF_HEADER = /^diff --git "?\w\/(.+?)"? "?\w\/(.+?)"?$/;
const IN_DIFF = /^(?:[ +\-@\\]|$|index |(?:new|old|deleted|similarity|rename|copy) )/;

/** Leaves out each line that holds withheld text, and masks those files' secrets where they stand alone. */
export function withoutWithheld(output: SafeText, { policy, texts }: WithheldTexts): SafeText {
  // The output is redacted already, so a line that holds a secret matches only in that form.
  const [masked = output, ...redacted] = redactTogether([
    output,
    ...texts.filter(({ length }) => length <= MAX_REDACTED),
  ]);
  const pieces = piecesIn(masked, [...texts, ...redacted]);
  let inWithheldDiff = false;
  const lines = safeLines(masked).map((line) => {
    const paths = DIFF_HEADER.exec(line)?.slice(1);
    inWithheldDiff = paths ? paths.some(policy) : inWithheldDiff && IN_DIFF.test(line);
    return (inWithheldDiff && !paths) || pieces.some((piece) => line.includes(piece)) ? LEFT_OUT : line;
  });
  return joinSafe(
    lines.filter((line, index) => line !== LEFT_OUT || lines[index - 1] !== LEFT_OUT),
    safe`\n`,
  );
}

/** The texts may have a million lines, so both ends of each are looked up before it is searched for. */
function piecesIn(output: string, texts: string[]): string[] {
  const windows = new Set(Array.from({ length: output.length }, (_, start) => output.slice(start, start + SHORTEST)));
  const found = new Set<string>();
  for (const text of texts) {
    for (const piece of text.match(PIECE) ?? []) {
      if (windows.has(piece.slice(0, SHORTEST)) && windows.has(piece.slice(-SHORTEST)) && output.includes(piece))
        found.add(piece);
    }
  }
  return [...found].filter((piece) => /[\p{L}\p{N}]/u.test(piece));
}
