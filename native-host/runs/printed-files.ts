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

/** Replaces each line that holds withheld text, and masks those files' secrets where they stand alone. Lines keep their numbers. */
export function withoutWithheld(output: SafeText, { policy, texts }: WithheldTexts): SafeText {
  // The output is redacted already, so a line that holds a secret matches only in that form.
  const [masked = output, ...redacted] = redactTogether([
    output,
    ...texts.filter(({ length }) => length <= MAX_REDACTED),
  ]);
  const holdsPiece = pieceFinder(masked, [...texts, ...redacted]);
  let inWithheldDiff = false;
  const lines = safeLines(masked).map((line) => {
    const paths = DIFF_HEADER.exec(line)?.slice(1);
    inWithheldDiff = paths ? paths.some(policy) : inWithheldDiff && IN_DIFF.test(line);
    return (inWithheldDiff && !paths) || holdsPiece(line) ? LEFT_OUT : line;
  });
  return joinSafe(lines, safe`\n`);
}

/** Makes one note of those that follow each other. */
export function joinNotes(output: SafeText): SafeText {
  const lines = safeLines(output).filter((line, index, all) => line !== LEFT_OUT || all[index - 1] !== LEFT_OUT);
  return joinSafe(lines, safe`\n`);
}

const HASH_BITS = 24;

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + SHORTEST; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1);
  return hash >>> (32 - HASH_BITS);
}

/** The output and the texts may each have a million lines, so a piece is looked up by a hash of its start. */
function pieceFinder(output: string, texts: string[]): (line: string) => boolean {
  if (texts.length === 0) return () => false;
  const inOutput = new Uint8Array(2 ** HASH_BITS);
  for (let start = 0; start + SHORTEST <= output.length; start++) inOutput[hashAt(output, start)] = 1;
  const pieces = new Set<string>();
  const lengths = new Map<number, Set<number>>();
  for (const text of texts) {
    for (const piece of text.match(PIECE) ?? []) {
      const hash = hashAt(piece, 0);
      if (!inOutput[hash] || !inOutput[hashAt(piece, piece.length - SHORTEST)] || !/[\p{L}\p{N}]/u.test(piece))
        continue;
      pieces.add(piece);
      lengths.set(hash, (lengths.get(hash) ?? new Set<number>()).add(piece.length));
    }
  }
  return (line) => {
    for (let start = 0; pieces.size > 0 && start + SHORTEST <= line.length; start++) {
      const candidates = lengths.get(hashAt(line, start));
      if (candidates && [...candidates].some((length) => pieces.has(line.slice(start, start + length)))) return true;
    }
    return false;
  };
}
