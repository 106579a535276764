// Whether a change has a finding's code. It does no I/O.
import { MASK } from '../../guard/redaction/mask.ts';
import type { Change } from './change.ts';
import type { Blob, Edit, Reported, Trace } from './facts.ts';

/** A shorter line, such as `return null;`, could be in another change by chance. */
const TELLING_LINE = 16;

/** `line` is the text that the finding points at, if its quote was found. */
export function tracesOf(
  { finding, surroundings }: Reported,
  line: string | undefined,
  change: Pick<Change, 'edits'>,
): Trace[] {
  const { file: path, removed } = finding;
  const own = change.edits.get(path);
  // A finding outside the changed files is about the change as a whole.
  if (!own) return [...change.edits.values()].map((edit) => ({ type: 'version', path: edit.path, blob: edit.to }));

  const traces: Trace[] = [{ type: 'version', path, blob: own.to }];
  if (line === undefined) traces.push({ type: 'edited', path });
  else if (withoutSpacing(line).length >= TELLING_LINE)
    traces.push({ type: removed ? 'removed' : 'added', path, text: line });
  if (surroundings) traces.push({ type: 'added', path, text: surroundings });
  return traces;
}

/** Whether the change's own edits bring in the code that a trace stands for, under its old name or a new one. */
export function isBroughtIn(trace: Trace, change: Change): boolean {
  if (trace.type === 'edited') return false;
  return editsAt(trace.path, change).some(({ path, from, to }) => {
    if (trace.type === 'version') return path === trace.path ? isSameContent(to, trace.blob) : to === trace.blob;
    const { before, after } = change.texts.get(path) ?? { before: '', after: '' };
    const pieces = piecesOf(trace.text);
    const more = occurrences(pieces, after) - occurrences(pieces, from === null ? '' : before);
    return trace.type === 'added' ? more > 0 : more < 0;
  });
}

/** Whether the code has a trace at all, also where that is because the change leaves a file alone. */
export function isPresent(trace: Trace, change: Change): boolean {
  if (trace.type === 'edited') return change.edits.has(trace.path);
  const isSameFile = trace.type === 'version' && isSameContent(change.atTip(trace.path), trace.blob);
  return isSameFile || isBroughtIn(trace, change);
}

/** The edit of a file. If the file is gone, any file that the change adds may be that one. */
export function editsAt(path: string, { edits, atTip }: Pick<Change, 'edits' | 'atTip'>): Edit[] {
  const added = atTip(path) === null ? [...edits.values()].filter(({ from }) => from === null) : [];
  return [edits.get(path) ?? [], added].flat();
}

/** A new mode fixes no code. */
const isSameContent = (a: Blob, b: Blob): boolean => a?.split(' ')[1] === b?.split(' ')[1];

export const withoutSpacing = (text = ''): string => text.replaceAll(/[\s↪]+/g, '');

/** A trace is redacted, and a change's text need not be, so only what stands between the masks is looked for. */
const piecesOf = (lines: string): string[] => withoutSpacing(lines).split(MASK).filter(Boolean);

function occurrences(pieces: string[], text: string): number {
  return pieces.length === 0 ? 0 : Math.min(...pieces.map((piece) => text.split(piece).length - 1));
}
