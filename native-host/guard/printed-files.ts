// Any text may repeat a withheld file: the output of `cat .env` or `git diff`, a saved log, or a pasted diff.
import { currentRoot } from './current-workspace.ts';
import { createPolicy, type Policy } from './policy.ts';
import { redact, redactTogether } from './redact.ts';
import type { Span } from './redaction/span.ts';
import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from './safe-text.ts';
import { withheldOnDisk } from './withheld-files.ts';
import { repositoryTop } from './workspace.ts';

export type WithheldTexts = { policy: Policy; texts: string[] };

const LEFT_OUT = safe`[text of a withheld file is left out]`;

/** Less than this stands in any output by chance. */
const SHORTEST = 8;
/** A line, or a part of a long one, which may have been printed only in part. */
const PIECE = new RegExp(`\\S.{${SHORTEST - 2},62}\\S`, 'g');
/** Files of credentials are small. */
const MAX_REDACTED = 16 * 1024;

/** The second form is that of `diff.noprefix`, and the third that of a merge. */
const DIFF_HEADER = /^diff --git "?\w\/(.+?)"? "?\w\/(.+?)"?$|^diff --git (.+) \3$|^diff --cc "?(.+?)"?$/;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const IN_DIFF = /^(?:[ +\-@\\]|$|index |(?:new|old|deleted|similarity|rename|copy) )/;

/** Replaces each line that holds withheld text, and masks those files' secrets where they stand alone. Lines keep their numbers. */
export function withoutWithheld(output: SafeText, withheld: WithheldTexts): SafeText {
  return replaceWithheld(output, withheld, () => LEFT_OUT);
}

/** Redacts a prompt or a query. A sentence that quotes a withheld file keeps its other words. */
export function redactWords(text: string): SafeText {
  const root = currentRoot();
  if (root === undefined) return redact(text);
  const aroundIt: Replacer = (line, { start, end }) =>
    safe`${sliceSafe(line, 0, start)}${LEFT_OUT}${sliceSafe(line, end)}`;
  return joinNotes(replaceWithheld(redact(text), withheldTextsOnDisk(root), aroundIt));
}

export function withheldTextsOnDisk(root: string): WithheldTexts {
  return { policy: createPolicy(repositoryTop(root) ?? root), texts: withheldOnDisk(root).map(({ text }) => text) };
}

export const hasLeftOutText = (text: SafeText): boolean => text.includes(LEFT_OUT);

type Replacer = (line: SafeText, withheld: Span) => SafeText;

function replaceWithheld(output: SafeText, { policy, texts }: WithheldTexts, replace: Replacer): SafeText {
  // The output is redacted already, so a line that holds a secret matches only in that form.
  const [masked = output, ...redacted] = redactTogether([
    output,
    ...texts.filter(({ length }) => length <= MAX_REDACTED),
  ]);
  const findPieces = pieceFinder(masked, [...texts, ...redacted]);
  const isInWithheldDiff = diffFollower(policy);
  const lines = safeLines(masked).map((line) => {
    if (isInWithheldDiff(line)) return LEFT_OUT;
    const pieces = findPieces(line);
    return pieces ? replace(line, pieces) : line;
  });
  return joinSafe(lines, safe`\n`);
}

/** Takes a text's lines in order, and tells those that belong to the diff of a withheld file. */
function diffFollower(policy: Policy): (line: string) => boolean {
  let isWithheld = false;
  // The lines of `--word-diff` have no mark, so only the hunk's header tells how many may follow.
  let leftInHunk = 0;
  return (line) => {
    const paths = DIFF_HEADER.exec(line)?.slice(1).filter(Boolean);
    if (paths) {
      isWithheld = paths.some(policy);
      leftInHunk = 0;
      return false;
    }
    isWithheld &&= leftInHunk > 0 || IN_DIFF.test(line);
    const [header, oldLines = 1, newLines = 1] = HUNK_HEADER.exec(line) ?? [];
    if (header) leftInHunk = Number(oldLines) + Number(newLines);
    else leftInHunk -= line.startsWith(' ') ? 2 : 1;
    return isWithheld;
  };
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

/**
 * Finds the part of a line from its first withheld piece to its last. The output and the texts may each have a million
 * lines, so a piece is looked up by a hash of its start.
 */
function pieceFinder(output: string, texts: string[]): (line: string) => Span | undefined {
  if (texts.length === 0) return () => undefined;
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
    let found: Span | undefined;
    for (let start = 0; pieces.size > 0 && start + SHORTEST <= line.length; start++) {
      for (const length of lengths.get(hashAt(line, start)) ?? []) {
        if (pieces.has(line.slice(start, start + length)))
          found = { start: found?.start ?? start, end: Math.max(found?.end ?? 0, start + length) };
      }
    }
    return found;
  };
}
